import {
  approximateLog,
  CELL_BYTES,
  getCount,
  getLogRateRatio,
  getRowOffset,
  prefetchRows,
  SQUARES,
} from "./term-table";
import { getTermWeight } from "./tokenizers";

/** Writes the message's vector, of length 1, to `values`. `maxIdf` is the IDF of a term that was never seen. */
export function writeFeatureVector(
  table: usize,
  labelCount: u32,
  terms: usize,
  length: u32,
  balanceFactors: usize,
  smoothing: f32,
  maxIdf: f32,
  rateRatioGain: f32,
  values: usize,
): void {
  let squares: f32 = 1e-9;
  prefetchRows(table, labelCount, terms, length);
  for (let i: u32 = 0; i < length; i++) {
    const cells = getRowOffset(table, labelCount, terms, i);
    let examples: f32 = 1;
    for (let label: u32 = 0; label < labelCount; label++) examples += getCount(cells, label);
    const logRateRatio = getLogRateRatio(cells, labelCount, balanceFactors, smoothing);
    const value = getTermWeight(terms, i) * (maxIdf - approximateLog(examples)) * (1 + rateRatioGain * logRateRatio);
    store<f32>(values + i * 4, value);
    squares += value * value;
  }
  const inverseNorm: f32 = 1 / sqrt(squares);
  for (let offset = values; offset < values + length * 4; offset += 4)
    store<f32>(offset, load<f32>(offset) * inverseNorm);
}

export function computeDotProduct(
  table: usize,
  labelCount: u32,
  terms: usize,
  length: u32,
  values: usize,
  label: u32,
): f32 {
  let sum: f32 = 0;
  for (let i: u32 = 0; i < length; i++) {
    sum += load<f32>(getRowOffset(table, labelCount, terms, i) + label * CELL_BYTES) * load<f32>(values + i * 4);
  }
  return sum;
}

/** One AdaGrad step on one label's weights. */
export function applyAdagradStep(
  table: usize,
  labelCount: u32,
  terms: usize,
  length: u32,
  values: usize,
  label: u32,
  error: f32,
  rate: f32,
  adagradEpsilon: f32,
): void {
  for (let i: u32 = 0; i < length; i++) {
    const cell = getRowOffset(table, labelCount, terms, i) + label * CELL_BYTES;
    const gradient = error * load<f32>(values + i * 4);
    const squares = reinterpret<f32>(u32(load<u16>(cell, SQUARES)) << 16) + gradient * gradient;
    store<u16>(cell, (reinterpret<u32>(squares) + 0x8000) >> 16, SQUARES);
    store<f32>(cell, load<f32>(cell) + (rate * gradient) / sqrt(squares + adagradEpsilon));
  }
}
