import { CATEGORY_CONFIG } from "../../src/classifier/category-config.ts";
import type { ModelConfig } from "../../src/classifier/config.ts";
import type { FeatureField } from "../../src/classifier/features/fields.ts";
import { JUNK_CONFIG } from "../../src/classifier/junk-config.ts";
import { CLASSIFIER_FACTORIES } from "../../src/evaluation/baselines/registry.ts";
import type { MessageExtract } from "../../src/mail/extract.ts";
import { formatNumber, formatPercent, formatTable, mapSequentially } from "../report.ts";
import { CATEGORY_SETS, computeArea, filterByLabel, loadSet, measureErrorRate, runStream } from "../sets.ts";

export async function measureClassifiers(): Promise<string> {
  const methods = ["knn", "svm", "logistic", "bayes", "bayes-imi", "lz", "fused"] as const;
  const rows = await mapSequentially(methods, async (method) => [
    `\`${method}\``,
    ...(await mapSequentially(CATEGORY_SETS, async (corpus) =>
      formatPercent(await measureErrorRate(corpus, { method, feedback: "none" })),
    )),
  ]);
  return formatTable(["Error", ...CATEGORY_SETS], rows);
}

const getImageCount = ({ signals }: MessageExtract) =>
  Number(signals.find((signal) => signal.startsWith("images:"))?.slice("images:".length) ?? 0);
const isImageHeavy = (message: MessageExtract) => getImageCount(message) * 300 > message.text.length;

const SUBSETS: Record<string, (message: MessageExtract) => boolean> = {
  "an image for every 300 characters": isImageHeavy,
  "other HTML": (message) => message.layout !== "" && !isImageHeavy(message),
};

export async function measureLayout(): Promise<string> {
  // The SVM's margin is 1, which this weight puts on about the scale of log odds.
  const svm = { create: CLASSIFIER_FACTORIES.svm, weighting: { weight: 3, clip: 100 } };
  const layout = { create: CLASSIFIER_FACTORIES.layout, weighting: { weight: 0.5, clip: 3 } };
  const configs: ModelConfig[] = [
    { ...JUNK_CONFIG, members: { svm } },
    { ...JUNK_CONFIG, members: { svm, layout } },
  ];
  const rows = await mapSequentially(["spamassassin", "modern"], async (corpus) => {
    const examples = await loadSet(corpus);
    const runs = await mapSequentially(configs, (config) => runStream(corpus, { config, usePretrainedModel: false }));
    return Object.entries(SUBSETS).map(([name, isInSubset]) => {
      const selectSubset = <Item>(items: Item[]) =>
        items.filter((_, index) => examples[index]?.message && isInSubset(examples[index].message));
      const counts = ["spam", "ham"].map((label) => filterByLabel(selectSubset(examples), label).length);
      const areas = runs.map((results) => formatNumber(computeArea(selectSubset(results))));
      return [`${corpus}, ${name}`, counts.join(" / "), ...areas];
    });
  });
  return formatTable(["(1-ROCA)%", "Spam / good", "`svm`", "`svm` and `layout`"], rows.flat());
}

export async function measureFieldsAndNoiseRemoval(): Promise<string> {
  const { terms } = CATEGORY_CONFIG;
  const isBodyField = ({ name }: FeatureField) => name !== "title" && name !== "links";
  const fieldLists = {
    "With field weights": terms.fields,
    "Title and links weigh as the text does": terms.fields.map((field) =>
      isBodyField(field) ? field : { ...field, weight: 0.7 },
    ),
    "Without title and links": terms.fields.filter(isBodyField),
  };
  const methods = ["svm", "svm-denoised"] as const;
  const rows = await mapSequentially(Object.entries(fieldLists), async ([name, fields]) => {
    const config = { ...CATEGORY_CONFIG, terms: { ...terms, fields } };
    const errorRates = await mapSequentially(methods, (method) =>
      measureErrorRate("web-pages", { method, config, feedback: "none" }),
    );
    return [name, ...errorRates.map(formatPercent)];
  });
  return formatTable(["Error", ...methods.map((method) => `\`${method}\``)], rows);
}
