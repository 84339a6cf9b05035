// An inverted index of the latest examples' TF-IDF vectors.
//   index:   the number of postings ever added (u32), padding, a head for each row, and a circular buffer of postings
//   head:    the row's newest posting number (u32, counted from 1), and its document frequency (u32)
//   posting: the row's previous posting number (u32), then a u32 of the example's number and, below it, its value
import { getTermRow, getTermWeight } from "./tokenizers";

const HEADS: usize = 8;
const ENTRY_BYTES: u32 = 8;
const DOCUMENT_FREQUENCY: usize = 4;
const PAYLOAD: usize = 4;
const VALUE_BITS: u32 = 10;
const MAX_VALUE: u32 = (1 << VALUE_BITS) - 1;

export function getInvertedIndexSize(rowCount: u32, postingCapacity: u32): usize {
  return HEADS + (rowCount + postingCapacity) * ENTRY_BYTES;
}

function getHeadOffset(index: usize, terms: usize, termIndex: u32): usize {
  return index + HEADS + getTermRow(terms, termIndex) * ENTRY_BYTES;
}

/** `postingCapacity` is a power of two. */
function getPostingOffset(index: usize, rowCount: u32, postingCapacity: u32, posting: u32): usize {
  return index + HEADS + (rowCount + (posting & (postingCapacity - 1))) * ENTRY_BYTES;
}

/** Writes the terms' TF-IDF vector, of length 1, to `values`. */
export function writeIndexVector(index: usize, terms: usize, length: u32, exampleCount: u32, values: usize): void {
  let squares: f32 = 1e-9;
  for (let i: u32 = 0; i < length; i++) {
    const frequency = load<u32>(getHeadOffset(index, terms, i), DOCUMENT_FREQUENCY);
    const value = getTermWeight(terms, i) * Mathf.log(f32(exampleCount + 2) / f32(frequency + 1));
    store<f32>(values + i * 4, value);
    squares += value * value;
  }
  for (let i: u32 = 0; i < length; i++) store<f32>(values + i * 4, load<f32>(values + i * 4) / sqrt(squares));
}

export function addPostings(
  index: usize,
  rowCount: u32,
  postingCapacity: u32,
  terms: usize,
  length: u32,
  values: usize,
  example: u32,
): void {
  for (let i: u32 = 0; i < length; i++) {
    const head = getHeadOffset(index, terms, i);
    const posting = load<u32>(index) + 1;
    const offset = getPostingOffset(index, rowCount, postingCapacity, posting);
    store<u32>(offset, load<u32>(head));
    store<u32>(offset, (example << VALUE_BITS) | u32(load<f32>(values + i * 4) * f32(MAX_VALUE) + 0.5), PAYLOAD);
    store<u32>(head, posting);
    store<u32>(head, load<u32>(head, DOCUMENT_FREQUENCY) + 1, DOCUMENT_FREQUENCY);
    store<u32>(index, posting);
  }
}

/**
 * Writes the query's cosine with each of the latest `windowLength` examples to `cosines` (f32), the newest first.
 * Each term is followed through its newest `maxPostingCount` postings only.
 */
export function searchIndex(
  index: usize,
  rowCount: u32,
  postingCapacity: u32,
  terms: usize,
  length: u32,
  values: usize,
  exampleCount: u32,
  windowLength: u32,
  maxPostingCount: u32,
  cosines: usize,
): void {
  memory.fill(cosines, 0, windowLength * 4);
  const postingCount = load<u32>(index);
  const minPosting = postingCount - min(postingCount, postingCapacity) + 1;
  for (let i: u32 = 0; i < length; i++) {
    const value = load<f32>(values + i * 4) / f32(MAX_VALUE);
    let posting = load<u32>(getHeadOffset(index, terms, i));
    for (let step: u32 = 0; step < maxPostingCount && posting >= minPosting; step++) {
      const offset = getPostingOffset(index, rowCount, postingCapacity, posting);
      const payload = load<u32>(offset, PAYLOAD);
      const age = (((exampleCount - 1) << VALUE_BITS) - (payload & ~MAX_VALUE)) >> VALUE_BITS;
      if (age >= windowLength) break;
      store<f32>(cosines + age * 4, load<f32>(cosines + age * 4) + value * f32(payload & MAX_VALUE));
      posting = load<u32>(offset);
    }
  }
}
