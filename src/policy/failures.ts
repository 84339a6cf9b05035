import * as v from "valibot";
import { MINUTE_MS } from "../lib/duration.ts";

export const FAILURE_KINDS = [
  // The subject is an account, and `detail` its junk folder, if it has one.
  "junkMoveFailed",
  // The subject is an account.
  "updateFailed",
  // The subject is a folder. For "filteringFailed", `detail` is the error message.
  "moveFailed",
  "mailUnreadable",
  "filteringFailed",
  "folderMissing",
  // These have no subject. For "reconcileFailed", `detail` is the error message.
  "reconcileFailed",
  "diskFull",
  "trainingFailed",
] as const;

export type FailureKind = (typeof FAILURE_KINDS)[number];

export const FailureSchema = v.object({
  kind: v.picklist(FAILURE_KINDS),
  subject: v.string(),
  detail: v.optional(v.string()),
  firstFailedAt: v.number(),
  /** Only a lasting failure is shown. */
  state: v.picklist(["transient", "lasting", "dismissed"]),
});

export type Failure = v.InferOutput<typeof FailureSchema>;

/** A failure of these kinds is lasting only if it recurs this long after the first time, with no success in between. */
export const GRACE_PERIODS_MS: Partial<Record<FailureKind, number>> = {
  mailUnreadable: 10 * MINUTE_MS,
  filteringFailed: MINUTE_MS,
  reconcileFailed: MINUTE_MS,
};

/** Every scan reports these again, so they stay dismissed until they are resolved. The others return if they recur. */
export const POLLED_KINDS: readonly FailureKind[] = ["mailUnreadable", "filteringFailed", "folderMissing"];

/** These end when their folder is deleted or renamed. */
export const FOLDER_FAILURE_KINDS: readonly FailureKind[] = ["moveFailed", "mailUnreadable", "filteringFailed"];
