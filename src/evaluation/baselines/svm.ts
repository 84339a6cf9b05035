// score(label) = w(label) . x, where x is the L2-normalised TF-IDF vector, weighted by field
// Each w minimises |w|^2 / 2 + sum of C(i) * max(0, 1 - y(i) * w . x(i)), one label against the rest.
// It is trained online by dual coordinate descent: w = sum of alpha(i) * y(i) * x(i), with 0 <= alpha(i) <= C(i).

import type { Classifier } from "../../classifier/algorithms/classifier.ts";
import { type HashedTermTable, MAX_TERM_COUNT } from "../../classifier/features/hashed-term-table.ts";
import type { TermsInTable } from "../../classifier/wasm/kernel-api.ts";
import { sum } from "../../lib/collections.ts";
import type { MessageExtract } from "../../mail/extract.ts";

export interface SvmConfig {
  /** C, for labels of equal size. A rarer label gets a proportionally larger one. */
  penalty: number;
  /** The number of earlier support vectors that are optimised again after each new example. */
  reprocessCount: number;
}

interface SupportVector {
  terms: Uint32Array;
  values: Float32Array;
  label: number;
  penalty: number;
  /** Indexed by label. */
  alphas: number[];
}

const DEFAULT_CONFIG: SvmConfig = { penalty: 1, reprocessCount: 4 };
/** Beyond this, the least recently optimised vector keeps its part of `w`, and is not optimised again. */
const MAX_SUPPORT_VECTOR_COUNT = 1_000;
const IDF_FLOOR = 1;

export class Svm implements Classifier {
  private readonly termsOffset: number;
  private readonly valuesOffset: number;
  /** A queue, with the least recently optimised vector first. */
  private readonly supportVectors: SupportVector[] = [];

  /** The caller must count each example in `table` before `learn`. */
  constructor(
    private readonly table: HashedTermTable,
    private readonly config = DEFAULT_CONFIG,
  ) {
    this.termsOffset = table.memory.allocateScratch(MAX_TERM_COUNT * 4);
    this.valuesOffset = table.memory.allocateScratch(MAX_TERM_COUNT * 4);
  }

  score(message: MessageExtract): number[] {
    return this.computeScores(this.writeVector(message));
  }

  learn(message: MessageExtract, label: number): void {
    const { memory, exampleCounts, labelCount } = this.table;
    const [, , termsOffset, termCount] = this.writeVector(message);
    this.optimize({
      terms: memory.getIntegers(termsOffset, termCount).slice(),
      values: memory.getFloats(this.valuesOffset, termCount).slice(),
      label,
      penalty: (this.config.penalty * sum(exampleCounts)) / labelCount / (exampleCounts[label] as number),
      alphas: new Array<number>(labelCount).fill(0),
    });
    for (const vector of this.supportVectors.splice(0, this.config.reprocessCount)) this.optimize(vector);
    if (this.supportVectors.length > MAX_SUPPORT_VECTOR_COUNT) this.supportVectors.shift();
  }

  private writeVector(message: MessageExtract): TermsInTable {
    const terms = this.table.getTerms(message);
    this.table.writeVector(terms, IDF_FLOOR, 0, this.valuesOffset);
    return terms;
  }

  private computeScores(terms: TermsInTable): number[] {
    const { memory, labelCount } = this.table;
    return Array.from({ length: labelCount }, (_, label) =>
      memory.kernel.computeDotProduct(...terms, this.valuesOffset, label),
    );
  }

  /** Sets each of `vector.alphas` to its optimum, and queues `vector` unless all of them are 0. */
  private optimize(vector: SupportVector): void {
    const { memory } = this.table;
    const termCount = vector.terms.length;
    memory.getIntegers(this.termsOffset, termCount).set(vector.terms);
    memory.getFloats(this.valuesOffset, termCount).set(vector.values);
    const terms = this.table.getTermsAtOffset(this.termsOffset, termCount);
    for (const [label, score] of this.computeScores(terms).entries()) {
      const y = label === vector.label ? 1 : -1;
      const previousAlpha = vector.alphas[label] as number;
      const alpha = Math.min(vector.penalty, Math.max(0, previousAlpha + 1 - y * score));
      if (alpha === previousAlpha) continue;
      vector.alphas[label] = alpha;
      memory.kernel.addScaledVector(...terms, this.valuesOffset, label, y * (alpha - previousAlpha));
    }
    if (vector.alphas.some((alpha) => alpha > 0)) this.supportVectors.push(vector);
  }
}
