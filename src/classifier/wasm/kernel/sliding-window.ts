// An LZ77 dictionary: a circular buffer of recent text, and a hash index that can be rebuilt from that text.
//   text:  bytes written (u32), padding, the buffer, and a copy of its start so that a match can wrap around
//   index: the fields below, a bucket of recent positions for each hash, and a one-byte entry count for each bucket
// Memory latency dominates the time. So a bucket is contiguous, and an entry stores further bits of its hash, which
// filter the candidates before any text is read.
import { approximateLog } from "./term-table";

const DATA_OFFSET: usize = 8;
const TEXT: usize = 0;
const CAPACITY: usize = 4;
const MIN_MATCH_LENGTH: usize = 8;
const BUCKET_SIZE: usize = 12;
const BUCKETS: usize = 64;
const POSITION_BITS: u32 = 23;
const POSITION_MASK: u32 = (1 << POSITION_BITS) - 1;
const MAX_MATCH_LENGTH: u32 = 64;
const WRAP_COPY_BYTES: u32 = MAX_MATCH_LENGTH + 16;

export function getWindowTextSize(capacity: u32): usize {
  return DATA_OFFSET + capacity + WRAP_COPY_BYTES;
}

export function getWindowIndexSize(capacity: u32): usize {
  return BUCKETS + capacity * 4 + capacity / 4;
}

/** `capacity` and `bucketSize` (4 to 64) are powers of two. `minMatchLength` is at most 8 bytes. */
export function initWindow(window: usize, text: usize, capacity: u32, minMatchLength: u32, bucketSize: u32): void {
  store<usize>(window, text, TEXT);
  store<u32>(window, capacity, CAPACITY);
  store<u32>(window, minMatchLength, MIN_MATCH_LENGTH);
  store<u32>(window, bucketSize, BUCKET_SIZE);
}

/** Returns how many bytes were ever appended. */
export function getWindowEnd(window: usize): u32 {
  return load<u32>(load<usize>(window, TEXT));
}

export function getWindowLength(window: usize): u32 {
  return min(load<u32>(window, CAPACITY), load<u32>(load<usize>(window, TEXT)));
}

function hashPrefix(offset: usize, minMatchLength: u32): u32 {
  const start = load<u64>(offset) << (64 - 8 * minMatchLength);
  return u32(((start ^ (start >> 32)) * 0x9e3779b97f4a7c15) >> 32);
}

function getBucketOffset(window: usize, hash: u32): usize {
  return window + BUCKETS + (hash & (load<u32>(window, CAPACITY) - load<u32>(window, BUCKET_SIZE))) * 4;
}

/** Returns the hash bits stored above an entry's position. They are never 0, which marks an empty entry. */
function getHashTag(hash: u32): u32 {
  return (hash >> POSITION_BITS) | 1;
}

/** Indexes each position from `first` on that is followed by at least `minMatchLength` bytes. */
function indexPositions(window: usize, first: u32): void {
  const text = load<usize>(window, TEXT);
  const mask = load<u32>(window, CAPACITY) - 1;
  const minMatchLength = load<u32>(window, MIN_MATCH_LENGTH);
  const bucketSize = load<u32>(window, BUCKET_SIZE);
  const writtenBytes = load<u32>(text);
  const counts = window + BUCKETS + (mask + 1) * 4;
  for (let position = first; position + minMatchLength <= writtenBytes; position++) {
    const hash = hashPrefix(text + DATA_OFFSET + (position & mask), minMatchLength);
    const count = counts + ((hash & mask) >> ctz(bucketSize));
    const entryCount: u32 = load<u8>(count);
    store<u8>(count, entryCount + 1);
    const entry = (getHashTag(hash) << POSITION_BITS) | (position & POSITION_MASK);
    store<u32>(getBucketOffset(window, hash) + (entryCount & (bucketSize - 1)) * 4, entry);
  }
}

export function rebuildWindowIndex(window: usize): void {
  indexPositions(window, load<u32>(load<usize>(window, TEXT)) - getWindowLength(window));
}

export function appendToWindow(window: usize, bytes: usize, length: u32): void {
  const text = load<usize>(window, TEXT);
  const capacity = load<u32>(window, CAPACITY);
  const previous = load<u32>(text);
  for (let i: u32 = 0; i < length; i++) {
    store<u8>(text + ((previous + i) & (capacity - 1)), load<u8>(bytes + i), DATA_OFFSET);
  }
  memory.copy(text + DATA_OFFSET + capacity, text + DATA_OFFSET, WRAP_COPY_BYTES);
  store<u32>(text, previous + length);
  indexPositions(window, previous - min(previous, load<u32>(window, MIN_MATCH_LENGTH) - 1));
}

function getMatchLength(a: usize, b: usize, limit: u32): u32 {
  for (let matchedLength: u32 = 0; matchedLength < limit; matchedLength += 16) {
    const different = i8x16.bitmask(i8x16.ne(v128.load(a + matchedLength), v128.load(b + matchedLength)));
    if (different) return min(limit, matchedLength + ctz(different));
  }
  return limit;
}

