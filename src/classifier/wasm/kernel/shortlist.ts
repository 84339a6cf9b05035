import { CELL_BYTES, getRowOffset, prefetchRows } from "./term-table";
import { copyTermToRow } from "./tokenizers";

/** Copies the terms' cells of `labels` (u32) to `targetTable`, a row for each term, and writes its terms to `targetTerms`. */
export function gatherCells(
  table: usize,
  rowLength: u32,
  terms: usize,
  length: u32,
  labels: usize,
  labelCount: u32,
  targetTable: usize,
  targetTerms: usize,
): void {
  prefetchRows(table, rowLength, terms, length);
  for (let i: u32 = 0; i < length; i++) {
    const cells = getRowOffset(table, rowLength, terms, i);
    for (let column: u32 = 0; column < labelCount; column++) {
      const cell = load<u64>(cells + load<u32>(labels + column * 4) * CELL_BYTES);
      store<u64>(targetTable + (i * labelCount + column) * CELL_BYTES, cell);
    }
    store<u32>(targetTerms + i * 4, copyTermToRow(terms, i, i));
  }
}
