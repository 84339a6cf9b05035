// Training sets with wrong labels or few of one label. Two thirds of a shuffled stream are distorted and learned, and the
// rest is scored.

import type { LabeledMessage } from "../../src/evaluation/dataset.ts";
import { evaluate } from "../../src/evaluation/evaluate.ts";
import { createSeededRandom, shuffle } from "../../src/lib/random.ts";
import { formatPercent, formatTable, mapSequentially } from "../report.ts";
import { assets, filterByLabel, getSpamVerdictRate, loadSet, STREAMS } from "../sets.ts";

type Distortion = (train: LabeledMessage[]) => LabeledMessage[];

const flipLabel = (label: string) => (label === "spam" ? "ham" : "spam");

const createImbalance =
  (label: string): Distortion =>
  (train) => {
    const majority = filterByLabel(train, label);
    return [...majority, ...filterByLabel(train, flipLabel(label)).slice(0, Math.ceil(majority.length / 50))];
  };

const DISTORTIONS: Record<string, Distortion> = {
  Clean: (train) => train,
  "All spam, then all good mail": (train) => [...filterByLabel(train, "spam"), ...filterByLabel(train, "ham")],
  "5% of labels wrong": (train) =>
    train.map((example, index) => (index % 20 ? example : { ...example, label: flipLabel(example.label) })),
  "50 times more good mail": createImbalance("ham"),
  "50 times more spam": createImbalance("spam"),
};

export async function measureNoisyTraining(): Promise<string> {
  // A fiftieth of `modern` is two messages.
  const sets = STREAMS.filter((set) => set !== "modern");
  const rows = await mapSequentially(Object.entries(DISTORTIONS), async ([name, distort]) => [
    name,
    ...(await mapSequentially(sets, async (set) => {
      const examples = shuffle(await loadSet(set), createSeededRandom(7));
      const splitIndex = Math.floor((2 * examples.length) / 3);
      const train = distort(examples.slice(0, splitIndex));
      const results = await evaluate(assets, examples.slice(splitIndex), { train, feedback: "none" });
      const [falsePositiveRate, truePositiveRate] = [
        getSpamVerdictRate(filterByLabel(results, "ham")),
        getSpamVerdictRate(filterByLabel(results, "spam")),
      ];
      return `${formatPercent(falsePositiveRate)} / ${formatPercent(truePositiveRate)}`;
    })),
  ]);
  return formatTable(["Good junked / spam junked", ...sets], rows);
}
