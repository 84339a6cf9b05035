import { expect, it } from "vitest";
import { trainJunkClassifier } from "../../src/classifier/training/train.ts";
import { createTrainingSet } from "../../src/evaluation/dataset.ts";
import { getThresholds } from "../../src/policy/thresholds.ts";
import { assets, createExamples, getVerdict, HAM, SPAM, trainClassifier } from "./junk-fixture.ts";

const [{ message: newSpam }] = createExamples("spam", 1, 900);
const SPAM_LABELED_HAM = createExamples("spam", 8, 300).map(({ message }) => ({ label: "ham", message }));

it("gives the same model whichever label comes first", async () => {
  const [hamFirst, spamFirst] = [await trainClassifier([...HAM, ...SPAM]), await trainClassifier([...SPAM, ...HAM])];
  expect(hamFirst.score(newSpam)).toBe(spamFirst.score(newSpam));
});

it("reports mislabelled examples from folders, and trains without them", async () => {
  const trainingSet = createTrainingSet([...HAM, ...SPAM, ...SPAM_LABELED_HAM]);
  const { classifier, noiseCandidates } = await trainJunkClassifier(assets, trainingSet);
  expect(noiseCandidates.map(({ fingerprint }) => fingerprint)).toEqual(
    expect.arrayContaining(SPAM_LABELED_HAM.map(({ message }) => message.fingerprint)),
  );
  expect(getVerdict(classifier, newSpam)).toBe("spam");
});

it("raises the threshold above ham that the user labelled and that would have been junked, except one outlier", async () => {
  const trainingSet = createTrainingSet([...HAM, ...SPAM, ...SPAM_LABELED_HAM]);
  const examples = trainingSet.examples.map((example) => ({ ...example, isUserLabel: true }));
  const { classifier, validationScores } = await trainJunkClassifier(assets, { ...trainingSet, examples });
  const { spam } = getThresholds("balanced", classifier.minSpamThreshold);
  expect(spam).toBeGreaterThan(getThresholds("balanced", 0).spam);
  const hamScores = validationScores.filter(({ label }) => label === "ham").map(({ score }) => score);
  const [outlierScore, secondScore] = hamScores.sort((a, b) => b - a);
  expect(spam).toBeGreaterThan(secondScore);
  expect(spam).toBeLessThan(outlierScore);
});

it.each([300, 301, 302, 303, 304, 305])(
  "still junks spam after the user has labelled spam %i as ham",
  async (number) => {
    const [{ message }] = createExamples("spam", 1, number);
    const trainingSet = createTrainingSet([...HAM.slice(number - 300), { label: "ham", message }, ...SPAM]);
    const examples = trainingSet.examples.map((example) => ({ ...example, isUserLabel: true }));
    const { classifier } = await trainJunkClassifier(assets, { ...trainingSet, examples });
    const verdicts = createExamples("spam", 20, 900).map((example) => getVerdict(classifier, example.message));
    expect(verdicts.filter((verdict) => verdict === "spam").length).toBeGreaterThanOrEqual(10);
  },
);
