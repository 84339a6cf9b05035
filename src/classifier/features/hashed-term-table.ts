import { sum } from "../../lib/collections.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { TermsInTable } from "../wasm/kernel-api.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";
import { type FeatureField, tokenizeFields } from "./fields.ts";
import { ShortlistTable, type TableSelection } from "./shortlist-table.ts";

export interface TermTableConfig {
  fields: FeatureField[];
  lengthNormExponent: number;
  /** How many occurrences of a term count: 1 for its presence alone. */
  maxTermFrequency: number;
  /** Shared among the labels. Terms are hashed into rows, so the table never grows. */
  cellCount: number;
  /** Added to every count. */
  smoothing: number;
  /**
   * With more labels than this, a row starts this many cells after the previous one and so overlaps the next ones.
   * The table then keeps its number of rows, and must be read through a shortlist of at most this many labels.
   */
  maxRowStride?: number;
}

export const MAX_TERM_COUNT = 16_384;
const CELL_BYTES = 8;
/** Added to each label's term count, which bounds the balance factor of a label with little text. */
const PRIOR_TERM_COUNT = 1_000;

/** Each term's document frequency and linear weight, by label. Naive Bayes and the linear models share it. */
export class HashedTermTable {
  readonly rowCount: number;
  /** An f32 for each label: the mean term count of all labels divided by its own. */
  readonly balanceFactorsOffset: number;
  private readonly rowStride: number;
  private readonly shortlistTable?: ShortlistTable;
  private readonly cellsOffset: number;
  private readonly countsOffset: number;
  private readonly termsOffset: number;
  private readonly seenBitsOffset: number;
  private cached?: { message: MessageExtract; length: number };

  constructor(
    readonly memory: WasmMemory,
    readonly labelCount: number,
    readonly config: TermTableConfig,
  ) {
    this.rowStride = Math.min(labelCount, config.maxRowStride ?? labelCount);
    const overhang = labelCount - this.rowStride;
    this.rowCount = Math.floor((config.cellCount - overhang) / Math.max(1, this.rowStride));
    if (overhang > 0) this.shortlistTable = new ShortlistTable(memory, MAX_TERM_COUNT, this.rowStride, CELL_BYTES);
    this.cellsOffset = memory.allocatePersistent(config.cellCount * CELL_BYTES);
    this.countsOffset = memory.allocatePersistent(labelCount * 8);
    this.balanceFactorsOffset = memory.allocatePersistent(labelCount * 4);
    this.termsOffset = memory.allocateScratch(MAX_TERM_COUNT * 4);
    this.seenBitsOffset = memory.allocateScratch(Math.ceil(this.rowCount / 8));
  }

  /** By label. */
  get exampleCounts(): Uint32Array {
    return this.memory.getIntegers(this.countsOffset, this.labelCount);
  }

  /** The result is valid until the next call with another message. */
  getTerms(message: MessageExtract): TermsInTable {
    if (this.cached?.message !== message) {
      this.memory.kernel.beginTerms(
        this.termsOffset,
        MAX_TERM_COUNT,
        this.rowCount,
        this.seenBitsOffset,
        this.config.maxTermFrequency,
      );
      this.cached = {
        message,
        length: tokenizeFields(this.memory, message, this.config.fields, this.config.lengthNormExponent),
      };
    }
    return this.getTermsAtOffset(this.termsOffset, this.cached.length);
  }

  getTermsAtOffset(start: number, length: number): TermsInTable {
    return [this.cellsOffset, this.rowStride, start, length];
  }

  /** Returns `terms` in a read-only table that has a column for each label of `shortlist`, or else for every label. */
  selectLabels(terms: TermsInTable, shortlist?: readonly number[]): TableSelection {
    const { memory, shortlistTable, balanceFactorsOffset, labelCount } = this;
    if (!shortlist || !shortlistTable) return { terms, balanceFactorsOffset };
    return shortlistTable.gather(terms, memory.getFloats(balanceFactorsOffset, labelCount), shortlist);
  }

  /** Writes the terms' TF-IDF, times (1 + `rateRatioGain` * log rate ratio) and L2-normalised, to `valuesOffset`. */
  writeVector(
    terms: TermsInTable,
    idfFloor: number,
    rateRatioGain: number,
    valuesOffset: number,
    balanceFactorsOffset = this.balanceFactorsOffset,
  ): void {
    const maxIdf = Math.log(sum(this.exampleCounts) + 2) + idfFloor;
    this.memory.kernel.writeFeatureVector(
      ...terms,
      balanceFactorsOffset,
      this.config.smoothing,
      maxIdf,
      rateRatioGain,
      valuesOffset,
    );
  }

  getRows([, , start, length]: TermsInTable): number[] {
    return Array.from({ length }, (_, index) => this.memory.kernel.getTermRow(start, index));
  }

  countExample(message: MessageExtract, label: number): void {
    const terms = this.getTerms(message);
    this.memory.kernel.countTerms(...terms, label);
    const { exampleCounts } = this;
    const termCounts = this.memory.getIntegers(this.countsOffset + this.labelCount * 4, this.labelCount);
    exampleCounts[label] = (exampleCounts[label] as number) + 1;
    termCounts[label] = (termCounts[label] as number) + terms[3];
    const amounts = Array.from(termCounts, (countExample) => countExample + PRIOR_TERM_COUNT);
    const mean = sum(amounts) / this.labelCount;
    this.memory.getFloats(this.balanceFactorsOffset, this.labelCount).set(amounts.map((amount) => mean / amount));
  }
}
