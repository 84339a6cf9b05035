// Sums a message's cosines with the latest examples by label.
//   example: its label (u32), then `coefficientCount` pairs of a label (u32) and its dual coefficient (f32)
//   summary: six f32, in the order of SUMMARY_FIELDS in folders/neighbors.ts
const SUMMARY_BYTES: u32 = 24;
/** An example's weight in the margin decays this many times more slowly than its recency weight, and only to a half. */
const MARGIN_AGE_FACTOR: f32 = 7;

function addFloat(offset: usize, value: f32): void {
  store<f32>(offset, load<f32>(offset) + value);
}

/** Adds `weight` times each f32 of `source` to that of `target`. */
export function addScaledFloats(target: usize, source: usize, length: u32, weight: f32): void {
  for (let i: u32 = 0; i < length; i++) addFloat(target + i * 4, weight * load<f32>(source + i * 4));
}

/**
 * Writes a summary for each label. `cosines` has the newest example first, and `examples` is a circular buffer whose
 * `capacity` is a power of two. An example's recency weight is (1 + age / `ageScale`) ** -0.5.
 */
export function summarizeNeighbors(
  cosines: usize,
  examples: usize,
  exampleCount: u32,
  capacity: u32,
  coefficientCount: u32,
  ageScale: f32,
  labelCount: u32,
  summaries: usize,
): void {
  memory.fill(summaries, 0, labelCount * SUMMARY_BYTES);
  for (let age: u32 = 0; age < min(exampleCount, capacity); age++) {
    const cosine = load<f32>(cosines + age * 4);
    if (cosine === 0) continue;
    const example = examples + ((exampleCount - 1 - age) & (capacity - 1)) * (4 + coefficientCount * 8);
    const summary = summaries + load<u32>(example) * SUMMARY_BYTES;
    const recency: f32 = 1 / sqrt<f32>(1 + f32(age) / ageScale);
    const square = cosine * cosine * recency;
    const similarity = cosine * (0.5 + 0.5 / (1 + f32(age) / (MARGIN_AGE_FACTOR * ageScale)));
    if (cosine > load<f32>(summary)) store<f32>(summary, cosine);
    addFloat(summary + 4, cosine);
    addFloat(summary + 8, square);
    addFloat(summary + 12, square * cosine);
    addFloat(summary + 16, square * cosine * cosine);
    for (let pair = example + 4; pair < example + 4 + coefficientCount * 8; pair += 8) {
      addFloat(summaries + load<u32>(pair) * SUMMARY_BYTES + 20, similarity * load<f32>(pair, 4));
    }
  }
}
