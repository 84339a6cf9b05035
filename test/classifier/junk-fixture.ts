import { trainJunkClassifier } from "../../src/classifier/training/train.ts";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { createTrainingSet } from "../../src/evaluation/dataset.ts";
import { getScoreVerdict, getThresholds } from "../../src/policy/thresholds.ts";
import { createSampleExtract } from "../storage/sample-examples.ts";

export const assets = await loadNodeAssets();

export const createExamples = (label, count, first = 0) =>
  Array.from({ length: count }, (_, index) => ({ label, message: createSampleExtract(label, first + index) }));

export const [HAM, SPAM] = [createExamples("ham", 80), createExamples("spam", 40)];

export async function trainClassifier(examples = [...HAM, ...SPAM], options = {}) {
  return (await trainJunkClassifier(assets, createTrainingSet(examples), options)).classifier;
}

export const getVerdict = (classifier, message) =>
  getScoreVerdict(message, classifier.score(message), getThresholds("balanced", classifier.minSpamThreshold));
