/** A message's true label and the predicted one. */
export interface LabeledPrediction {
  label: string;
  verdict: string;
}

export interface ConfusionMatrix {
  /** The rows: the true labels, sorted. */
  labels: string[];
  /** The columns: `labels`, then any verdict that is not a label, such as "unsure". */
  verdicts: string[];
  /** `counts[row][column]` */
  counts: number[][];
  /** Indexed by row; undefined for a label that was never predicted. */
  precision: (number | undefined)[];
  recall: number[];
  /** The fraction of messages whose verdict differs from their label. */
  errorRate: number;
}

export function computeConfusionMatrix(predictions: readonly LabeledPrediction[]): ConfusionMatrix {
  const labels = [...new Set(predictions.map(({ label }) => label))].sort();
  const verdicts = [...new Set([...labels, ...predictions.map(({ verdict }) => verdict).sort()])];
  const rows = labels.map((label) => predictions.filter((prediction) => prediction.label === label));
  const countVerdict = (subset: readonly LabeledPrediction[], verdict: string) =>
    subset.filter((prediction) => prediction.verdict === verdict).length;
  const correctCounts = labels.map((label, row) => countVerdict(rows[row] ?? [], label));
  return {
    labels,
    verdicts,
    counts: rows.map((row) => verdicts.map((verdict) => countVerdict(row, verdict))),
    precision: labels.map((label, row) => {
      const predictedCount = countVerdict(predictions, label);
      return predictedCount ? (correctCounts[row] ?? 0) / predictedCount : undefined;
    }),
    recall: rows.map((labelPredictions, row) => (correctCounts[row] ?? 0) / labelPredictions.length),
    errorRate: predictions.filter(({ label, verdict }) => label !== verdict).length / (predictions.length || 1),
  };
}
