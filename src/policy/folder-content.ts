// Whether a folder's content looks like spam, by the scores that the pretrained model gives to a sample of it.

/** Most folders are cleared by the first sample, so only a few need the second. */
export const SAMPLE_SIZES = [8, 40];

/** The score above which one message is more likely spam than ham. */
export const SPAM_LIKE_SCORE = 0;
/** Receipts and other terse notices score around 0, and seldom above this. */
const CLEAR_SPAM_SCORE = 1;

function getRateAbove(scores: readonly number[], threshold: number): number {
  return scores.filter((score) => score > threshold).length / Math.max(1, scores.length);
}

export function needsLargerSample(scores: readonly number[]): boolean {
  return getRateAbove(scores, SPAM_LIKE_SCORE) >= 0.25;
}

export function isSpamLikeSample(scores: readonly number[]): boolean {
  return getRateAbove(scores, SPAM_LIKE_SCORE) >= 0.5 && getRateAbove(scores, CLEAR_SPAM_SCORE) >= 0.2;
}

/** Returns at most `count` of `items`, evenly spaced. */
export function selectSample<Item>(items: readonly Item[], count: number): Item[] {
  const size = Math.min(count, items.length);
  return Array.from({ length: size }, (_, index) => items[Math.floor((index * items.length) / size)] as Item);
}
