import type { WasmMemory } from "../wasm/wasm-memory.ts";

/** `recentCount` is as of `lastNumber`, the number of the label's newest example, counted from 1. */
const FIELDS = { count: 0, lastNumber: 1, recentCount: 2, confusionSum: 3 };
type Field = keyof typeof FIELDS;
const FIELD_COUNT = Object.keys(FIELDS).length;
/** In examples. */
const RECENT_TIME_CONSTANT = 30;
const PRIOR_CONFUSION_COUNT = 0.1;

/** How often and how recently each label was used, and which errors the shortlist's probabilities made. */
export class LabelHistory {
  private readonly countOffset: number;
  private readonly offset: number;
  private readonly confusionsOffset: number;

  constructor(
    private readonly memory: WasmMemory,
    private readonly labelCount: number,
  ) {
    this.countOffset = memory.allocatePersistent(4);
    this.offset = memory.allocatePersistent(labelCount * FIELD_COUNT * 4);
    this.confusionsOffset = memory.allocatePersistent(labelCount * labelCount * 4);
  }

  getCounts(labels: readonly number[]): number[] {
    return this.getValues("count", labels);
  }

  /** Returns how many examples have been learned since each label's newest. */
  getAges(labels: readonly number[]): number[] {
    const exampleCount = this.getExampleCount();
    return this.getValues("lastNumber", labels).map((lastNumber) => exampleCount - lastNumber);
  }

  /** Returns exponentially decayed example counts. */
  getRecentCounts(labels: readonly number[]): number[] {
    const ages = this.getAges(labels);
    return this.getValues("recentCount", labels).map(
      (count, index) => count * Math.exp(-(ages[index] as number) / RECENT_TIME_CONSTANT),
    );
  }

  /** Returns, for each of `labels`, how often it was the truth when a prediction like `probabilities` was in error. */
  getConfusionRates(labels: readonly number[], probabilities: readonly number[]): number[] {
    const confusions = this.memory.getFloats(this.confusionsOffset, this.labelCount ** 2);
    const weights = this.getValues("confusionSum", labels).map(
      (total, index) => (probabilities[index] as number) / (total + PRIOR_CONFUSION_COUNT * labels.length),
    );
    return labels.map((truth) =>
      labels.reduce(
        (rate, predicted, index) =>
          rate +
          (weights[index] as number) *
            ((confusions[truth * this.labelCount + predicted] as number) + PRIOR_CONFUSION_COUNT),
        0,
      ),
    );
  }

  /** `probabilities` were predicted for `candidates`. */
  learn(label: number, candidates: readonly number[], probabilities: readonly number[]): void {
    const values = this.memory.getFloats(this.offset, this.labelCount * FIELD_COUNT);
    const confusions = this.memory.getFloats(this.confusionsOffset, this.labelCount ** 2);
    const set = (target: number, field: Field, value: number) => {
      values[target * FIELD_COUNT + FIELDS[field]] = value;
    };
    const add = (target: number, field: Field, amount: number) =>
      set(target, field, (values[target * FIELD_COUNT + FIELDS[field]] as number) + amount);
    const error = 1 - (probabilities[candidates.indexOf(label)] ?? 0);
    for (const [index, candidate] of candidates.entries()) {
      const probability = probabilities[index] as number;
      const cell = label * this.labelCount + candidate;
      confusions[cell] = (confusions[cell] as number) + probability * error;
      add(candidate, "confusionSum", probability * error);
    }
    add(label, "count", 1);
    const exampleCount = this.getExampleCount() + 1;
    this.memory.getIntegers(this.countOffset, 1)[0] = exampleCount;
    set(label, "recentCount", 1 + (this.getRecentCounts([label])[0] as number));
    set(label, "lastNumber", exampleCount);
  }

  private getExampleCount(): number {
    return this.memory.getIntegers(this.countOffset, 1)[0] as number;
  }

  private getValues(field: Field, labels: readonly number[]): number[] {
    const values = this.memory.getFloats(this.offset, this.labelCount * FIELD_COUNT);
    const fieldIndex = FIELDS[field];
    return labels.map((label) => values[label * FIELD_COUNT + fieldIndex] as number);
  }
}
