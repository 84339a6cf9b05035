import { isJunkLabel } from "../evaluation/dataset.ts";
import type { EvaluationResult } from "../evaluation/evaluate.ts";
import { computeConfusionMatrix } from "../evaluation/metrics/confusion-matrix.ts";
import { computeFiledRatio, computeTopThreeAccuracy } from "../evaluation/metrics/filing.ts";
import { computeAreaAboveCurve, computeRocCurve, getFalseNegativeRate } from "../evaluation/metrics/roc.ts";

const JUNK_VERDICTS = ["ham", "unsure", "spam"];

/** Formats the output of the `evaluate` command. */
export function formatReport(results: readonly EvaluationResult[]): string {
  const { labels, verdicts, counts, precision, recall, errorRate: error } = computeConfusionMatrix(results);
  const isJunk = labels.every(isJunkLabel);
  const columns = isJunk ? JUNK_VERDICTS : verdicts;
  const matrix = formatTable([
    ["label \\ verdict", ...columns, "precision", "recall"],
    ...labels.map((label, row) => [
      label,
      ...columns.map((verdict) => String(counts[row]?.[verdicts.indexOf(verdict)] ?? 0)),
      formatPercent(precision[row]),
      formatPercent(recall[row]),
    ]),
  ]);
  const metricRows = isJunk ? formatJunkMetrics(results) : formatCategoryMetrics(results, error);
  return `${matrix}\n\n${formatTable([["messages", String(results.length)], ...metricRows])}`;
}

function formatCategoryMetrics(results: readonly EvaluationResult[], errorRate: number): string[][] {
  return [
    ["error", formatPercent(errorRate)],
    ["accuracy", formatPercent(1 - errorRate)],
    ["top-three accuracy", formatPercent(computeTopThreeAccuracy(results))],
    ["filed at 95% precision", formatPercent(computeFiledRatio(results))],
  ];
}

function formatJunkMetrics(results: readonly EvaluationResult[]): string[][] {
  const curve = computeRocCurve(results);
  if (curve.length === 0) return [["(1-ROCA)%", "needs both spam and ham"]];
  return [
    ["(1-ROCA)%", computeAreaAboveCurve(curve).toFixed(4)],
    ["spam missed at 0.1% of ham lost", formatPercent(getFalseNegativeRate(curve, 0.001))],
    ["spam missed at 1% of ham lost", formatPercent(getFalseNegativeRate(curve, 0.01))],
  ];
}

function formatPercent(ratio: number | undefined): string {
  return ratio === undefined ? "-" : `${(100 * ratio).toFixed(2)}%`;
}

/** Aligns the first column to the left, and the others to the right. */
function formatTable(rows: readonly string[][]): string {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  const padCell = (cell: string, column: number) => cell[column ? "padStart" : "padEnd"](widths[column] ?? 0);
  return rows.map((row) => row.map(padCell).join("  ")).join("\n");
}
