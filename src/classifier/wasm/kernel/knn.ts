// A slot holds one vector: its length (u32), then space for `termsPerSlot` terms and as many values (f32).
import { getTermRow } from "./tokenizers";

/** Writes the cosine of the query with each of `count` slots. `byRow` is an f32 for each row, all zero. */
export function computeCosines(
  query: usize,
  slots: usize,
  count: u32,
  termsPerSlot: u32,
  byRow: usize,
  cosines: usize,
): void {
  const values = 4 + termsPerSlot * 4;
  for (let i: u32 = 0; i < load<u32>(query); i++) {
    store<f32>(byRow + getTermRow(query + 4, i) * 4, load<f32>(query + values + i * 4));
  }
  for (let index: u32 = 0; index < count; index++) {
    const slot = slots + index * (4 + termsPerSlot * 8);
    let cosine: f32 = 0;
    for (let i: u32 = 0; i < load<u32>(slot); i++) {
      cosine += load<f32>(byRow + getTermRow(slot + 4, i) * 4) * load<f32>(slot + values + i * 4);
    }
    store<f32>(cosines + index * 4, cosine);
  }
  for (let i: u32 = 0; i < load<u32>(query); i++) store<f32>(byRow + getTermRow(query + 4, i) * 4, 0);
}
