import { DAY_MS, MINUTE_MS } from "../../lib/duration.ts";
import type { OutboxTask } from "./types.ts";

/** After this, the user may have handled the message elsewhere, so an interrupted move to a junk folder is abandoned. */
export const RESUME_WINDOW_MS = 10 * MINUTE_MS;
/** After the user's move, an IMAP folder holds a placeholder until its next sync, and tags set on that are lost. */
export const TAG_VERIFICATION_MS = 40 * MINUTE_MS;
/** A rescued message is moved on only once the server has had time to get its move out of the junk folder. */
export const CATEGORIZATION_DELAY_MS = 6_000;
/** A message that is still there this long after it was read is trained as ham. */
const RETENTION_MS = 7 * DAY_MS;
/** A task expires if its message cannot be found for this long. */
const EXPIRY_MS = DAY_MS;
const MIN_RETRY_DELAY_MS = 2_000;
const MAX_RETRY_DELAY_MS = 15 * MINUTE_MS;

export function isRetentionElapsed({ action, createdAt }: OutboxTask, now: number): boolean {
  return action.type === "trainIfRetained" && now - createdAt >= RETENTION_MS;
}

/** Whether a task whose message was not found is to be dropped. */
export function isExpired({ action, createdAt }: OutboxTask, now: number): boolean {
  return action.type === "trainIfRetained" || now - createdAt > EXPIRY_MS;
}

/**
 * Returns the delay until the next attempt at `tasks`, or undefined if none needs one. The backoff is exponential, and
 * restarts at `startedAt` and with each new task, so that a stuck task delays no other.
 */
export function computeRetryDelay(tasks: readonly OutboxTask[], startedAt: number, now: number): number | undefined {
  const failed = tasks.filter(({ action }) => ["apply", "train", "categorize"].includes(action.type));
  if (failed.length === 0) return undefined;
  const newestAt = failed.reduce((latest, { createdAt }) => Math.max(latest, createdAt), startedAt);
  return Math.min(Math.max(MIN_RETRY_DELAY_MS, (now - newestAt) / 2), MAX_RETRY_DELAY_MS);
}
