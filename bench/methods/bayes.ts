import {
  addWordPairs,
  MultinomialBayes,
  type MultinomialBayesConfig,
} from "../../src/evaluation/baselines/multinomial-bayes.ts";
import { deduplicate, getLabels, type LabeledMessage } from "../../src/evaluation/dataset.ts";
import { FEATURE_METRIC_NAMES } from "../../src/evaluation/feature-ranking/metrics.ts";
import { createStratifiedFolds, type Fold } from "../../src/evaluation/metrics/folds.ts";
import { sum } from "../../src/lib/collections.ts";
import { formatNumber, formatPercent, formatTable, mapSequentially } from "../report.ts";
import { loadSet, loadSplit } from "../sets.ts";

type Split = Fold<Required<LabeledMessage>>;

async function loadUniqueSplit(corpus: string): Promise<Split> {
  const { train, test } = await loadSplit(corpus);
  return { train: deduplicate(train), test: deduplicate(test) };
}

function countErrors({ train, test }: Split, config: MultinomialBayesConfig): number {
  const labels = getLabels(train);
  const classifier = new MultinomialBayes(labels.length, config);
  for (const { label, message } of train) classifier.learn(message, labels.indexOf(label));
  return test.filter(({ label, message }) => {
    const scores = classifier.score(message);
    return labels[scores.indexOf(Math.max(...scores))] !== label;
  }).length;
}

const formatErrorRate = (split: Split, config: MultinomialBayesConfig) =>
  formatPercent(countErrors(split, config) / split.test.length);

export async function measureTrainingSetSizes(): Promise<string> {
  const { train, test } = await loadUniqueSplit("topics-zh");
  const partitions = createStratifiedFolds(train, 25).map((fold) => fold.test);
  const subsets = [1, 2, 5, 10, 25].map((count) => partitions.slice(0, count).flat());
  const selection = { metric: "improvedMutualInformation", termsPerLabel: 1_000 } as const;
  const configs: Record<string, MultinomialBayesConfig> = {
    "Plain Bayes": {},
    "Improved mutual information": { selection },
    "Class-aware TF-IDF": { useClassAwareIdf: true },
    Both: { selection, useClassAwareIdf: true },
  };
  return formatTable(
    ["Error, by number of examples", ...subsets.map(({ length }) => formatNumber(length))],
    Object.entries(configs).map(([name, config]) => [
      name,
      ...subsets.map((subset) => formatErrorRate({ train: subset, test }, config)),
    ]),
  );
}

export async function measureTermTypes(): Promise<string> {
  const configs: Record<string, MultinomialBayesConfig> = {
    "Presence of words": { getTerms: (words) => [...new Set(words)] },
    "Counts of words": {},
    "Counts of words and adjacent pairs": { getTerms: addWordPairs },
  };
  const corpusNames = ["spamassassin", "enron1", "chinese"];
  const corpora = await mapSequentially(corpusNames, async (name) => deduplicate(await loadSet(name)));
  const rows = Object.entries(configs).map(([name, config]) => [
    name,
    ...corpora.map((corpus) => {
      const initialUsage = process.cpuUsage();
      const errorCount = sum(createStratifiedFolds(corpus, 10).map((fold) => countErrors(fold, config)));
      const seconds = process.cpuUsage(initialUsage).user / 1e6;
      return `${formatPercent(errorCount / corpus.length)} in ${formatNumber(seconds, "s")}`;
    }),
  ]);
  return formatTable(["Error and CPU time over ten folds", ...corpusNames], rows);
}

export async function measureFeatureMetrics(): Promise<string> {
  const corpusNames = ["topics-en", "topics-zh", "web-pages"];
  const splits = await mapSequentially(corpusNames, loadUniqueSplit);
  const termCounts = [50, 500];
  const columns = corpusNames.flatMap((name) => termCounts.map((termCount) => `${name}, ${termCount}`));
  return formatTable(
    ["Error, by words kept for each class", ...columns],
    FEATURE_METRIC_NAMES.map((metric) => [
      metric.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`),
      ...splits.flatMap((split) =>
        termCounts.map((termsPerLabel) => formatErrorRate(split, { selection: { metric, termsPerLabel } })),
      ),
    ]),
  );
}
