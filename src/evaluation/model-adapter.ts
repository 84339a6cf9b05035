// One interface over JunkClassifier and CategoryClassifier, so that each command is written once.

import type { ModelAssets } from "../classifier/assets.ts";
import { CategoryClassifier } from "../classifier/category-classifier.ts";
import { CATEGORY_CONFIG } from "../classifier/category-config.ts";
import { JunkClassifier, type JunkClassifierOptions } from "../classifier/junk-classifier.ts";
import { JUNK_CONFIG } from "../classifier/junk-config.ts";
import { type PredictionSummary, summarizePrediction } from "../classifier/training/filing-quality.ts";
import { trainCategoryClassifier, trainJunkClassifier } from "../classifier/training/train.ts";
import type { JunkLabel } from "../classifier/types.ts";
import type { MessageExtract } from "../mail/extract.ts";
import { DEFAULT_STRICTNESS, getScoreVerdict, getThresholds, type Strictness } from "../policy/thresholds.ts";
import { findWarnings, raiseVerdict } from "../policy/warnings/find-warnings.ts";
import type { Warning } from "../policy/warnings/warning.ts";
import { type MethodName, selectMethod } from "./baselines/registry.ts";
import { createCategoryTrainingSet, createTrainingSet, isJunkLabel, type LabeledMessage } from "./dataset.ts";

export interface ModelOptions extends JunkClassifierOptions {
  method?: MethodName;
  strictness?: Strictness;
  /** Called during training. Each pass over the examples counts from the start. */
  onProgress?(done: number, total: number): void;
}

export interface ModelAdapter {
  isCategoryModel: boolean;
  classify(
    message: MessageExtract,
  ): { verdict: string; score: number; warnings?: Warning[] } & Partial<PredictionSummary>;
  learn(message: MessageExtract, label: string): void;
  serialize(): Uint8Array;
}

/** `labels` must include every label that the model will be trained on, in `examples` or later. */
export async function trainModel(
  assets: ModelAssets,
  examples: readonly LabeledMessage[],
  labels: readonly string[],
  { method, config, usePretrainedModel, strictness, onProgress }: ModelOptions = {},
): Promise<ModelAdapter> {
  if (!labels.every(isJunkLabel)) {
    const categoryOptions = { config: selectMethod(config ?? CATEGORY_CONFIG, method) };
    return adaptCategoryClassifier(
      await trainCategoryClassifier(
        assets,
        { ...createCategoryTrainingSet(examples, labels), onProgress },
        categoryOptions,
      ),
    );
  }
  const options = { config: selectMethod(config ?? JUNK_CONFIG, method), usePretrainedModel };
  if (examples.length === 0) return adaptJunkClassifier(new JunkClassifier(assets, options), strictness);
  return adaptJunkClassifier(
    (await trainJunkClassifier(assets, { ...createTrainingSet<JunkLabel>(examples), onProgress }, options)).classifier,
    strictness,
  );
}

/** Throws if `snapshot` is corrupt or has another MODEL_FORMAT. */
export function restoreModel(assets: ModelAssets, snapshot: Uint8Array, isCategoryModel: boolean): ModelAdapter {
  return isCategoryModel
    ? adaptCategoryClassifier(CategoryClassifier.restore(assets, snapshot))
    : adaptJunkClassifier(JunkClassifier.restore(assets, snapshot));
}

function adaptJunkClassifier(classifier: JunkClassifier, strictness = DEFAULT_STRICTNESS): ModelAdapter {
  return {
    isCategoryModel: false,
    classify(message) {
      const score = classifier.score(message);
      const verdict = getScoreVerdict(message, score, getThresholds(strictness, classifier.minSpamThreshold));
      const warnings = classifier.hasLogOddsScores ? findWarnings(message, { model: classifier }) : [];
      return { verdict: raiseVerdict(verdict, warnings), score, warnings };
    },
    learn: (message, label) => classifier.learn(message, label as JunkLabel),
    serialize: () => classifier.serialize(),
  };
}

function adaptCategoryClassifier(classifier: CategoryClassifier): ModelAdapter {
  return {
    isCategoryModel: true,
    classify(message) {
      const prediction = classifier.predict(message);
      const [best] = prediction.ranking;
      return { verdict: best?.label ?? "none", score: best?.score ?? 0, ...summarizePrediction(prediction) };
    },
    learn: (message, label) => classifier.learn(message, label),
    serialize: () => classifier.serialize(),
  };
}
