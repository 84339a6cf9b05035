import { sum } from "../../lib/collections.ts";
import { FEATURE_METRICS, type FeatureMetric, type TermProbabilities } from "./metrics.ts";

export interface RankedTerm {
  term: string;
  value: number;
  /** The term's document frequency in the label's examples, and in all other examples. */
  labelFrequency: number;
  otherFrequency: number;
}

/** Ranking takes a pass over all terms, so an online classifier repeats it only after this relative growth. */
const RERANK_GROWTH_RATIO = 0.1;

/** A term-by-label table of document frequencies. */
export class TermCounts<Label = string> {
  /** In the order of `labels`. */
  readonly exampleCounts: number[];
  private readonly rows = new Map<string, number[]>();
  private consumedExampleCount = 0;

  constructor(readonly labels: readonly Label[]) {
    this.exampleCounts = labels.map(() => 0);
  }

  /** Counts each distinct term of one example once. */
  addExample(terms: Iterable<string>, label: Label): void {
    const labelIndex = this.getLabelIndex(label);
    this.exampleCounts[labelIndex] = (this.exampleCounts[labelIndex] ?? 0) + 1;
    for (const term of new Set(terms)) {
      const row = this.rows.get(term) ?? this.labels.map(() => 0);
      row[labelIndex] = (row[labelIndex] ?? 0) + 1;
      this.rows.set(term, row);
    }
  }

  /** Returns true if the number of examples has grown by RERANK_GROWTH_RATIO since it last returned true. */
  consumeGrowth(): boolean {
    const exampleCount = sum(this.exampleCounts);
    if (exampleCount <= this.consumedExampleCount * (1 + RERANK_GROWTH_RATIO)) return false;
    this.consumedExampleCount = exampleCount;
    return true;
  }

  /** In the order of `labels`; empty for an unknown `term`. */
  getDocumentFrequencies(term: string): readonly number[] {
    return this.rows.get(term) ?? [];
  }

  /**
   * Returns the `limit` best terms of `label` in descending order of `metric`. Every metric except document frequency
   * ranks only terms that have a higher rate in `label` than in the other labels.
   */
  rankTerms(label: Label, metric: FeatureMetric, limit: number): RankedTerm[] {
    const labelIndex = this.getLabelIndex(label);
    const labelSize = this.exampleCounts[labelIndex] ?? 0;
    const otherSize = sum(this.exampleCounts) - labelSize;
    const requiresHigherRate = metric !== "documentFrequency" && otherSize > 0;
    const ranked: RankedTerm[] = [];
    for (const [term, row] of this.rows) {
      const labelFrequency = row[labelIndex] ?? 0;
      if (!labelFrequency) continue;
      const otherFrequency = sum(row) - labelFrequency;
      if (requiresHigherRate && labelFrequency / labelSize <= otherFrequency / otherSize) continue;
      const value = FEATURE_METRICS[metric](
        estimateProbabilities(labelFrequency, otherFrequency, labelSize, otherSize),
      );
      ranked.push({ term, value, labelFrequency, otherFrequency });
    }
    return ranked.sort((a, b) => b.value - a.value || b.labelFrequency - a.labelFrequency).slice(0, limit);
  }

  private getLabelIndex(label: Label): number {
    const labelIndex = this.labels.indexOf(label);
    if (labelIndex < 0) throw new RangeError(`label must be one of ${this.labels.join(", ")}; got "${label}"`);
    return labelIndex;
  }
}

/** Smooths with two pseudo-examples, one with the term and one without, each divided in proportion to P(c). */
function estimateProbabilities(
  labelFrequency: number,
  otherFrequency: number,
  labelSize: number,
  otherSize: number,
): TermProbabilities {
  const c = (labelSize + 0.5) / (labelSize + otherSize + 1);
  const estimateJoint = (frequency: number, exampleCount: number, prior: number) =>
    (prior * (frequency + prior)) / (exampleCount + 2 * prior);
  const tc = estimateJoint(labelFrequency, labelSize, c);
  return { t: tc + estimateJoint(otherFrequency, otherSize, 1 - c), c, tc };
}
