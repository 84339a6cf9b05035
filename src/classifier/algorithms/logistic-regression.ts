// score(label) = weights(label) . x, where x(term) = field weight * IDF * (1 + log rate ratio), L2-normalised
// AdaGrad minimises the logistic loss.

import { sum } from "../../lib/collections.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import { type HashedTermTable, MAX_TERM_COUNT } from "../features/hashed-term-table.ts";
import type { TermsInTable } from "../wasm/kernel-api.ts";
import { type Classifier, includeLabel, softmax } from "./classifier.ts";
import { ReplayBuffer } from "./replay-buffer.ts";

export interface LinearConfig {
  learningRate: number;
  /** Added to AdaGrad's sum of squares, so that a small first gradient makes a small step. */
  adagradEpsilon: number;
  /** Added to every IDF, so that common terms keep a non-zero value. */
  idfFloor: number;
  rateRatioGain: number;
  /** A label's errors count (another label's number of examples / its own) to this power. */
  classWeightExponent: number;
  /** The number of examples replayed after each new one, and the replay buffer's total size. */
  replayCount: number;
  replaySlotCount: number;
}

/** A replayed example is compared with the learned label and only this many of its shortlist, to save time. */
const REPLAY_RIVAL_COUNT = 2;
const NEGLIGIBLE_ERROR = 0.001;

export class LogisticRegression implements Classifier {
  private readonly valuesOffset: number;
  private readonly replayBuffer: ReplayBuffer;

  constructor(
    private readonly table: HashedTermTable,
    private readonly config: LinearConfig,
  ) {
    this.valuesOffset = table.memory.allocateScratch(MAX_TERM_COUNT * 4);
    this.replayBuffer = new ReplayBuffer(table, config.replaySlotCount);
  }

  score(message: MessageExtract, shortlist?: readonly number[]): number[] {
    return this.scoreTerms(this.table.getTerms(message), shortlist);
  }

  learn(message: MessageExtract, label: number, shortlist?: readonly number[]): void {
    const terms = this.table.getTerms(message);
    this.updateWeights(terms, label, shortlist);
    this.replayBuffer.add(terms, label);
    for (let replayIndex = 0; replayIndex < this.config.replayCount; replayIndex++) {
      const replayed = this.replayBuffer.sample(label, replayIndex);
      if (!replayed) continue;
      this.updateWeights(
        replayed.terms,
        replayed.label,
        shortlist && includeLabel(includeLabel(shortlist.slice(0, REPLAY_RIVAL_COUNT), label), replayed.label),
      );
    }
  }

  /** Returns, for each of `rows`, that term's contribution to each label's score. */
  getTermContributions(message: MessageExtract, rows: readonly number[]): number[][] {
    const terms = this.table.getTerms(message);
    const [, , start] = terms;
    this.scoreTerms(terms);
    const termRows = this.table.getRows(terms);
    return rows.map((row) => {
      const index = termRows.indexOf(row);
      const term = this.table.getTermsAtOffset(start + index * 4, index < 0 ? 0 : 1);
      return this.computeDotProducts(term, this.valuesOffset + index * 4);
    });
  }

  private scoreTerms(allTerms: TermsInTable, shortlist?: readonly number[]): number[] {
    const { terms, balanceFactorsOffset } = this.table.selectLabels(allTerms, shortlist);
    const { idfFloor, rateRatioGain } = this.config;
    this.table.writeVector(terms, idfFloor, rateRatioGain, this.valuesOffset, balanceFactorsOffset);
    return this.computeDotProducts(terms, this.valuesOffset);
  }

  private computeDotProducts(terms: TermsInTable, valuesOffset: number): number[] {
    const [, columnCount] = terms;
    return Array.from({ length: columnCount }, (_, column) =>
      this.table.memory.kernel.computeDotProduct(...terms, valuesOffset, column),
    );
  }

  private updateWeights(terms: TermsInTable, label: number, shortlist?: readonly number[]): void {
    const { memory, exampleCounts, labelCount } = this.table;
    const { learningRate, adagradEpsilon, classWeightExponent } = this.config;
    const labelExampleCount = exampleCounts[label] as number;
    const classWeight =
      (((sum(exampleCounts) - labelExampleCount) / Math.max(1, labelCount - 1) + 1) / (labelExampleCount + 1)) **
      classWeightExponent;
    for (const [index, probability] of softmax(this.scoreTerms(terms, shortlist)).entries()) {
      const other = shortlist?.[index] ?? index;
      const error = classWeight * (Number(other === label) - probability);
      if (Math.abs(error) < NEGLIGIBLE_ERROR) continue;
      memory.kernel.applyAdagradStep(...terms, this.valuesOffset, other, error, learningRate, adagradEpsilon);
    }
  }
}
