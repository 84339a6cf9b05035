// score(label) = sum of w(term) * log P(term | label) / (sum of w(term) + SMOOTHING)
// w(term) = log(max P(term | label) / min P(term | label)), so discriminative terms dominate.
import type { MessageExtract } from "../../mail/extract.ts";
import type { HashedTermTable } from "../features/hashed-term-table.ts";
import type { Classifier } from "./classifier.ts";

/** Shrinks the scores of a message with few terms. */
const SMOOTHING = 30;

export class NaiveBayes implements Classifier {
  private readonly sumsOffset: number;

  constructor(private readonly table: HashedTermTable) {
    this.sumsOffset = table.memory.allocateScratch(table.labelCount * 4);
  }

  score(message: MessageExtract, shortlist?: readonly number[]): number[] {
    const { memory, config } = this.table;
    const { terms, balanceFactorsOffset } = this.table.selectLabels(this.table.getTerms(message), shortlist);
    const [, labelCount] = terms;
    const weightSum = memory.kernel.scoreNaiveBayes(...terms, balanceFactorsOffset, config.smoothing, this.sumsOffset);
    return Array.from(memory.getFloats(this.sumsOffset, labelCount), (total) => total / (weightSum + SMOOTHING));
  }

  learn(): void {
    // The ensemble updates the shared table's counts.
  }
}
