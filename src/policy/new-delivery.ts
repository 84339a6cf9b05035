// Tells a delivery from mail that another client has moved or the server has restored. Thunderbird reports both alike.
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../lib/duration.ts";
import type { FolderIndex } from "./folder-index.ts";

/** How far a delivery's Received time may lie before that of an earlier one. Moved mail has usually been read. */
const MAX_REORDERING_MS = { read: 2 * MINUTE_MS, unread: 15 * MINUTE_MS };
/** A sync fetches the newest headers first, so it counts as complete only after this long without a delivery. */
const SYNC_QUIET_MS = MINUTE_MS;
/** Mail that was read and then left alone this long stays, even if the folder has had no delivery since. */
const MAX_READ_AGE_MS = 30 * DAY_MS;
/** A Received time has a resolution of one second. */
const RECEIVED_RESOLUTION_MS = 1_000;

/** A message that a folder's index lacks. */
export interface Arrival {
  /** From the topmost Received header. */
  receivedAt?: number;
  /** From the Date header, which the sender controls. It is only a fallback for a missing or wrong `receivedAt`. */
  sentAt: number;
  read: boolean;
}

export function isNewDelivery(index: FolderIndex, { receivedAt, sentAt, read }: Arrival, now: number): boolean {
  const cutoffAt = Math.max(
    index.watchedSince - RECEIVED_RESOLUTION_MS,
    (index.deliveredUntil ?? 0) - MAX_REORDERING_MS[read ? "read" : "unread"],
    read ? now - MAX_READ_AGE_MS : 0,
  );
  if (receivedAt !== undefined && receivedAt >= cutoffAt) return true;
  if (index.lastCountChangeAt !== undefined) return false;
  const isSentRecently = sentAt >= cutoffAt && sentAt <= now + HOUR_MS;
  if (receivedAt === undefined) return !read || isSentRecently;
  // Old mail has an old date too. A current date suggests that the server's clock is behind, until a delivery refutes that.
  return isSentRecently && !read && !index.deliveredUntil && !index.latestDelivery;
}

export function recordDelivery(index: FolderIndex, receivedAt: number | undefined, now: number): void {
  if (receivedAt === undefined || receivedAt < index.watchedSince - RECEIVED_RESOLUTION_MS) return;
  const latestAt = Math.max(index.latestDelivery?.receivedAt ?? 0, Math.min(receivedAt, now));
  index.latestDelivery = { receivedAt: latestAt, seenAt: now, isScanned: false };
}

/** Advances `deliveredUntil` once no earlier delivery can still be waiting to be synced or read. */
export function advanceDeliveredUntil(index: FolderIndex, now: number): void {
  const { latestDelivery } = index;
  if (latestDelivery?.isScanned && now - latestDelivery.seenAt >= SYNC_QUIET_MS) {
    index.deliveredUntil = latestDelivery.receivedAt;
  }
}
