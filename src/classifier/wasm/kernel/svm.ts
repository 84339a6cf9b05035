import { CELL_BYTES, getRowOffset } from "./term-table";

/** Adds `scale` times the vector of `terms` and `values` to one label's weights. */
export function addScaledVector(
  table: usize,
  labelCount: u32,
  terms: usize,
  length: u32,
  values: usize,
  label: u32,
  scale: f32,
): void {
  for (let i: u32 = 0; i < length; i++) {
    const cell = getRowOffset(table, labelCount, terms, i) + label * CELL_BYTES;
    store<f32>(cell, load<f32>(cell) + scale * load<f32>(values + i * 4));
  }
}
