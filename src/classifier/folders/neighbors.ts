// Compares a message with the latest examples. The time depends on their number, and hardly on the number of labels.
import type { MessageExtract } from "../../mail/extract.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";
import { InvertedIndex } from "./inverted-index.ts";
import { VIEWS, type ViewName } from "./views.ts";

/**
 * Statistics of the cosines with one label's examples. The powers are summed with recency weights. `margin` is the
 * label's score in a kernel least-mean-squares regression of 1 for the true label and 0 for the others.
 */
const SUMMARY_FIELDS = { max: 0, sum: 1, squares: 2, cubes: 3, fourthPowers: 4, margin: 5 };
const SUMMARY_LENGTH = Object.keys(SUMMARY_FIELDS).length;
export type SummaryField = keyof typeof SUMMARY_FIELDS;
export type SummaryView = ViewName | "overall";

const EXAMPLE_CAPACITY = 1 << 14;
/** An example stores the dual coefficients of only this many labels: those with the largest errors. */
const COEFFICIENT_COUNT = 8;
const EXAMPLE_WORDS = 1 + 2 * COEFFICIENT_COUNT;
const LEARNING_RATE = 0.5;
/** In examples. */
const AGE_SCALE = 30;

export class Neighbors {
  private readonly indexes: { name: ViewName; index: InvertedIndex; weight: number }[];
  private readonly summaryOffsets: Record<SummaryView, number>;
  private readonly countOffset: number;
  private readonly examplesOffset: number;
  private readonly cosinesOffset: number;
  private readonly overallCosinesOffset: number;

  constructor(
    private readonly memory: WasmMemory,
    private readonly labelCount: number,
  ) {
    this.indexes = Object.entries(VIEWS).map(([name, view]) => ({
      name: name as ViewName,
      index: new InvertedIndex(memory, view),
      weight: view.weight,
    }));
    this.summaryOffsets = Object.fromEntries(
      [...Object.keys(VIEWS), "overall"].map((name) => [name, memory.allocateScratch(labelCount * SUMMARY_LENGTH * 4)]),
    ) as Record<SummaryView, number>;
    this.countOffset = memory.allocatePersistent(4);
    this.examplesOffset = memory.allocatePersistent(EXAMPLE_CAPACITY * EXAMPLE_WORDS * 4);
    this.cosinesOffset = memory.allocateScratch(EXAMPLE_CAPACITY * 4);
    this.overallCosinesOffset = memory.allocateScratch(EXAMPLE_CAPACITY * 4);
  }

  private get exampleCount(): number {
    return this.memory.getIntegers(this.countOffset, 1)[0] as number;
  }

  /** Computes the summaries of `message`. */
  search(message: MessageExtract): void {
    const { memory, exampleCount, cosinesOffset, overallCosinesOffset } = this;
    const windowLength = Math.min(exampleCount, EXAMPLE_CAPACITY);
    memory.getFloats(overallCosinesOffset, windowLength).fill(0);
    for (const { name, index, weight } of this.indexes) {
      index.search(message, exampleCount, windowLength, cosinesOffset);
      memory.kernel.addScaledFloats(overallCosinesOffset, cosinesOffset, windowLength, weight);
      this.summarize(cosinesOffset, name);
    }
    this.summarize(overallCosinesOffset, "overall");
  }

  /** Returns `field` of the last search's summary for each of `labels`. */
  getSummaries(view: SummaryView, field: SummaryField, labels: readonly number[]): number[] {
    const summaries = this.memory.getFloats(this.summaryOffsets[view], this.labelCount * SUMMARY_LENGTH);
    const fieldIndex = SUMMARY_FIELDS[field];
    return labels.map((label) => summaries[label * SUMMARY_LENGTH + fieldIndex] as number);
  }

  /** Learns the message of the last `search`. `candidates` includes `label`. */
  addSearchedMessage(label: number, candidates: readonly number[]): void {
    const { memory, exampleCount } = this;
    const errors = this.getSummaries("overall", "margin", candidates)
      .map((margin, index) => {
        const candidate = candidates[index] as number;
        return { candidate, error: Number(candidate === label) - margin };
      })
      .sort((a, b) => Math.abs(b.error) - Math.abs(a.error));
    const offset = this.examplesOffset + (exampleCount % EXAMPLE_CAPACITY) * EXAMPLE_WORDS * 4;
    const integers = memory.getIntegers(offset, EXAMPLE_WORDS).fill(0);
    const floats = memory.getFloats(offset, EXAMPLE_WORDS);
    integers[0] = label;
    for (const [rank, { candidate, error }] of errors.slice(0, COEFFICIENT_COUNT).entries()) {
      integers[1 + 2 * rank] = candidate;
      floats[2 + 2 * rank] = LEARNING_RATE * error;
    }
    for (const { index } of this.indexes) index.addSearchedMessage(exampleCount);
    memory.getIntegers(this.countOffset, 1)[0] = exampleCount + 1;
  }

  private summarize(cosinesOffset: number, view: SummaryView): void {
    this.memory.kernel.summarizeNeighbors(
      cosinesOffset,
      this.examplesOffset,
      this.exampleCount,
      EXAMPLE_CAPACITY,
      COEFFICIENT_COUNT,
      AGE_SCALE,
      this.labelCount,
      this.summaryOffsets[view],
    );
  }
}
