import type { MessageExtract } from "../../mail/extract.ts";
import { type FeatureField, tokenizeFields } from "../features/fields.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";

export interface InvertedIndexConfig {
  fields: FeatureField[];
  /** Terms are hashed into this many rows. */
  rowCount: number;
  /** A power of two. The oldest examples' terms are overwritten. */
  postingCapacity: number;
}

/** A message's later terms are not indexed. */
const MAX_TERM_COUNT = 512;
/** Bounds a search's time. A term with more postings is common, and has little weight. */
const MAX_POSTINGS_PER_TERM = 512;

/** Finds a message's cosine with each of the latest examples, over the TF-IDF of some of its fields. */
export class InvertedIndex {
  private readonly layout: [index: number, rowCount: number, postingCapacity: number];
  private readonly termsOffset: number;
  private readonly valuesOffset: number;
  private readonly seenBitsOffset: number;
  private termCount = 0;

  constructor(
    private readonly memory: WasmMemory,
    private readonly config: InvertedIndexConfig,
  ) {
    const { rowCount, postingCapacity } = config;
    const offset = memory.allocatePersistent(memory.kernel.getInvertedIndexSize(rowCount, postingCapacity));
    this.layout = [offset, rowCount, postingCapacity];
    this.termsOffset = memory.allocateScratch(MAX_TERM_COUNT * 4);
    this.valuesOffset = memory.allocateScratch(MAX_TERM_COUNT * 4);
    this.seenBitsOffset = memory.allocateScratch(rowCount / 8);
  }

  /** Writes the cosines with the latest `windowLength` examples to `cosinesOffset`, the newest first. */
  search(message: MessageExtract, exampleCount: number, windowLength: number, cosinesOffset: number): void {
    const { memory, config, termsOffset, valuesOffset } = this;
    memory.kernel.beginTerms(termsOffset, MAX_TERM_COUNT, config.rowCount, this.seenBitsOffset, 1);
    this.termCount = tokenizeFields(memory, message, config.fields, 0);
    memory.kernel.writeIndexVector(this.layout[0], termsOffset, this.termCount, exampleCount, valuesOffset);
    memory.kernel.searchIndex(
      ...this.layout,
      termsOffset,
      this.termCount,
      valuesOffset,
      exampleCount,
      windowLength,
      MAX_POSTINGS_PER_TERM,
      cosinesOffset,
    );
  }

  /** Adds the message of the last `search` as the example numbered `exampleNumber`, counted from 0. */
  addSearchedMessage(exampleNumber: number): void {
    this.memory.kernel.addPostings(...this.layout, this.termsOffset, this.termCount, this.valuesOffset, exampleNumber);
  }
}
