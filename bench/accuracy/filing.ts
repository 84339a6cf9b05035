import { CategoryClassifier } from "../../src/classifier/category-classifier.ts";
import { trainCategoryClassifier } from "../../src/classifier/training/train.ts";
import { createCategoryTrainingSet, deduplicate, getLabels } from "../../src/evaluation/dataset.ts";
import { computeConfusionMatrix } from "../../src/evaluation/metrics/confusion-matrix.ts";
import { computeFiledRatio, computeTopThreeAccuracy } from "../../src/evaluation/metrics/filing.ts";
import { formatNumber, formatPercent, formatTable, mapSequentially } from "../report.ts";
import { assets, hasAllCorpora, loadSet, runStream } from "../sets.ts";

const FOLDER_SETS = ["folders-farmer-d", "folders-kaminski-v", "folders-lokay-m"];
/** The add-on trains again after this much growth. */
const GROWTH_RATIO = 0.25;
const TRAINED_RATIOS = [0.4, 0.8];
const SCALING_MESSAGE_COUNT = 500;

export async function measureFiling(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const rows = await mapSequentially(FOLDER_SETS, async (set) => {
    const results = await runStream(set);
    const ratios = [
      1 - computeConfusionMatrix(results).errorRate,
      computeTopThreeAccuracy(results),
      computeFiledRatio(results),
    ];
    return [set, String(getLabels(results).length), ...ratios.map(formatPercent)];
  });
  return formatTable(["Set", "Folders", "Accuracy", "Top three", "Filed at 95% precision"], rows);
}

/** Applies the thresholds of one training pass to later mail. Mail that was moved correctly is not learned. */
async function simulateMoves(set: string, trainedRatio: number) {
  const examples = deduplicate(await loadSet(set));
  const trainedCount = Math.floor(trainedRatio * examples.length);
  const trainingSet = createCategoryTrainingSet(examples.slice(0, trainedCount), getLabels(examples));
  const classifier = await trainCategoryClassifier(assets, trainingSet);
  return examples.slice(trainedCount, trainedCount * (1 + GROWTH_RATIO)).map(({ label, message }) => {
    const { ranking, confidence, isAboveThreshold } = classifier.predict(message);
    const predicted = ranking[0]?.label;
    const threshold = classifier.filingQuality.find((quality) => quality.label === predicted)?.confidenceThreshold;
    const isMoved = isAboveThreshold && confidence >= (threshold ?? Infinity);
    if (!isMoved || predicted !== label) classifier.learn(message, label);
    return { isMoved, isCorrect: predicted === label };
  });
}

export async function measureAutomaticMoves(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const rows = await mapSequentially(FOLDER_SETS, async (set) => {
    const results = (await mapSequentially(TRAINED_RATIOS, (ratio) => simulateMoves(set, ratio))).flat();
    const moves = results.filter(({ isMoved }) => isMoved);
    const precision = moves.filter(({ isCorrect }) => isCorrect).length / moves.length;
    return [set, formatNumber(results.length), formatPercent(moves.length / results.length), formatPercent(precision)];
  });
  return formatTable(["Set", "Later messages", "Moved", "Moves that were right"], rows);
}

/** The same mail is dealt into 10, 100 and 200 folders by its subject. */
export async function measureFolderScaling(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const examples = deduplicate(await loadSet("folders-lokay-m")).slice(0, SCALING_MESSAGE_COUNT);
  const messages = examples.map(({ message }) => message);
  const subjects = [...new Set(messages.map(({ subject }) => subject))];
  const rows = [10, 100, 200].map((folderCount) => {
    const labels = Array.from({ length: folderCount }, (_, index) => String(index));
    const classifier = new CategoryClassifier(assets, labels);
    const start = process.cpuUsage();
    for (const message of messages) {
      classifier.predict(message);
      classifier.learn(message, String(subjects.indexOf(message.subject) % folderCount));
    }
    const milliseconds = process.cpuUsage(start).user / 1_000 / messages.length;
    const sizes = [classifier.serialize().length, classifier.memoryByteCount].map((size) =>
      formatNumber(size / 1e6, "MB"),
    );
    return [String(folderCount), formatNumber(milliseconds, "ms"), ...sizes];
  });
  return formatTable(["Folders", "To predict and learn a message", "Snapshot", "Memory"], rows);
}
