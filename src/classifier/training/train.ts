import { getRegistrableDomain } from "../../mail/domains.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { ModelAssets } from "../assets.ts";
import { CategoryClassifier, type CategoryClassifierOptions, NO_CATEGORY } from "../category-classifier.ts";
import { hasLogOddsScores } from "../config.ts";
import { JunkClassifier, type JunkClassifierOptions } from "../junk-classifier.ts";
import type { JunkLabel, ValidationScore } from "../types.ts";
import { getValidationHam } from "../validation-set.ts";
import { type ExampleRef, iterateExamples, sortByTime, type TrainingSet } from "./example-order.ts";
import { computeFilingQuality, type PrequentialResult, summarizePrediction } from "./filing-quality.ts";
import { findNoiseCandidates, findSoleHamOutlier, selectMislabeled } from "./label-noise.ts";
import { calibrateThreshold } from "./threshold-calibration.ts";

/** Only this last part of a pass is used for validation: a model that has seen little says little about the final one. */
const VALIDATION_RATIO = 0.5;
/** A pass is repeated if it learned mislabelled examples at more than this rate. */
const MAX_NOISE_RATE_BY_PASS = [0.008, 0.002, 0.002];
const TOLERATED_NOISE_COUNT = 2;
/** The category threshold rejects `rate` of the validation examples, so that mail unlike all of them gets no category. */
const REJECTION = { validationRatio: 0.4, rate: 0.1, minThreshold: 1, maxThreshold: 5 };

export interface JunkTrainingResult {
  classifier: JunkClassifier;
  /** The examples of the last part of the training order, each scored before it was learned. */
  validationScores: ValidationScore[];
  /** The examples that look mislabelled, the most likely first. */
  noiseCandidates: ValidationScore[];
}

interface ScoredExample {
  validationScore: ValidationScore;
  isUserLabel: boolean;
  /** No ham of its sender's domain had been learned when it was scored. */
  isFirstContact: boolean;
}

/** Scores each example, and then learns it unless its fingerprint is in `excluded`. */
async function runPass<Example extends ExampleRef<JunkLabel>>(
  classifier: JunkClassifier,
  trainingSet: TrainingSet<Example>,
  excluded: ReadonlySet<string>,
): Promise<ScoredExample[]> {
  const scored: ScoredExample[] = [];
  const hamDomains = new Set<string>();
  await iterateExamples(trainingSet, (message, { label, isUserLabel = false }) => {
    const { fingerprint, from } = message;
    const domain = getRegistrableDomain(from.address);
    scored.push({
      validationScore: { fingerprint, label, score: classifier.score(message) },
      isUserLabel,
      isFirstContact: !hamDomains.has(domain),
    });
    if (excluded.has(fingerprint)) return;
    classifier.learn(message, label);
    if (label === "ham" && domain) hamDomains.add(domain);
  });
  classifier.finishTraining();
  return scored;
}

const getScores = (examples: readonly ScoredExample[]): ValidationScore[] =>
  examples.map(({ validationScore }) => validationScore);

/** Labels from folders are noisy. When many contradict the rest, trains again without them. User labels always count. */
export async function trainJunkClassifier<Example extends ExampleRef<JunkLabel>>(
  assets: ModelAssets,
  trainingSet: TrainingSet<Example>,
  options?: JunkClassifierOptions,
): Promise<JunkTrainingResult> {
  if (options?.config && !hasLogOddsScores(options.config)) {
    const classifier = new JunkClassifier(assets, options);
    await iterateExamples(trainingSet, (message, { label }) => classifier.learn(message, label));
    return { classifier, validationScores: [], noiseCandidates: [] };
  }
  let excluded = new Set<string>();
  for (let pass = 0; ; pass++) {
    const classifier = new JunkClassifier(assets, options);
    const scored = await runPass(classifier, trainingSet, excluded);
    const lastPart = scored.slice(Math.floor(scored.length * (1 - VALIDATION_RATIO)));
    const noiseCandidates = findNoiseCandidates(getScores(scored.filter(({ isUserLabel }) => !isUserLabel)));
    const mislabeled = new Set(
      selectMislabeled(noiseCandidates, getScores(lastPart)).map(({ fingerprint }) => fingerprint),
    );
    const learnedNoiseCount = [...mislabeled].filter((fingerprint) => !excluded.has(fingerprint)).length;
    if (learnedNoiseCount > Math.max(TOLERATED_NOISE_COUNT, (MAX_NOISE_RATE_BY_PASS[pass] ?? 1) * scored.length)) {
      excluded = mislabeled;
      continue;
    }
    const validation = lastPart.filter(({ validationScore }) => !mislabeled.has(validationScore.fingerprint));
    const userLabeled = getScores(validation.filter(({ isUserLabel }) => isUserLabel));
    const outlier = findSoleHamOutlier(getScores(validation), userLabeled);
    const getHamScores = (examples: readonly ScoredExample[]) =>
      getScores(examples).flatMap((entry) => (entry.label === "ham" && entry !== outlier ? entry.score : []));
    const unknownSenderScores = [
      ...getHamScores(validation.filter(({ isFirstContact }) => isFirstContact)),
      ...(classifier.usePretrainedModel ? getValidationHam(assets).map((message) => classifier.score(message)) : []),
    ];
    const noiseRate = mislabeled.size / Math.max(1, scored.length);
    classifier.calibratedThreshold = calibrateThreshold(
      [unknownSenderScores, getHamScores(validation)],
      classifier.exampleCounts,
      noiseRate,
    );
    return { classifier, validationScores: getScores(validation), noiseCandidates };
  }
}

export async function trainCategoryClassifier<Example extends ExampleRef>(
  assets: ModelAssets,
  trainingSet: TrainingSet<Example>,
  options?: CategoryClassifierOptions,
): Promise<CategoryClassifier> {
  const { examples } = trainingSet;
  const classifier = new CategoryClassifier(assets, [...new Set(examples.map(({ label }) => label))].sort(), options);
  const results: (PrequentialResult & { textScore: number })[] = [];
  const predictAndLearn = (message: MessageExtract, { label }: Example) => {
    const prediction = classifier.predict(message);
    results.push({ label, textScore: prediction.textScore, ...summarizePrediction(prediction) });
    classifier.learn(message, label);
  };
  await iterateExamples(trainingSet, predictAndLearn, sortByTime);
  const scores = results
    .slice(Math.floor((1 - REJECTION.validationRatio) * examples.length))
    .flatMap(({ label, textScore }) => (label === NO_CATEGORY ? [] : textScore));
  const quantile = scores.sort((a, b) => a - b)[Math.floor(REJECTION.rate * scores.length)] ?? 0;
  classifier.rejectionThreshold = Math.min(REJECTION.maxThreshold, Math.max(REJECTION.minThreshold, quantile));
  // A rejected message is never moved, whatever its confidence.
  classifier.filingQuality = computeFilingQuality(
    results.map((result) =>
      result.textScore >= classifier.rejectionThreshold ? result : { ...result, confidence: 0 },
    ),
  );
  return classifier;
}
