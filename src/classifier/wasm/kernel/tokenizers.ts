// Turns UTF-8 text into a list of distinct terms. A term is a u32: its row in a table, then its weight in 128ths.
const WEIGHT_BITS: u32 = 10;
const WEIGHT_UNIT: f32 = 128;
const MAX_WEIGHT: u32 = (1 << WEIGHT_BITS) - 1;
const PRIME: u32 = 16777619;

let termsOffset: usize = 0;
let termCapacity: u32 = 0;
let rows: u32 = 0;
let seenBitsOffset: usize = 0;
let frequencyLimit: u32 = 1;
let count: u32 = 0;
let fieldStartIndex: u32 = 0;

export function getTermRow(terms: usize, index: u32): u32 {
  return load<u32>(terms + index * 4) >> WEIGHT_BITS;
}

export function getTermWeight(terms: usize, index: u32): f32 {
  return f32(load<u32>(terms + index * 4) & MAX_WEIGHT) / WEIGHT_UNIT;
}

/** Returns the term at `index` with its weight and another row. */
export function copyTermToRow(terms: usize, index: u32, row: u32): u32 {
  return (row << WEIGHT_BITS) | (load<u32>(terms + index * 4) & MAX_WEIGHT);
}

/** `seenBits` needs a bit for each row. A term's first `maxTermFrequency` occurrences are each a term of their own. */
export function beginTerms(
  terms: usize,
  maxTermCount: u32,
  tableRowCount: u32,
  seenBits: usize,
  maxTermFrequency: u32,
): void {
  frequencyLimit = maxTermFrequency;
  termsOffset = terms;
  termCapacity = maxTermCount;
  rows = tableRowCount;
  seenBitsOffset = seenBits;
  count = 0;
  fieldStartIndex = 0;
  memory.fill(seenBitsOffset, 0, (rows + 7) >> 3);
}

/** Sets the length-normalised weight of the terms added since the last call. Returns the total term count. */
export function endField(weight: f32, lengthNormExponent: f32): u32 {
  const termWeight = weight * Mathf.pow(f32(count - fieldStartIndex) / 100 + 0.1, -lengthNormExponent);
  const bits = min(MAX_WEIGHT, u32(termWeight * WEIGHT_UNIT + 0.5));
  for (; fieldStartIndex < count; fieldStartIndex++)
    store<u32>(termsOffset + fieldStartIndex * 4, load<u32>(termsOffset + fieldStartIndex * 4) | bits);
  return count;
}

function hashToRow(hash: u32, tableRowCount: u32): u32 {
  let mixed = (hash ^ (hash >> 15)) * 0x2c1b3c6d;
  mixed = (mixed ^ (mixed >> 12)) * 0x297a2d39;
  return u32((u64(mixed ^ (mixed >> 15)) * u64(tableRowCount)) >> 32);
}

function addTerm(hash: u32): void {
  for (let occurrence: u32 = 0; occurrence < frequencyLimit && count < termCapacity; occurrence++) {
    const row = hashToRow(hash + occurrence * 0x9e3779b1, rows);
    const bits: u32 = load<u8>(seenBitsOffset + (row >> 3));
    const bit: u32 = 1 << (row & 7);
    if (bits & bit) continue;
    store<u8>(seenBitsOffset + (row >> 3), bits | bit);
    store<u32>(termsOffset + count++ * 4, row << WEIGHT_BITS);
    return;
  }
}

function hashBytes(start: usize, end: usize, seed: u32): u32 {
  let hash = seed * 7919 + 1;
  for (let offset = start; offset < end; offset++) hash = (hash ^ load<u8>(offset)) * PRIME;
  return hash;
}

function hashPair(first: u32, second: u32): u32 {
  return first * 31337 + second + 5;
}

function getCharacterSize(offset: usize): u32 {
  const lead = load<u8>(offset);
  return lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/** Digits, and letters of the scripts below U+2000 that put spaces between words: not Thai, Lao, Burmese or Khmer. */
function isWordCharacter(offset: usize): bool {
  const lead: u32 = load<u8>(offset);
  if (lead < 0x80) return (lead | 0x20) - 0x61 < 26 || lead - 0x30 < 10;
  if (lead < 0xe0) return lead > 0xc2;
  const second: u32 = load<u8>(offset, 1);
  if (lead === 0xe0) return second < 0xb8;
  return lead === 0xe1 && second > 0x82 && second - 0x9e > 1;
}

/** Any other character is a word by itself, so that pairs of Chinese characters replace segmentation. */
export function addWords(text: usize, length: u32, seed: u32, singles: bool, pairs: bool, punctuation: bool): void {
  const end = text + length;
  let previous: u32 = 0;
  for (let offset = text; offset < end; ) {
    const start = offset;
    while (offset < end && isWordCharacter(offset)) offset += getCharacterSize(offset);
    if (offset === start) {
      offset += getCharacterSize(offset);
      if (load<u8>(start) <= (punctuation ? 0x20 : 0x7f)) continue;
    }
    const word = hashBytes(start, min(offset, end), seed);
    if (singles) addTerm(word);
    if (pairs) addTerm(hashPair(previous, word));
    previous = word;
  }
}

/** Adds each whitespace-delimited token or, with `asPairs`, each two tokens as the pair that `addWords` makes of them. */
export function addTokens(text: usize, length: u32, seed: u32, asPairs: bool): void {
  const end = text + length;
  let previous: u32 = 0;
  let tokenCount: u32 = 0;
  for (let offset = text; offset < end; offset++) {
    const start = offset;
    while (offset < end && load<u8>(offset) > 0x20) offset++;
    if (offset === start) continue;
    const token = hashBytes(start, offset, seed);
    if (!asPairs) addTerm(token);
    else if (++tokenCount % 2 === 0) addTerm(hashPair(previous, token));
    previous = token;
  }
}

export function getTokenRow(token: usize, length: u32, seed: u32, tableRowCount: u32): u32 {
  return hashToRow(hashBytes(token, token + length, seed), tableRowCount);
}

/** Adds each n-gram of `size` characters. */
export function addNgrams(text: usize, length: u32, seed: u32, size: u32): void {
  const end = text + length;
  let start = text;
  let characters: u32 = 0;
  for (let offset = text; offset < end; ) {
    offset = min(end, offset + getCharacterSize(offset));
    if (++characters < size) continue;
    addTerm(hashBytes(start, offset, seed));
    start += getCharacterSize(start);
  }
}

/** Adds each n-gram of `size` symbols, where a run of upper case, lower case or digits is one symbol: "Aa 0.0!". */
export function addShapes(text: usize, length: u32, seed: u32, size: u32): void {
  let recent: u64 = 0;
  let symbolCount: u32 = 0;
  for (let offset = text; offset < text + length; offset++) {
    const byte: u32 = load<u8>(offset);
    const kind: u32 = byte - 0x41 < 26 ? 0x41 : byte - 0x61 < 26 ? 0x61 : byte - 0x30 < 10 ? 0x30 : 0;
    if (kind && kind === u32(recent & 0xff)) continue;
    recent = (recent << 8) | (kind ? kind : byte);
    if (++symbolCount >= size)
      addTerm(u32((((recent << (64 - 8 * size)) >> 8) * 0x9e3779b97f4a7c15) >> 32) ^ u32(recent) ^ seed);
  }
}
