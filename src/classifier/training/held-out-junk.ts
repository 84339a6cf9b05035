// Scores the mail of a junk folder, which has the label "spam" whether or not it is spam, with models that have not
// learned it. Cross-validation would not do: misfiled ham in one fold would teach that its sender's other mail is spam.
import { chunk } from "../../lib/collections.ts";
import type { ModelAssets } from "../assets.ts";
import { JunkClassifier } from "../junk-classifier.ts";
import type { JunkLabel } from "../types.ts";
import { type ExampleRef, iterateExamples, type TrainingSet } from "./example-order.ts";

/** Of each label, only this many of the newest examples are learned. */
const MAX_LEARNED_COUNT = 2_000;
const BATCH_SIZE = 100;
/** A message counts as spam once it scores this much: first in the model of ham alone, then in each later round. */
const ACCEPTANCE_SCORES = { first: 0, later: [-1, -2, -2] };

/**
 * Self-training: a model of the ham and the shipped knowledge selects the evident spam, a second model learns that too,
 * and each round adds what has become evident. Returns the last score of each spam example without a user label.
 */
export async function scoreHeldOutJunk<Example extends ExampleRef<JunkLabel>>(
  assets: ModelAssets,
  { examples, load }: TrainingSet<Example>,
): Promise<Map<Example, number>> {
  const selectNewest = (candidates: readonly Example[]) =>
    candidates.toSorted((a, b) => b.time - a.time).slice(0, MAX_LEARNED_COUNT);
  const learn = async (classifier: JunkClassifier, learned: readonly Example[]) => {
    await iterateExamples({ examples: learned, load }, (message, { label }) => classifier.learn(message, label));
    classifier.finishTraining();
    return classifier;
  };
  const scores = new Map<Example, number>();
  let undecided = examples.filter(({ label, isUserLabel }) => label === "spam" && !isUserLabel);
  /** Scores `undecided`, and removes and returns those that reach `minScore`. */
  const takeSpam = async (classifier: JunkClassifier, minScore: number) => {
    for (const batch of chunk(undecided, BATCH_SIZE)) {
      for (const [index, message] of (await load(batch)).entries()) {
        if (message) scores.set(batch[index] as Example, classifier.score(message));
      }
    }
    const isSpam = (example: Example) => (scores.get(example) ?? minScore) >= minScore;
    const spam = undecided.filter(isSpam);
    undecided = undecided.filter((example) => !isSpam(example));
    return spam;
  };

  const ham = selectNewest(examples.filter(({ label }) => label === "ham"));
  const evidentSpam = await takeSpam(await learn(new JunkClassifier(assets), ham), ACCEPTANCE_SCORES.first);
  if (undecided.length === 0) return scores;
  const userSpam = examples.filter(({ label, isUserLabel }) => label === "spam" && isUserLabel);
  const classifier = await learn(new JunkClassifier(assets), [...ham, ...selectNewest([...evidentSpam, ...userSpam])]);
  for (const minScore of ACCEPTANCE_SCORES.later) await learn(classifier, await takeSpam(classifier, minScore));
  await takeSpam(classifier, Number.POSITIVE_INFINITY);
  return scores;
}
