// The corpora as examples, read by the command line's own code.
import { join } from "node:path";
import { loadNodeAssets } from "../src/cli/assets.ts";
import { loadExamples } from "../src/cli/example-loader.ts";
import type { LabeledMessage } from "../src/evaluation/dataset.ts";
import { type EvaluationOptions, type EvaluationResult, evaluate } from "../src/evaluation/evaluate.ts";
import { computeConfusionMatrix } from "../src/evaluation/metrics/confusion-matrix.ts";
import { computeAreaAboveCurve, computeRocCurve, type LabeledScore } from "../src/evaluation/metrics/roc.ts";
import { getCorpusDirectory } from "./corpora.ts";

export const assets = await loadNodeAssets();

export const STREAMS = ["spamassassin", "enron1", "enron2", "chinese", "modern"].filter(getCorpusDirectory);
export const CATEGORY_SETS = ["topics-en", "topics-zh", "authors-en", "authors-pt", "languages", "web-pages"];
export const hasAllCorpora = getCorpusDirectory("modern") !== undefined;

const cache = new Map<string, Promise<LabeledMessage[]>>();

export function loadSet(set: string, index = "index"): Promise<LabeledMessage[]> {
  const path = join(getCorpusDirectory(set) as string, index);
  if (!cache.has(path)) cache.set(path, loadExamples(path));
  return cache.get(path) as Promise<LabeledMessage[]>;
}

export async function loadSplit(set: string): Promise<{ train: LabeledMessage[]; test: LabeledMessage[] }> {
  return { train: await loadSet(set, "train.index"), test: await loadSet(set, "test.index") };
}

/** Equivalent to `evaluate INDEX`. */
export async function runStream(set: string, options?: EvaluationOptions): Promise<EvaluationResult[]> {
  return evaluate(assets, await loadSet(set), options);
}

/** Returns the error rate of `evaluate test.index --train train.index`. */
export async function measureErrorRate(set: string, options?: EvaluationOptions): Promise<number> {
  const { train, test } = await loadSplit(set);
  return computeConfusionMatrix(await evaluate(assets, test, { train, ...options })).errorRate;
}

export const computeArea = (scored: readonly LabeledScore[]): number => computeAreaAboveCurve(computeRocCurve(scored));

export const filterByLabel = <Item extends { label: string }>(items: readonly Item[], label: string): Item[] =>
  items.filter((item) => item.label === label);

export const countSpamVerdicts = (results: readonly EvaluationResult[]): number =>
  results.filter(({ verdict }) => verdict === "spam").length;

export const getSpamVerdictRate = (results: readonly EvaluationResult[]): number =>
  countSpamVerdicts(results) / results.length;
