import { groupBy } from "../../lib/collections.ts";
import type { Prediction } from "../category-classifier.ts";

export interface PredictionSummary {
  /** The likeliest labels, the best first. */
  topLabels: readonly string[];
  /** The confidence of `topLabels[0]`. */
  confidence: number;
}

/** What was predicted for an example, in date order, before it was learned. */
export interface PrequentialResult extends PredictionSummary {
  label: string;
}

/** How well one label's mail can be filed. Every ratio is from 0 to 1. */
export interface LabelQuality {
  label: string;
  exampleCount: number;
  recall: number;
  /** Undefined if the label was never predicted. */
  precision?: number;
  topThreeRecall: number;
  /** Moves at this confidence or above had TARGET_PRECISION. Undefined if there is too little evidence of that. */
  confidenceThreshold?: number;
  /** The ratio of the label's examples that `confidenceThreshold` would have filed to it. */
  filedRatio: number;
}

export const TARGET_PRECISION = 0.95;
export const TOP_LABEL_COUNT = 3;
/** The lowest threshold that passes is optimistic, and filing habits drift, so a threshold must pass with a margin. */
const THRESHOLD = { precision: 0.96, priorErrorCount: 1, minConfidence: 0.9 };

const isCorrect = ({ label, topLabels }: PrequentialResult): boolean => topLabels[0] === label;

export const isInTopThree = ({ label, topLabels }: PrequentialResult): boolean =>
  topLabels.slice(0, TOP_LABEL_COUNT).includes(label);

export function summarizePrediction({ ranking, confidence }: Prediction): PredictionSummary {
  return { topLabels: ranking.slice(0, TOP_LABEL_COUNT).map(({ label }) => label), confidence };
}

/**
 * Returns the most of `results` that a confidence threshold can select at `precision`, counting `priorErrorCount` more
 * errors than they have. They are in descending order of confidence.
 */
export function findPreciseMoves(
  results: readonly PrequentialResult[],
  precision: number,
  priorErrorCount = 0,
): PrequentialResult[] {
  const sorted = results.toSorted((a, b) => b.confidence - a.confidence);
  let moveCount = 0;
  let correctCount = 0;
  for (const [index, result] of sorted.entries()) {
    correctCount += Number(isCorrect(result));
    if (sorted[index + 1]?.confidence === result.confidence) continue;
    if (correctCount / (index + 1 + priorErrorCount) >= precision) moveCount = index + 1;
  }
  return sorted.slice(0, moveCount);
}

function findConfidenceThreshold(moves: readonly PrequentialResult[]): number | undefined {
  const confidentMoves = moves.filter(({ confidence }) => confidence >= THRESHOLD.minConfidence);
  return findPreciseMoves(confidentMoves, THRESHOLD.precision, THRESHOLD.priorErrorCount).at(-1)?.confidence;
}

/** Returns an entry for each label that an example of `results` has. */
export function computeFilingQuality(results: readonly PrequentialResult[]): LabelQuality[] {
  const movesByLabel = groupBy(results, ({ topLabels }) => topLabels[0]);
  return Array.from(
    groupBy(results, ({ label }) => label),
    ([label, examples]) => {
      const moves = movesByLabel.get(label) ?? [];
      const confidenceThreshold = findConfidenceThreshold(moves);
      const getRatio = (predicate: (result: PrequentialResult) => boolean) =>
        examples.filter(predicate).length / examples.length;
      return {
        label,
        exampleCount: examples.length,
        recall: getRatio(isCorrect),
        precision: moves.length > 0 ? moves.filter(isCorrect).length / moves.length : undefined,
        topThreeRecall: getRatio(isInTopThree),
        confidenceThreshold,
        filedRatio: getRatio((result) => isCorrect(result) && result.confidence >= (confidenceThreshold ?? Infinity)),
      };
    },
  );
}