/** Returns a bit for each entry of `bucket` that has the tag of `hash`. */
function findCandidates(bucket: usize, bucketBytes: u32, hash: u32): u64 {
  const hashTag = i32x4.splat(getHashTag(hash));
  let candidates: u64 = 0;
  for (let offset: u32 = 0; offset < bucketBytes; offset += 16) {
    candidates |=
      u64(i32x4.bitmask(i32x4.eq(i32x4.shr_u(v128.load(bucket + offset), POSITION_BITS), hashTag))) << (offset >> 2);
  }
  return candidates;
}

/** Returns the code length of a greedy parse in bits. If `costs` is not 0, writes each byte's bits there (f32). */
export function computeCodeLength(window: usize, bytes: usize, length: u32, literalBits: f32, costs: usize): f32 {
  const text = load<usize>(window, TEXT);
  const capacity = load<u32>(window, CAPACITY);
  const minMatchLength = load<u32>(window, MIN_MATCH_LENGTH);
  const bucketBytes = load<u32>(window, BUCKET_SIZE) * 4;
  const writtenBytes = load<u32>(text);
  const distanceBits = Mathf.log2(f32(getWindowLength(window) + 2));
  let bits: f32 = 0;
  for (let i: u32 = 0; i < length; ) {
    let bestLength: u32 = 0;
    let tieCount = 0;
    const limit = min(MAX_MATCH_LENGTH, length - i);
    const hash = hashPrefix(bytes + i, minMatchLength);
    const bucket = getBucketOffset(window, hash);
    let candidates = inline.always(findCandidates(bucket, bucketBytes, hash));
    for (; candidates; candidates &= candidates - 1) {
      const entry = load<u32>(bucket + usize(ctz(candidates)) * 4);
      if (((writtenBytes - entry) & POSITION_MASK) > capacity) continue;
      const matchedLength = getMatchLength(text + DATA_OFFSET + (entry & (capacity - 1)), bytes + i, limit);
      tieCount = select(1, tieCount + i32(matchedLength === bestLength), matchedLength > bestLength);
      bestLength = max(bestLength, matchedLength);
    }
    const step: u32 = bestLength < minMatchLength ? 1 : bestLength;
    const cost =
      bestLength < minMatchLength
        ? literalBits
        : distanceBits + approximateLog(f32(bestLength) / f32(tieCount)) / Mathf.LN2;
    if (costs) for (let k = i; k < i + step; k++) store<f32>(costs + k * 4, cost / f32(step));
    bits += cost;
    i += step;
  }
  return bits;
}

/**
 * Parses greedily, and writes three u32 to `matches` for each match of at least `minLength` bytes: its offset in `bytes`,
 * its length, and its position in the window. Up to `maxTieCount` equally long matches are written. Returns their count.
 */
export function findMatches(
  window: usize,
  bytes: usize,
  length: u32,
  minLength: u32,
  maxTieCount: u32,
  matches: usize,
): u32 {
  const text = load<usize>(window, TEXT);
  const capacity = load<u32>(window, CAPACITY);
  const minMatchLength = load<u32>(window, MIN_MATCH_LENGTH);
  const writtenBytes = load<u32>(text);
  let matchCount: u32 = 0;
  let lastMatchEnd: u32 = 0;
  for (let i: u32 = 0; i + minLength <= length; ) {
    let bestLength: u32 = 0;
    let tieCount: u32 = 0;
    const hash = hashPrefix(bytes + i, minMatchLength);
    const bucket = getBucketOffset(window, hash);
    let candidates = findCandidates(bucket, load<u32>(window, BUCKET_SIZE) * 4, hash);
    for (; candidates; candidates &= candidates - 1) {
      const entry = load<u32>(bucket + usize(ctz(candidates)) * 4);
      const distance = (writtenBytes - entry) & POSITION_MASK;
      if (distance > capacity) continue;
      const limit = min(min(MAX_MATCH_LENGTH, length - i), distance);
      const matchedLength = getMatchLength(text + DATA_OFFSET + (entry & (capacity - 1)), bytes + i, limit);
      if (matchedLength > bestLength) tieCount = 0;
      bestLength = max(bestLength, matchedLength);
      if (matchedLength < max(minLength, bestLength) || tieCount === maxTieCount) continue;
      const match = matches + (matchCount + tieCount++) * 12;
      store<u32>(match, i);
      store<u32>(match, matchedLength, 4);
      store<u32>(match, writtenBytes - distance, 8);
    }
    matchCount += tieCount;
    if (tieCount) lastMatchEnd = i + bestLength;
    // Most text has no long match, so the search is sparse until it finds one.
    i += max(bestLength, i > lastMatchEnd + 2 * minLength ? minLength : 1);
  }
  return matchCount;
}

/** Lowers each f32 of `costs` to the matching one of `otherCosts` where that is smaller, and returns their sum. */
export function mergeMinCosts(costs: usize, otherCosts: usize, length: u32): f32 {
  let bits: f32 = 0;
  for (let offset: usize = 0; offset < length * 4; offset += 4) {
    const cost = min(load<f32>(costs + offset), load<f32>(otherCosts + offset));
    store<f32>(costs + offset, cost);
    bits += cost;
  }
  return bits;
}
