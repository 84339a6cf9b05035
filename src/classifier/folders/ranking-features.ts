// The features of the two ranking stages. The weights were fitted on three users' folders, and rounded.
import type { MemberScores } from "../ensemble.ts";
import type { LabelHistory } from "./label-history.ts";
import type { Feature } from "./linear-ranker.ts";
import type { Neighbors, SummaryField, SummaryView } from "./neighbors.ts";

/** What is known about one message, for each of `labels`. */
export interface ShortlistInput {
  labels: readonly number[];
  neighbors: Neighbors;
  history: LabelHistory;
  threadLabel?: number;
}

export interface RerankerInput extends ShortlistInput {
  /** The first stage's. */
  probabilities: readonly number[];
  /** The text ensemble's. */
  memberScores: readonly MemberScores[];
}

type GetValues<Input> = Feature<Input>["getValues"];

/** What is added to a value before its log is taken. */
const SMOOTHING = { sum: 0.02, squares: 0.02, cubes: 0.005, fourthPowers: 0.002, margin: 0.03 };
const PRIOR_EXAMPLE_COUNT = 2;

const getLogs = (values: readonly number[], smoothing: number) =>
  values.map((value) => Math.log(Math.max(0, value) + smoothing));

function selectSummary(view: SummaryView, field: SummaryField): GetValues<ShortlistInput> {
  return ({ neighbors, labels }) => neighbors.getSummaries(view, field, labels);
}

function selectLogSummary(view: SummaryView, field: keyof typeof SMOOTHING): GetValues<ShortlistInput> {
  return (input) => getLogs(selectSummary(view, field)(input), SMOOTHING[field]);
}

/** The log of the mean cosine with a label's examples. */
function selectLogMean(view: SummaryView): GetValues<ShortlistInput> {
  return ({ neighbors, history, labels }) => {
    const counts = history.getCounts(labels);
    return neighbors
      .getSummaries(view, "sum", labels)
      .map((total, index) => Math.log((total + SMOOTHING.sum) / ((counts[index] as number) + PRIOR_EXAMPLE_COUNT)));
  };
}

function selectMember(name: string): GetValues<RerankerInput> {
  return ({ memberScores, labels }) =>
    memberScores.find(({ member }) => member === name)?.contributions ?? labels.map(() => 0);
}

/** A near copy of an example is decided by that example, so what describes whole labels then counts less. */
function scaleByNovelty(getValues: GetValues<RerankerInput>): GetValues<RerankerInput> {
  return (input) => {
    const novelty = 1 - Math.max(...selectSummary("text", "max")(input));
    return getValues(input).map((value) => value * novelty);
  };
}

const getThreadMatches: GetValues<ShortlistInput> = ({ labels, threadLabel }) =>
  labels.map((label) => Number(label === threadLabel));
const getLogCounts: GetValues<ShortlistInput> = ({ history, labels }) => getLogs(history.getCounts(labels), 0.5);
const getLogAges: GetValues<ShortlistInput> = ({ history, labels }) => getLogs(history.getAges(labels), 2);
const getLogRecentCounts: GetValues<ShortlistInput> = ({ history, labels }) =>
  getLogs(history.getRecentCounts(labels), 0.15);
const getLogConfusionRates: GetValues<RerankerInput> = ({ history, labels, probabilities }) =>
  getLogs(history.getConfusionRates(labels, probabilities), 0);

/** The fitted mail has no References headers, so this weight is model-written. */
const THREAD_FEATURE = { weight: 3, getValues: getThreadMatches };

export const SHORTLIST_FEATURES: Feature<ShortlistInput>[] = [
  { weight: 1.2, getValues: selectLogSummary("overall", "margin") },
  { weight: 0.5, getValues: selectLogSummary("overall", "squares") },
  { weight: 0.4, getValues: selectLogMean("text") },
  { weight: 0.1, getValues: selectLogMean("subject") },
  { weight: 0.15, getValues: selectLogMean("addresses") },
  THREAD_FEATURE,
];

/** The features are correlated, so a negative weight corrects the others and means little by itself. */
export const RERANKER_FEATURES: Feature<RerankerInput>[] = [
  { weight: 0.36, getValues: scaleByNovelty(selectMember("lz")) },
  { weight: 0.31, getValues: scaleByNovelty(selectMember("logistic")) },
  { weight: -0.08, getValues: selectMember("logistic") },
  { weight: 1.31, getValues: selectLogSummary("overall", "margin") },
  { weight: 1.72, getValues: selectSummary("text", "max") },
  { weight: 0.32, getValues: selectLogMean("text") },
  { weight: 0.81, getValues: selectLogSummary("text", "cubes") },
  { weight: -0.77, getValues: selectLogSummary("text", "fourthPowers") },
  { weight: 0.45, getValues: selectLogSummary("subject", "squares") },
  { weight: -0.68, getValues: selectSummary("subject", "margin") },
  { weight: -0.52, getValues: selectSummary("subject", "max") },
  { weight: 0.09, getValues: selectLogMean("addresses") },
  { weight: 0.04, getValues: selectLogSummary("addresses", "squares") },
  { weight: -0.32, getValues: selectSummary("addresses", "margin") },
  { weight: -0.44, getValues: getLogCounts },
  { weight: -0.2, getValues: scaleByNovelty(getLogCounts) },
  { weight: -0.1, getValues: getLogAges },
  { weight: -0.23, getValues: scaleByNovelty(getLogRecentCounts) },
  { weight: 0.8, getValues: getLogConfusionRates },
  { weight: -0.79, getValues: ({ probabilities }) => probabilities },
  THREAD_FEATURE,
];
