import type { TermsInTable } from "../wasm/kernel-api.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";

/** Some terms in a table, and an f32 for each of its columns: that label's balance factor. */
export interface TableSelection {
  terms: TermsInTable;
  balanceFactorsOffset: number;
}

/** A scratch copy of one message's cells for a few labels, so that a loop over a row's labels stays short. */
export class ShortlistTable {
  private readonly cellsOffset: number;
  private readonly termsOffset: number;
  private readonly labelsOffset: number;
  private readonly balanceFactorsOffset: number;

  constructor(
    private readonly memory: WasmMemory,
    maxTermCount: number,
    maxLabelCount: number,
    cellBytes: number,
  ) {
    this.cellsOffset = memory.allocateScratch(maxTermCount * maxLabelCount * cellBytes);
    this.termsOffset = memory.allocateScratch(maxTermCount * 4);
    this.labelsOffset = memory.allocateScratch(maxLabelCount * 4);
    this.balanceFactorsOffset = memory.allocateScratch(maxLabelCount * 4);
  }

  /** The result has a column for each of `labels`, and is valid until the next call. */
  gather(terms: TermsInTable, balanceFactors: Float32Array, labels: readonly number[]): TableSelection {
    const { memory, cellsOffset, termsOffset, labelsOffset, balanceFactorsOffset } = this;
    memory.getIntegers(labelsOffset, labels.length).set(labels);
    memory.getFloats(balanceFactorsOffset, labels.length).set(labels.map((label) => balanceFactors[label] as number));
    memory.kernel.gatherCells(...terms, labelsOffset, labels.length, cellsOffset, termsOffset);
    return { terms: [cellsOffset, labels.length, termsOffset, terms[3]], balanceFactorsOffset };
  }
}
