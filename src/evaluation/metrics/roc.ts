/** A message's true label, "spam" or "ham", and its score. A higher score means spam. */
export interface LabeledScore {
  label: string;
  score: number;
}

/** The error rates, from 0 to 1, if every score of at least `threshold` is classified as spam. */
export interface RocPoint {
  threshold: number;
  falsePositiveRate: number;
  falseNegativeRate: number;
}

/** Returns one point per distinct score, in descending order of threshold. Empty unless both labels occur. */
export function computeRocCurve(scored: readonly LabeledScore[]): RocPoint[] {
  const spamCount = scored.filter(({ label }) => label === "spam").length;
  const hamCount = scored.length - spamCount;
  if (!spamCount || !hamCount) return [];
  const curve = [{ threshold: Number.POSITIVE_INFINITY, falsePositiveRate: 0, falseNegativeRate: 1 }];
  const descending = scored.toSorted((a, b) => b.score - a.score);
  let truePositiveCount = 0;
  for (const [index, { label, score }] of descending.entries()) {
    if (label === "spam") truePositiveCount++;
    if (descending[index + 1]?.score === score) continue;
    curve.push({
      threshold: score,
      falsePositiveRate: (index + 1 - truePositiveCount) / hamCount,
      falseNegativeRate: (spamCount - truePositiveCount) / spamCount,
    });
  }
  return curve;
}

/** (1-ROCA)%: the percentage of ham-spam pairs in which the ham scores higher, a tie counting half. NaN for an empty curve. */
export function computeAreaAboveCurve(curve: readonly RocPoint[]): number {
  if (!curve.length) return Number.NaN;
  return curve.reduce((area, point, index) => {
    const previous = curve[index - 1] ?? point;
    return (
      area +
      50 *
        (point.falsePositiveRate - previous.falsePositiveRate) *
        (point.falseNegativeRate + previous.falseNegativeRate)
    );
  }, 0);
}

/** Returns the lowest false negative rate among the points with at most `falsePositiveRate`. */
export function getFalseNegativeRate(curve: readonly RocPoint[], falsePositiveRate: number): number {
  return curve.findLast((point) => point.falsePositiveRate <= falsePositiveRate)?.falseNegativeRate ?? Number.NaN;
}
