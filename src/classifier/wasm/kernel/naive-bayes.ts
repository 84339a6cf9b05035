import { approximateLog, getLogRateRatio, getRowOffset, getSmoothedRate, prefetchRows } from "./term-table";
import { getTermWeight } from "./tokenizers";

/** Writes each label's weighted sum of log rates to `sums`, and returns the sum of the weights. */
export function scoreNaiveBayes(
  table: usize,
  labelCount: u32,
  terms: usize,
  length: u32,
  balanceFactors: usize,
  smoothing: f32,
  sums: usize,
): f32 {
  memory.fill(sums, 0, labelCount * 4);
  let total: f32 = 0;
  prefetchRows(table, labelCount, terms, length);
  for (let i: u32 = 0; i < length; i++) {
    const cells = getRowOffset(table, labelCount, terms, i);
    const weight = getTermWeight(terms, i) * getLogRateRatio(cells, labelCount, balanceFactors, smoothing);
    if (weight === 0) continue;
    total += weight;
    for (let label: u32 = 0; label < labelCount; label++) {
      const sum = sums + label * 4;
      store<f32>(
        sum,
        load<f32>(sum) + weight * approximateLog(getSmoothedRate(cells, label, balanceFactors, smoothing)),
      );
    }
  }
  return total;
}
