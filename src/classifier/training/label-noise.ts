// Finds mislabelled examples by the scores that they got before they were learned.
import { JUNK_LABELS, type JunkLabel, type ValidationScore } from "../types.ts";

const MIN_CANDIDATE_MARGIN = 1;

/** Returns how far the score is on the side of the label that the example does not have. */
function getNegativeMargin({ label, score }: ValidationScore): number {
  return label === "ham" ? score : -score;
}

/** Returns the negative margin that the median example of the other label would have if it were labelled `label`. */
function getMedianMargin(validationScores: readonly ValidationScore[], label: JunkLabel): number {
  const otherMargins = validationScores
    .filter((score) => score.label !== label)
    .map(getNegativeMargin)
    .sort((a, b) => b - a);
  return -(otherMargins[otherMargins.length >> 1] ?? Number.NEGATIVE_INFINITY);
}

/**
 * Returns the ham among `userLabeled` that outscores the median spam, if there is exactly one. It may be a slip, and a
 * threshold that spared it would let most spam pass.
 */
export function findSoleHamOutlier(
  validationScores: readonly ValidationScore[],
  userLabeled: readonly ValidationScore[],
): ValidationScore | undefined {
  const medianSpamScore = getMedianMargin(validationScores, "ham");
  const outliers = userLabeled.filter(({ label, score }) => label === "ham" && score > medianSpamScore);
  return outliers.length === 1 ? outliers[0] : undefined;
}

/** Returns the examples that contradict their label, in descending order of negative margin. */
export function findNoiseCandidates(scores: readonly ValidationScore[]): ValidationScore[] {
  return scores
    .filter((score) => getNegativeMargin(score) >= MIN_CANDIDATE_MARGIN)
    .sort((a, b) => getNegativeMargin(b) - getNegativeMargin(a));
}

/**
 * Returns the `candidates` that most likely have the wrong label. Half of all mislabelled examples outscore the median
 * message of their true label, which a merely hard example seldom does. So there are about twice as many as do that.
 */
export function selectMislabeled(
  candidates: readonly ValidationScore[],
  validationScores: readonly ValidationScore[],
): ValidationScore[] {
  return JUNK_LABELS.flatMap((label) => {
    const medianMargin = getMedianMargin(validationScores, label);
    const labelCandidates = candidates.filter((candidate) => candidate.label === label);
    const outlierCount = labelCandidates.filter((candidate) => getNegativeMargin(candidate) > medianMargin).length;
    return labelCandidates.slice(0, 2 * (outlierCount + Math.floor(Math.sqrt(outlierCount))));
  });
}
