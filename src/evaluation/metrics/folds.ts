import { createSeededRandom, shuffle } from "../../lib/random.ts";

export interface Fold<T> {
  train: T[];
  test: T[];
}

/** Each item is in the test set of one fold, and each label is spread evenly over the folds. Order is preserved. */
export function createStratifiedFolds<T extends { label: string }>(
  items: readonly T[],
  foldCount: number,
  seed = 1,
): Fold<T>[] {
  if (!Number.isInteger(foldCount) || foldCount < 2)
    throw new RangeError(`foldCount must be an integer of at least 2; got ${foldCount}`);
  const shuffledByLabel = shuffle([...items.entries()], createSeededRandom(seed)).sort(
    ([, a], [, b]) => Number(a.label > b.label) - Number(a.label < b.label),
  );
  const foldByItemIndex = new Map(shuffledByLabel.map(([index], position) => [index, position % foldCount]));
  return Array.from({ length: Math.min(foldCount, items.length) }, (_, foldIndex) => ({
    train: items.filter((_, index) => foldByItemIndex.get(index) !== foldIndex),
    test: items.filter((_, index) => foldByItemIndex.get(index) === foldIndex),
  }));
}
