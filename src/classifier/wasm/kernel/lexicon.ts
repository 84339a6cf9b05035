// Fixed dictionaries' weights, in one open-addressing hash table, so that one lookup finds a term in all of them.
// A cell is a key (u32: the term's row plus one, then the dictionary's number in a byte) and a weight (f32).
import { approximateLog } from "./term-table";
import { getTermRow } from "./tokenizers";

const WEIGHT: usize = 4;

/** A term's weight is `weight - rankDecay * log(rank)`. `cells` is a power of two, and the table is never full. */
export function insertLexiconTerms(
  table: usize,
  cells: u32,
  terms: usize,
  length: u32,
  dictionary: u32,
  weight: f32,
  rankDecay: f32,
): void {
  for (let i: u32 = 0; i < length; i++) {
    const key = ((getTermRow(terms, i) + 1) << 8) | dictionary;
    let index = getTermRow(terms, i) & (cells - 1);
    while (load<u32>(table + index * 8) && load<u32>(table + index * 8) !== key) index = (index + 1) & (cells - 1);
    store<u32>(table + index * 8, key);
    store<f32>(table + index * 8, weight - rankDecay * approximateLog(f32(i + 1)), WEIGHT);
  }
}

/** Adds the terms' weights to `sums`, an f32 for each dictionary, and returns how many there were. */
export function sumLexiconWeights(table: usize, cells: u32, terms: usize, length: u32, sums: usize): u32 {
  let matchCount: u32 = 0;
  for (let i: u32 = 0; i < length; i++) {
    const row = getTermRow(terms, i);
    for (let index = row & (cells - 1); load<u32>(table + index * 8); index = (index + 1) & (cells - 1)) {
      const key = load<u32>(table + index * 8);
      if (key >> 8 !== row + 1) continue;
      const sum = sums + (key & 0xff) * 4;
      store<f32>(sum, load<f32>(sum) + load<f32>(table + index * 8, WEIGHT));
      matchCount++;
    }
  }
  return matchCount;
}
