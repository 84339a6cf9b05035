import type { ModelAssets } from "../classifier/assets.ts";
import type { PrequentialResult } from "../classifier/training/filing-quality.ts";
import { getLabels, type LabeledMessage } from "./dataset.ts";
import { createStratifiedFolds } from "./metrics/folds.ts";
import { type ModelAdapter, type ModelOptions, trainModel } from "./model-adapter.ts";

export const FEEDBACK_MODES = ["all", "mistakes", "none"] as const;
export type FeedbackMode = (typeof FEEDBACK_MODES)[number];

export interface EvaluationOptions extends ModelOptions {
  /** Trained on before any example is scored. */
  train?: readonly LabeledMessage[];
  /** Which examples are learned after they are scored. The default is "all", or "none" with `foldCount`. */
  feedback?: FeedbackMode;
  foldCount?: number;
  onFoldDone?(): void;
  onScored?(scoredCount: number): void;
}

export interface EvaluationResult extends PrequentialResult {
  score: number;
  verdict: string;
}

/** Scores each example before it may be learned. The results are in the examples' order. */
export async function evaluate(
  assets: ModelAssets,
  examples: readonly LabeledMessage[],
  {
    train = [],
    foldCount,
    onFoldDone,
    onScored,
    feedback = foldCount ? "none" : "all",
    ...options
  }: EvaluationOptions = {},
): Promise<EvaluationResult[]> {
  const labels = getLabels([...train, ...examples]);
  const indexedExamples = examples.map((example, index) => ({ ...example, index }));
  const results = new Array<EvaluationResult>(examples.length);
  let scoredCount = 0;
  for (const fold of foldCount
    ? createStratifiedFolds(indexedExamples, foldCount)
    : [{ train: [], test: indexedExamples }]) {
    const model = await trainModel(assets, [...train, ...fold.train], labels, options);
    // The add-on does not act on a message that it cannot parse.
    const unscored: ReturnType<ModelAdapter["classify"]> = {
      verdict: model.isCategoryModel ? "none" : "ham",
      score: 0,
    };
    for (const { label, message, index } of fold.test) {
      const { verdict, score, topLabels = [], confidence = 0 } = message ? model.classify(message) : unscored;
      results[index] = { label, score, verdict, topLabels, confidence };
      onScored?.(++scoredCount);
      if (message && (feedback === "all" || (feedback === "mistakes" && verdict !== label)))
        model.learn(message, label);
    }
    onFoldDone?.();
  }
  return results;
}
