import * as v from "valibot";
import { sum } from "../lib/collections.ts";
import { isSortingLabelSet } from "../policy/label-sets.ts";
import type { Example } from "./example.ts";

export const ExampleStatsSchema = v.object({
  /** The last sequence number that was assigned to an example. */
  sequence: v.number(),
  /** By label set id. It is incremented by each change that a model cannot learn incrementally. */
  revisions: v.record(v.string(), v.number()),
  byteCount: v.number(),
  /** The part of `byteCount` that belongs to sorting sets. */
  sortingByteCount: v.optional(v.number()),
  counts: v.array(v.object({ labelSetId: v.string(), label: v.string(), folderId: v.string(), count: v.number() })),
});

/** A summary that is written in the same transaction as the examples, so that startup need not list them. */
export type ExampleStats = v.InferOutput<typeof ExampleStatsSchema>;

export function updateCounts(stats: ExampleStats, example: Example, delta: 1 | -1): void {
  const { labelSetId, label, folderId, byteCount } = example;
  const { counts } = stats;
  const entry = counts.find(
    (other) => other.folderId === folderId && other.label === label && other.labelSetId === labelSetId,
  );
  if (!entry) counts.push({ labelSetId, label, folderId, count: delta });
  else if (entry.count + delta === 0) counts.splice(counts.indexOf(entry), 1);
  else entry.count += delta;
  stats.byteCount += delta * byteCount;
  if (isSortingLabelSet(labelSetId)) stats.sortingByteCount = (stats.sortingByteCount ?? 0) + delta * byteCount;
}

export function countExamples({ counts }: ExampleStats, labelSetId?: string, label?: string): number {
  const matching = counts.filter(
    (entry) => (labelSetId ?? entry.labelSetId) === entry.labelSetId && (label ?? entry.label) === entry.label,
  );
  return sum(matching.map(({ count }) => count));
}

export function listLabelSetIds({ counts }: ExampleStats): string[] {
  return [...new Set(counts.map(({ labelSetId }) => labelSetId))];
}

export function getRevision({ revisions }: ExampleStats, labelSetId: string): number {
  return revisions[labelSetId] ?? 0;
}

/** Replaces lost stats. The current time is a revision that no snapshot has, so every model is rebuilt. */
export function computeStats(examples: readonly Example[]): ExampleStats {
  const stats: ExampleStats = { sequence: 0, revisions: {}, byteCount: 0, counts: [] };
  for (const example of examples) {
    updateCounts(stats, example, 1);
    stats.sequence = Math.max(stats.sequence, example.sequence ?? 0);
    stats.revisions[example.labelSetId] = Date.now();
  }
  return stats;
}
