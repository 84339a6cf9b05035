import { getLabels } from "../../evaluation/dataset.ts";
import { FEATURE_METRIC_NAMES, type FeatureMetric } from "../../evaluation/feature-ranking/metrics.ts";
import { type RankedTerm, TermCounts } from "../../evaluation/feature-ranking/term-counts.ts";
import { getMessageWords } from "../../evaluation/feature-ranking/word-segmenter.ts";
import { loadNewestExamples } from "./load-examples.ts";

const MAX_EXAMPLE_COUNT = 2_000;
const TERM_COUNT = 20;

export type TermRankings = { label: string; ranked: Record<FeatureMetric, RankedTerm[]> }[];

export async function rankTerms(
  labelSetId: string,
  onProgress: (done: number, total: number) => void,
): Promise<TermRankings> {
  const examples = await loadNewestExamples(labelSetId, MAX_EXAMPLE_COUNT);
  const termCounts = new TermCounts(getLabels(examples));
  for (const [done, { label, message }] of examples.entries()) {
    termCounts.addExample(getMessageWords(message), label);
    if (done % 100 === 0) onProgress(done, examples.length);
  }
  return termCounts.labels.map((label) => {
    const rankings = FEATURE_METRIC_NAMES.map((metric) => [metric, termCounts.rankTerms(label, metric, TERM_COUNT)]);
    return { label, ranked: Object.fromEntries(rankings) };
  });
}
