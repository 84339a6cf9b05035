/** P(t), P(c) and P(t, c) for one term t and one label c, all strictly between 0 and 1. */
export interface TermProbabilities {
  t: number;
  c: number;
  tc: number;
}

/** The two-step rule treats a term as frequent if P(t | c) is at least this. */
const MIN_FREQUENT_RATE = 0.05;

const computeLogOdds = (p: number) => Math.log(p / (1 - p));
const computeInformation = (joint: number, a: number, b: number) => joint * Math.log(joint / (a * b));
const computeMutualInformation = ({ t, c, tc }: TermProbabilities) => Math.log(tc / (t * c));

/** Feature selection metrics. A higher value means that the term is more indicative of the label. */
export const FEATURE_METRICS = {
  documentFrequency: ({ c, tc }) => tc / c,
  informationGain: ({ t, c, tc }) =>
    computeInformation(tc, t, c) +
    computeInformation(t - tc, t, 1 - c) +
    computeInformation(c - tc, 1 - t, c) +
    computeInformation(1 - t - c + tc, 1 - t, 1 - c),
  expectedCrossEntropy: ({ t, c, tc }) => computeInformation(tc, t, c),
  weightOfEvidence: ({ t, c, tc }) => c * t * Math.abs(computeLogOdds(tc / t) - computeLogOdds(c)),
  chiSquare: ({ t, c, tc }) => (tc - t * c) ** 2 / (t * (1 - t) * c * (1 - c)),
  mutualInformation: computeMutualInformation,
  improvedMutualInformation: ({ t, c, tc }) => Math.abs(computeMutualInformation({ t, c, tc })) * (tc / c) * (tc / t),
  oddsRatio: ({ t, c, tc }) => computeLogOdds(tc / c) - computeLogOdds((t - tc) / (1 - c)),
  // Frequent terms score above 1, by frequency; the others below 1, in the order of their mutual information.
  twoStep: ({ t, c, tc }) => (tc / c >= MIN_FREQUENT_RATE ? 1 + tc / c : tc / t),
} satisfies Record<string, (probabilities: TermProbabilities) => number>;

export type FeatureMetric = keyof typeof FEATURE_METRICS;
export const FEATURE_METRIC_NAMES = Object.keys(FEATURE_METRICS) as FeatureMetric[];
