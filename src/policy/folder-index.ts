import { computeFastHash } from "../lib/hash.ts";
import type { FolderKind } from "./message-state/types.ts";

/** A folder's first sync is reported as new mail. It is over once the message count has been constant this long. */
const SETTLE_MS = { nonEmpty: 3_000, empty: 15_000, addedLater: 10_000 };

const MAX_TOMBSTONE_COUNT = 1_000;

/** The known contents of a watched folder. Comparing it with a listing finds the mail that no event reported. */
export interface FolderIndex {
  kind: FolderKind;
  /** Mail that was in the folder before this time is never moved. */
  watchedSince: number;
  isWatchedSinceInstall: boolean;
  /** Set until the folder's first sync is over. */
  lastCountChangeAt?: number;
  /** The expected message count. */
  messageCount: number;
  listedAt: number;
  /** Too large to list, so only mail with a recent date is indexed. */
  isLarge: boolean;
  /** Every delivery up to this Received time has been processed. */
  deliveredUntil?: number;
  /** The next `deliveredUntil`. `isScanned`: a later scan left no message unprocessed. */
  latestDelivery?: { receivedAt: number; seenAt: number; isScanned: boolean };
  /** Of a junk folder: the server has delivered mail with its own spam verdict here. */
  receivesFlaggedMail?: boolean;
  /** By entry key. */
  entries: Map<string, [copyCount: number, firstSeenAt: number]>;
  /** `firstSeenAt` by entry key, for the latest messages that left for an unknown destination. */
  tombstones: Map<string, number>;
}

/** The key is a hash, so that the index holds no subject or address. */
export function createEntryKey(dateMs: number, headerKey: string): string {
  return `${dateMs / 1000} ${computeFastHash(headerKey)}`;
}

/** The date of the message that has the entry `key`. */
export function getEntryTime(key: string): number {
  return Number.parseFloat(key) * 1000;
}

export function createFolderIndex(kind: FolderKind, now: number, isWatchedSinceInstall: boolean): FolderIndex {
  return {
    kind,
    isWatchedSinceInstall,
    watchedSince: now,
    lastCountChangeAt: now,
    listedAt: now,
    messageCount: 0,
    isLarge: false,
    entries: new Map(),
    tombstones: new Map(),
  };
}

/**
 * Returns the time until the first sync counts as over, or undefined if there is nothing to wait for. An empty folder
 * that was added later may be waiting for a password, so it never settles.
 */
export function getRemainingSettleMs(index: FolderIndex, now: number): number | undefined {
  const { lastCountChangeAt, isWatchedSinceInstall, messageCount } = index;
  if (lastCountChangeAt === undefined || (messageCount === 0 && !isWatchedSinceInstall)) return undefined;
  const settleMs = isWatchedSinceInstall ? SETTLE_MS[messageCount > 0 ? "nonEmpty" : "empty"] : SETTLE_MS.addedLater;
  return Math.max(0, lastCountChangeAt + settleMs - now);
}

export function addEntry(index: FolderIndex, key: string, now: number): void {
  const [copyCount = 0, firstSeenAt = now] = index.entries.get(key) ?? [];
  index.entries.set(key, [copyCount + 1, firstSeenAt]);
  index.tombstones.delete(key);
  index.messageCount++;
}

export function removeEntry(index: FolderIndex, key: string, now: number, isDestinationUnknown: boolean): void {
  const [copyCount = 0, firstSeenAt = now] = index.entries.get(key) ?? [];
  if (copyCount > 1) index.entries.set(key, [copyCount - 1, firstSeenAt]);
  else index.entries.delete(key);
  if (copyCount > 0 || index.isLarge) index.messageCount--;
  // Another device can rescue a message before it has been indexed.
  if ((copyCount > 0 || index.kind === "junk") && isDestinationUnknown) addTombstone(index, key, firstSeenAt);
}

export function addTombstone({ tombstones }: FolderIndex, key: string, firstSeenAt: number): void {
  tombstones.set(key, firstSeenAt);
  if (tombstones.size > MAX_TOMBSTONE_COUNT) tombstones.delete(tombstones.keys().next().value as string);
}

/**
 * Removes the entries that `listedKeys` lacks, and returns the positions in `listedKeys` of the copies that the index
 * lacks. These are added only with `shouldAddUnseen`.
 */
export function applyListing(
  index: FolderIndex,
  listedKeys: readonly string[],
  now: number,
  { shouldAddUnseen = false } = {},
): number[] {
  const entries: FolderIndex["entries"] = new Map();
  const unseenPositions: number[] = [];
  for (const [position, key] of listedKeys.entries()) {
    const [knownCount = 0, firstSeenAt = now] = index.entries.get(key) ?? [];
    const listedCount = (entries.get(key)?.[0] ?? 0) + 1;
    if (listedCount > knownCount) unseenPositions.push(position);
    if (listedCount <= knownCount || shouldAddUnseen) entries.set(key, [listedCount, firstSeenAt]);
  }
  for (const [key, [, firstSeenAt]] of index.entries) if (!entries.has(key)) addTombstone(index, key, firstSeenAt);
  Object.assign(index, { entries, listedAt: now });
  return unseenPositions;
}

/**
 * Returns the kind of folder where a message that is now in `currentIndex` was seen before. A message whose
 * `receivedAt` is later than that sighting is a second delivery, and was not seen.
 */
export function findLastSeenKind(
  indexes: readonly FolderIndex[],
  currentIndex: FolderIndex,
  key: string,
  receivedAt = Number.NEGATIVE_INFINITY,
): FolderKind | undefined {
  const getSeenAt = (index: FolderIndex) =>
    index.tombstones.get(key) ?? (index === currentIndex ? undefined : index.entries.get(key)?.[1]);
  return indexes.find((index) => (getSeenAt(index) ?? Number.NaN) >= receivedAt)?.kind;
}
