import {
  findPreciseMoves,
  isInTopThree,
  type PrequentialResult,
  TARGET_PRECISION,
} from "../../classifier/training/filing-quality.ts";

export function computeTopThreeAccuracy(results: readonly PrequentialResult[]): number {
  return results.filter(isInTopThree).length / results.length;
}

/** Returns the largest ratio of `results` that one confidence threshold, chosen in hindsight, files at TARGET_PRECISION. */
export function computeFiledRatio(results: readonly PrequentialResult[]): number {
  return findPreciseMoves(results, TARGET_PRECISION).length / results.length;
}
