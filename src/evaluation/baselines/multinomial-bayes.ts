// score(label) = log P(label) + sum over the selected terms of weight(term) * log P(term | label)
// P(term | label) is proportional to weight(term) * count(term, label) + 1.

import type { Classifier } from "../../classifier/algorithms/classifier.ts";
import { sum } from "../../lib/collections.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { FeatureMetric } from "../feature-ranking/metrics.ts";
import { TermCounts } from "../feature-ranking/term-counts.ts";
import { getMessageWords } from "../feature-ranking/word-segmenter.ts";

export interface MultinomialBayesConfig {
  /** Converts a message's words to its terms. By default, each occurrence of a word is a term. */
  getTerms?(words: string[]): string[];
  /** Uses only each label's best terms. By default, all terms are used. */
  selection?: { metric: FeatureMetric; termsPerLabel: number };
  /** Weights a term by its IDF times the fraction of its examples that have its most frequent label. */
  useClassAwareIdf?: boolean;
}

export function addWordPairs(words: string[]): string[] {
  return [...words, ...words.slice(1).map((word, index) => `${words[index]} ${word}`)];
}

export class MultinomialBayes implements Classifier {
  private readonly termCounts: TermCounts<number>;
  /** By term, then by label. Unlike `termCounts`, it counts every occurrence. */
  private readonly occurrenceCounts = new Map<string, number[]>();
  /** Has only the selected terms. */
  private weights = new Map<string, number>();
  /** By label: the denominator of P(term | label). */
  private totals: number[];

  constructor(
    labelCount: number,
    private readonly config: MultinomialBayesConfig = {},
  ) {
    this.termCounts = new TermCounts(Array.from({ length: labelCount }, (_, label) => label));
    this.totals = new Array<number>(labelCount).fill(0);
  }

  score(message: MessageExtract): number[] {
    if (this.termCounts.consumeGrowth()) this.selectTerms();
    const scores = this.termCounts.exampleCounts.map((count) => Math.log(count + 1));
    for (const term of this.getTerms(message)) {
      const weight = this.weights.get(term);
      if (weight === undefined) continue;
      for (const [label, count] of (this.occurrenceCounts.get(term) as number[]).entries()) {
        const probability = (weight * count + 1) / (this.totals[label] as number);
        scores[label] = (scores[label] as number) + weight * Math.log(probability);
      }
    }
    return scores;
  }

  learn(message: MessageExtract, label: number): void {
    const terms = this.getTerms(message);
    this.termCounts.addExample(terms, label);
    for (const term of terms) {
      const counts = this.occurrenceCounts.get(term) ?? this.totals.map(() => 0);
      this.occurrenceCounts.set(term, counts);
      counts[label] = (counts[label] as number) + 1;
      this.totals[label] = (this.totals[label] as number) + (this.weights.get(term) ?? 0);
    }
  }

  private getTerms(message: MessageExtract): string[] {
    const words = getMessageWords(message);
    return this.config.getTerms?.(words) ?? words;
  }

  private selectTerms(): void {
    const { selection } = this.config;
    const { labels } = this.termCounts;
    const terms = selection
      ? labels
          .flatMap((label) => this.termCounts.rankTerms(label, selection.metric, selection.termsPerLabel))
          .map(({ term }) => term)
      : this.occurrenceCounts.keys();
    this.weights = new Map(Array.from(terms, (term) => [term, this.computeWeight(term)]));
    this.totals = labels.map((label) =>
      sum(Array.from(this.weights, ([term, weight]) => weight * (this.occurrenceCounts.get(term)?.[label] ?? 0) + 1)),
    );
  }

  private computeWeight(term: string): number {
    if (!this.config.useClassAwareIdf) return 1;
    const frequencies = this.termCounts.getDocumentFrequencies(term);
    const documentFrequency = sum(frequencies);
    const idf = Math.log((sum(this.termCounts.exampleCounts) + 1) / documentFrequency);
    return (idf * Math.max(...frequencies)) / documentFrequency;
  }
}
