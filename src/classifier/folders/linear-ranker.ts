// score(candidate) = weights . features(candidate), with the same weights for every candidate
// The weights start at shipped values, and AdaGrad fits them to the user's filing under the softmax loss.
import { sum } from "../../lib/collections.ts";
import { softmax } from "../algorithms/classifier.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";

export interface Feature<Input> {
  /** The initial weight. */
  weight: number;
  /** Returns a value for each of the input's labels. */
  getValues(input: Input): readonly number[];
}

const LEARNING_RATE = 0.04;
const ADAGRAD_EPSILON = 10;

export class LinearRanker<Input extends { labels: readonly number[] }> {
  private readonly layout: [state: number, features: number, featureCount: number];
  private readonly vectorOffset: number;

  constructor(
    private readonly memory: WasmMemory,
    private readonly features: readonly Feature<Input>[],
    maxCandidateCount: number,
  ) {
    const stateOffset = memory.allocatePersistent(features.length * 8);
    this.layout = [stateOffset, memory.allocateScratch(features.length * maxCandidateCount * 4), features.length];
    this.vectorOffset = memory.allocateScratch(maxCandidateCount * 4);
    memory.getFloats(stateOffset, features.length).set(features.map(({ weight }) => weight));
  }

  /** Returns log odds for each of the input's labels, with a mean of 0. */
  score(input: Input): number[] {
    const { memory, features, layout, vectorOffset } = this;
    const candidateCount = input.labels.length;
    const values = memory.getFloats(layout[1], features.length * candidateCount);
    for (const [index, { getValues }] of features.entries()) values.set(getValues(input), index * candidateCount);
    memory.kernel.scoreCandidates(...layout, candidateCount, vectorOffset);
    const scores = memory.getFloats(vectorOffset, candidateCount);
    const mean = sum(scores) / candidateCount;
    return Array.from(scores, (score) => score - mean);
  }

  /** `scores` is the result of the last call of `score`, and `trueIndex` is an index into it. */
  learn(scores: readonly number[], trueIndex: number): void {
    const { memory, layout, vectorOffset } = this;
    const errors = softmax(scores).map((probability, index) => Number(index === trueIndex) - probability);
    memory.getFloats(vectorOffset, errors.length).set(errors);
    memory.kernel.updateFeatureWeights(...layout, errors.length, vectorOffset, LEARNING_RATE, ADAGRAD_EPSILON);
  }
}
