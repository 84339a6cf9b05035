import { groupBy, sum } from "../lib/collections.ts";
import { isSortingLabelSet } from "../policy/label-sets.ts";
import type { Example } from "./example.ts";
import { countExamples, type ExampleStats } from "./example-stats.ts";

export interface Capacity {
  exampleCount: number;
  byteCount: number;
}

export const STORE_CAPACITY: Capacity = { exampleCount: 20_000, byteCount: 80_000_000 };

/** Eviction reduces the store to this fraction of its capacity, so that the next example does not trigger it again. */
const TARGET_FILL_RATIO = 0.95;

/** The fraction of the capacity that is reserved for each label, even against another label's user labels. */
const RESERVED_RATIO = 0.1;

export function exceedsCapacity(stats: ExampleStats): boolean {
  const { counts, byteCount, sortingByteCount = 0 } = stats;
  const sortingCount = countExamples({
    ...stats,
    counts: counts.filter(({ labelSetId }) => isSortingLabelSet(labelSetId)),
  });
  return (
    Math.max(sortingCount, countExamples(stats) - sortingCount) > STORE_CAPACITY.exampleCount ||
    Math.max(sortingByteCount, byteCount - sortingByteCount) > STORE_CAPACITY.byteCount
  );
}

/** Returns the examples to evict. The sorting sets have a capacity of their own, so they displace no other example. */
export function selectEvictions(examples: readonly Example[], capacity = STORE_CAPACITY): Example[] {
  const partitions = [...groupBy(examples, ({ labelSetId }) => isSortingLabelSet(labelSetId)).values()];
  const isOverCapacity = (partition: readonly Example[]) =>
    partition.length > capacity.exampleCount || sum(partition.map(({ byteCount }) => byteCount)) > capacity.byteCount;
  return partitions.filter(isOverCapacity).flatMap((partition) => selectPartitionEvictions(partition, capacity));
}

/**
 * Returns the examples to evict so that the rest fit. Eviction order: beyond a label's reserve before within it,
 * inferred labels before user labels, the largest label first, and the oldest first.
 */
function selectPartitionEvictions(examples: readonly Example[], capacity: Capacity): Example[] {
  const fillRatios = new Map<string, number>();
  const byPriority = examples
    .toSorted((a, b) => Number(b.isUserLabel) - Number(a.isUserLabel) || b.time - a.time)
    .map((example) => {
      const key = `${example.labelSetId} ${example.label}`;
      const cost = Math.max(1 / capacity.exampleCount, example.byteCount / capacity.byteCount);
      const fillRatio = (fillRatios.get(key) ?? 0) + cost;
      fillRatios.set(key, fillRatio);
      return { example, fillRatio, tier: (fillRatio <= RESERVED_RATIO ? 0 : 2) + (example.isUserLabel ? 0 : 1) };
    })
    .sort((a, b) => a.tier - b.tier || a.fillRatio - b.fillRatio)
    .map(({ example }) => example);
  let byteCount = 0;
  return byPriority.filter((example, index) => {
    byteCount += example.byteCount;
    return index >= TARGET_FILL_RATIO * capacity.exampleCount || byteCount > TARGET_FILL_RATIO * capacity.byteCount;
  });
}
