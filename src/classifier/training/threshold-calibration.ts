// Derives the spam threshold from the scores of ham that the model had not learned.
import type { JunkLabel } from "../types.ts";

/** The ratio of the validation ham that may score as spam. */
const MAX_FALSE_POSITIVE_RATE = 0.005;
const THRESHOLD_MARGIN = 0.01;
const SCARCE_HAM = { slope: 2.9, halfCount: 200, priorCount: 5 };
const LABEL_NOISE = { slope: 70, maxThreshold: 3.5 };
const GROWTH = { slope: 0.3, baseCount: 4 };

/** Scores spread as a model grows, those of its errors too, so the lowest safe threshold rises with its size. */
export function getMinThresholdForSize({ ham, spam }: Record<JunkLabel, number>): number {
  return GROWTH.slope * Math.log(1 + (ham + spam) / GROWTH.baseCount);
}

/**
 * Returns the lowest threshold that keeps the false positive rate on each of `hamScoreSets` within its limit. It is
 * higher where those scores say little: when ham is scarce among spam, or `noiseRate` of the examples were left out as mislabelled.
 */
export function calibrateThreshold(
  hamScoreSets: readonly (readonly number[])[],
  { ham, spam }: Record<JunkLabel, number>,
  noiseRate: number,
): number {
  const quantiles = hamScoreSets.map(
    (scores) => scores.toSorted((a, b) => b - a)[Math.floor(MAX_FALSE_POSITIVE_RATE * scores.length)] ?? 0,
  );
  const logRatio = Math.log((spam + SCARCE_HAM.priorCount) / (ham + SCARCE_HAM.priorCount));
  return Math.max(
    Math.max(...quantiles) + THRESHOLD_MARGIN,
    (SCARCE_HAM.slope * logRatio) / (1 + ham / SCARCE_HAM.halfCount),
    Math.min(LABEL_NOISE.maxThreshold, LABEL_NOISE.slope * noiseRate),
  );
}
