// The term-by-label table. A row has a cell for each label: a weight (f32), the sum of its squared gradients
// (the upper half of an f32), and how many of the label's examples had the term (u16).
import { getTermRow } from "./tokenizers";

export const CELL_BYTES: u32 = 8;
export const SQUARES: usize = 4;
const COUNT: usize = 6;

export function getRowOffset(table: usize, labelCount: u32, terms: usize, index: u32): usize {
  return table + getTermRow(terms, index) * labelCount * CELL_BYTES;
}

/** Never read. Storing it keeps the compiler from dropping the loads. */
export let prefetchSink: u32 = 0;

/** A branch-free loop overlaps the cache misses of many rows, which the scoring loops would take one at a time. */
export function prefetchRows(table: usize, labelCount: u32, terms: usize, length: u32): void {
  for (let i: u32 = 0; i < length; i++) prefetchSink ^= load<u32>(getRowOffset(table, labelCount, terms, i));
}

export function getCount(cells: usize, label: u32): f32 {
  return f32(load<u16>(cells + label * CELL_BYTES, COUNT));
}

export function countTerms(table: usize, labelCount: u32, terms: usize, length: u32, label: u32): void {
  for (let i: u32 = 0; i < length; i++) {
    const cell = getRowOffset(table, labelCount, terms, i) + label * CELL_BYTES;
    store<u16>(cell, min<u32>(0xffff, u32(load<u16>(cell, COUNT)) + 1), COUNT);
  }
}

/** The smoothed count that the term would have if all labels had as much text. `balanceFactors` has an f32 for each label. */
export function getSmoothedRate(cells: usize, label: u32, balanceFactors: usize, smoothing: f32): f32 {
  return getCount(cells, label) * load<f32>(balanceFactors + label * 4) + smoothing;
}

/** Returns how discriminative the term is: the log of its highest rate over its lowest. */
export function getLogRateRatio(cells: usize, labelCount: u32, balanceFactors: usize, smoothing: f32): f32 {
  let lowest: f32 = f32.MAX_VALUE;
  let highest: f32 = 0;
  for (let label: u32 = 0; label < labelCount; label++) {
    const rate = getSmoothedRate(cells, label, balanceFactors, smoothing);
    if (rate < lowest) lowest = rate;
    if (rate > highest) highest = rate;
  }
  return approximateLog(highest / lowest);
}

/** Within 0.006 of the natural logarithm, and exact at 1. */
export function approximateLog(x: f32): f32 {
  const bits = reinterpret<i32>(x);
  const fraction = f32(bits & 0x7fffff) / 0x800000;
  return (f32((bits >> 23) - 127) + fraction * (1.3466 - 0.3466 * fraction)) * Mathf.LN2;
}
