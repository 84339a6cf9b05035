import { WasmMemory } from "../wasm/wasm-memory.ts";
import type { Tokenizer } from "./fields.ts";
import { MAX_TERM_COUNT } from "./hashed-term-table.ts";

const ROW_COUNT = 1 << 21;
const CELL_BYTES = 8;
/** Linear probing slows down above this, and never terminates in a full table. */
export const MAX_LOAD_FACTOR = 0.8;

/** Up to 256 fixed dictionaries of weighted terms. They ship with the add-on, and are read-only. */
export class Lexicon {
  private readonly memory: WasmMemory;
  private readonly termsOffset: number;
  private readonly seenBitsOffset: number;
  private readonly tableOffset: number;
  private readonly sums: Float32Array;
  private usedCellCount = 0;
  private termCount = 0;

  /** `cellCount`, a power of two, is shared by all dictionaries. */
  constructor(
    kernel: WebAssembly.Module,
    dictionaryCount: number,
    private readonly cellCount: number,
  ) {
    this.memory = new WasmMemory(kernel);
    this.termsOffset = this.memory.allocateScratch(MAX_TERM_COUNT * 4);
    this.seenBitsOffset = this.memory.allocateScratch(ROW_COUNT / 8);
    this.tableOffset = this.memory.allocateScratch(cellCount * CELL_BYTES);
    this.sums = this.memory.getFloats(this.memory.allocateScratch(dictionaryCount * 4), dictionaryCount);
  }

  /** Tokenizes `inputs` for the next call of `insertTerms` or `sumWeights`. */
  loadTerms(...inputs: [text: string, tokenize: Tokenizer, seed: number][]): void {
    const { kernel } = this.memory;
    kernel.beginTerms(this.termsOffset, MAX_TERM_COUNT, ROW_COUNT, this.seenBitsOffset, 1);
    for (const [text, tokenize, seed] of inputs) tokenize(kernel, ...this.memory.writeText(text), seed);
    this.termCount = kernel.endField(0, 0);
  }

  /** Returns the hashes of the loaded terms. */
  getRows(): number[] {
    return Array.from({ length: this.termCount }, (_, index) => this.memory.kernel.getTermRow(this.termsOffset, index));
  }

  /** A term's weight is `weight - rankDecay * log(rank)`. Terms beyond the table's capacity are dropped. */
  insertTerms(dictionary: number, weight: number, rankDecay = 0): void {
    const termCount = Math.min(this.termCount, Math.floor(MAX_LOAD_FACTOR * this.cellCount) - this.usedCellCount);
    this.usedCellCount += termCount;
    this.memory.kernel.insertLexiconTerms(
      this.tableOffset,
      this.cellCount,
      this.termsOffset,
      termCount,
      dictionary,
      weight,
      rankDecay,
    );
  }

  /** `sums` has a number for each dictionary, and is valid until the next call. */
  sumWeights(): { sums: Float32Array; matchCount: number } {
    const sums = this.sums.fill(0);
    const matchCount = this.memory.kernel.sumLexiconWeights(
      this.tableOffset,
      this.cellCount,
      this.termsOffset,
      this.termCount,
      sums.byteOffset,
    );
    return { sums, matchCount };
  }
}
