// Which mail in a folder may become an example of that folder's label.
import type { JunkLabel } from "../classifier/types.ts";
import { DAY_MS } from "../lib/duration.ts";
import { getUserLabel, isUnconfirmedJunk } from "./message-state/record.ts";
import type { MessageRecord, StatusTag } from "./message-state/types.ts";

/** The score moves no mail below these counts. The pretrained model makes spam examples optional. */
const MIN_EXAMPLE_COUNTS: Record<JunkLabel, number> = { ham: 50, spam: 0 };

const UNREAD_RETENTION_MS = 14 * DAY_MS;

export function getMissingExampleCounts({ ham, spam }: Record<JunkLabel, number>): Record<JunkLabel, number> {
  return { ham: Math.max(0, MIN_EXAMPLE_COUNTS.ham - ham), spam: Math.max(0, MIN_EXAMPLE_COUNTS.spam - spam) };
}

/** Whether the user has read a message, or has had ample time to. */
export function isRetained(isRead: boolean, receivedAt: number, now: number): boolean {
  return isRead || now - receivedAt > UNREAD_RETENTION_MS;
}

/** The status tag and the junk flag sync over IMAP, so this also covers verdicts on the user's other computers. */
export function areFlagsEligible(label: JunkLabel, statusTag: StatusTag | undefined, junk: boolean): boolean {
  if (label === "spam") return statusTag !== "autoJunked" && statusTag !== "userHam";
  return statusTag === "userHam" || (!statusTag && !junk);
}

/** Excludes the add-on's own verdicts: mail that it junked, and unread mail that it classified as ham. */
export function isRecordEligible(label: JunkLabel, record: MessageRecord | undefined, isRead: boolean): boolean {
  const userLabel = getUserLabel(record);
  if (userLabel) return userLabel === label;
  if (isUnconfirmedJunk(record) || (label === "ham" && record?.decision?.warnings)) return false;
  if (label === "spam" && record?.secondOpinion) return false;
  return label === "spam" || !record?.decision || (isRead && record.decision.verdict !== "spam");
}
