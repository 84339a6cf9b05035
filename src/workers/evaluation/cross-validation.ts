import { METHOD_NAMES, type MethodName } from "../../evaluation/baselines/registry.ts";
import type { LabeledMessage } from "../../evaluation/dataset.ts";
import { type EvaluationResult, evaluate } from "../../evaluation/evaluate.ts";
import { type ConfusionMatrix, computeConfusionMatrix } from "../../evaluation/metrics/confusion-matrix.ts";
import { createStratifiedFolds, type Fold } from "../../evaluation/metrics/folds.ts";
import {
  computeAreaAboveCurve,
  computeRocCurve,
  getFalseNegativeRate,
  type RocPoint,
} from "../../evaluation/metrics/roc.ts";
import type { Strictness } from "../../policy/thresholds.ts";
import { loadAddOnAssets } from "../assets.ts";
import { loadNewestExamples } from "./load-examples.ts";

const FOLD_COUNT = 10;
const MAX_EXAMPLE_COUNT = 1_500;
/** The examples are split into 20 parts. Each point of the learning curve trains on this many, and tests on the last 4. */
const LEARNING_CURVE_PART_COUNTS = [1, 2, 4, 8, 12, 16];

export interface CrossValidationParams {
  labelSetId: string;
  strictness: Strictness;
  /** Also tests the other methods, and measures the learning curve. */
  shouldCompareMethods: boolean;
}

export interface CrossValidationReport {
  examples: number;
  /** The ham that got the verdict "spam", the highest score first. */
  falsePositives: { fingerprint: string; subject: string; sender: string }[];
  counts: { ham: number; unsureHam: number; spam: number; junkedSpam: number };
  methods: { method: MethodName; errorRate: number; areaAboveCurve: number; falseNegativeRateAtOnePercent: number }[];
  /** The remaining fields describe the default method. */
  confusion: ConfusionMatrix;
  curve: RocPoint[];
  learningCurve: { examples: number; errorRate: number }[];
}

/** Returns null unless two labels have an example for each fold. */
export async function crossValidate(
  { labelSetId, strictness, shouldCompareMethods }: CrossValidationParams,
  onProgress: (done: number, total: number) => void,
): Promise<CrossValidationReport | null> {
  const [assets, examples] = await Promise.all([loadAddOnAssets(), loadNewestExamples(labelSetId, MAX_EXAMPLE_COUNT)]);
  const labelCounts = [...Map.groupBy(examples, ({ label }) => label).values()].map(({ length }) => length);
  if (labelCounts.filter((size) => size >= FOLD_COUNT).length < 2) return null;
  let done = 0;
  const methodNames = shouldCompareMethods ? METHOD_NAMES : METHOD_NAMES.slice(0, 1);
  const partCounts = shouldCompareMethods ? LEARNING_CURVE_PART_COUNTS : [];
  const reportFoldDone = () => onProgress(++done, methodNames.length * FOLD_COUNT + partCounts.length);

  const runs = [];
  for (const method of methodNames) {
    const results = await evaluate(assets, examples, {
      foldCount: FOLD_COUNT,
      method,
      strictness,
      usePretrainedModel: method === "fused",
      onFoldDone: reportFoldDone,
    });
    runs.push({ method, results, confusion: computeConfusionMatrix(results), curve: computeRocCurve(results) });
  }

  const parts = (createStratifiedFolds(examples, 20) as Fold<LabeledMessage>[]).map(({ test }) => test);
  const learningCurve = [];
  for (const count of partCounts) {
    const train = parts.slice(0, count).flat();
    const results = await evaluate(assets, parts.slice(16).flat(), {
      train,
      feedback: "none",
      onFoldDone: reportFoldDone,
    });
    learningCurve.push({ examples: train.length, errorRate: computeConfusionMatrix(results).errorRate });
  }

  const methods = runs.map(({ method, confusion, curve }) => ({
    method,
    errorRate: confusion.errorRate,
    areaAboveCurve: computeAreaAboveCurve(curve),
    falseNegativeRateAtOnePercent: getFalseNegativeRate(curve, 0.01),
  }));
  const [{ results, confusion, curve }] = runs as [(typeof runs)[number]];
  return {
    examples: examples.length,
    ...summarizeVerdicts(examples, results),
    methods,
    confusion,
    curve,
    learningCurve,
  };
}

function summarizeVerdicts(
  examples: readonly Required<LabeledMessage>[],
  results: readonly EvaluationResult[],
): Pick<CrossValidationReport, "falsePositives" | "counts"> {
  const scored = examples.map(({ message }, index) => ({ message, ...(results[index] as EvaluationResult) }));
  const select = (label: string, verdict?: string) =>
    scored.filter((result) => result.label === label && (verdict ?? result.verdict) === result.verdict);
  return {
    falsePositives: select("ham", "spam")
      .sort((a, b) => b.score - a.score)
      .map(({ message: { fingerprint, subject, from } }) => ({ fingerprint, subject, sender: from.address })),
    counts: {
      ham: select("ham").length,
      unsureHam: select("ham", "unsure").length,
      spam: select("spam").length,
      junkedSpam: select("spam", "spam").length,
    },
  };
}
