import { detectLanguage, UNKNOWN_LANGUAGE } from "../../src/classifier/language-detector.ts";
import { trainCategoryClassifier } from "../../src/classifier/training/train.ts";
import { createTrainingSet, deduplicate, getLabels } from "../../src/evaluation/dataset.ts";
import { formatNumber, formatPercent, formatTable, mapSequentially } from "../report.ts";
import { assets, CATEGORY_SETS, hasAllCorpora, loadSplit, measureErrorRate } from "../sets.ts";

/** scikit-learn's best error on each set, in percent, as it comes with the corpora. */
const BASELINES = [0.25, 8, 8.3, 20.6, 1.7, 13.4];

export async function measureCategories(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const rows = await mapSequentially([...CATEGORY_SETS.entries()], async ([index, set]) => {
    const error = await measureErrorRate(set);
    const withoutFeedback = formatPercent(await measureErrorRate(set, { feedback: "none" }));
    return [set, formatPercent(error), withoutFeedback, `${BASELINES[index]}%`];
  });
  const sentences = deduplicate((await loadSplit("languages")).test);
  const codes = sentences.map(({ message }) => detectLanguage(assets, message));
  const unknown = codes.filter((code) => code === UNKNOWN_LANGUAGE).length;
  const wrong = sentences.filter(({ label }, index) => label !== codes[index]).length - unknown;
  return [
    formatTable(["Set", "Error", "With `--feedback none`", "scikit-learn"], rows),
    `The built-in language dictionaries, on ${formatNumber(codes.length)} sentences: ${wrong} wrong, ${unknown} unknown.`,
  ].join("\n\n");
}

/** Each class is left out of training in turn. */
export async function measureRejection(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const rows = await mapSequentially(CATEGORY_SETS, async (set) => {
    const { train, test } = await loadSplit(set);
    const runs = await mapSequentially(getLabels(train), async (unseenLabel) => {
      const classifier = await trainCategoryClassifier(
        assets,
        createTrainingSet(train.filter(({ label }) => label !== unseenLabel)),
      );
      const getScores = (isUnseen: boolean) =>
        deduplicate(test)
          .filter(({ label }) => (label === unseenLabel) === isUnseen)
          .map(({ message }) => classifier.predict(message).textScore);
      const knownScores = getScores(false).sort((a, b) => a - b);
      const recall85Threshold = knownScores[Math.floor(0.15 * knownScores.length)] as number;
      return {
        unseenScores: getScores(true),
        knownScores,
        shippedThreshold: classifier.rejectionThreshold,
        recall85Threshold,
      };
    });
    const getAcceptedRate = (
      group: "unseenScores" | "knownScores",
      threshold: "shippedThreshold" | "recall85Threshold",
    ) => {
      const accepted = runs.flatMap((run) => run[group].map((score) => score >= run[threshold]));
      return accepted.filter(Boolean).length / accepted.length;
    };
    const getRejectedRate = (threshold: "shippedThreshold" | "recall85Threshold") =>
      1 - getAcceptedRate("unseenScores", threshold);
    const acceptedRate = getAcceptedRate("knownScores", "shippedThreshold");
    return [
      set,
      `${formatPercent(getRejectedRate("shippedThreshold"))} / ${formatPercent(acceptedRate)}`,
      formatPercent(getRejectedRate("recall85Threshold")),
    ];
  });
  return formatTable(
    ["Set", "At the add-on's own threshold: left alone / others kept", "Left alone where 85% are kept"],
    rows,
  );
}
