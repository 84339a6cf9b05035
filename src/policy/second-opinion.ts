// The add-on's opinion on mail that something else put in a junk folder.
import type { MessageExtract } from "../mail/extract.ts";
import { getUserLabel, listMoves } from "./message-state/record.ts";
import type { MessageRecord, Reason, StatusTag } from "./message-state/types.ts";

/** Well below the threshold of "unsure", because another filter has already voted for spam. */
export const MAX_PROBABLE_HAM_SCORE = -4.5;

/** `rescuable` implies `probablyHam`, and permits a move without the user. */
export type JunkAssessment = "spam" | "probablyHam" | "rescuable";

export interface AssessmentInput {
  /** The verdict's source and label, as for new mail. */
  reason: Reason;
  isHamVerdict: boolean;
  /** From a model that has not learned the message. */
  score: number;
  /** What the topmost header claims. A forged failure harms only the forger. */
  authentication: MessageExtract["authentication"];
  /** A server that is known to write that header vouches for the sender. */
  isAuthenticated: boolean;
  isOwnAddress: boolean;
  hasWarning: boolean;
}

/** Whether neither the user nor the add-on, on any computer, has decided where the message belongs. */
export function isJunkedByOthers(record: MessageRecord | undefined, statusTag: StatusTag | undefined): boolean {
  if (statusTag === "autoJunked" || getUserLabel(record)) return false;
  return !listMoves(record).some(({ from, to }) => from.kind === "junk" || to.kind === "junk");
}

export function assessJunk(input: AssessmentInput): JunkAssessment {
  const { reason, isHamVerdict, score, authentication, isAuthenticated, isOwnAddress, hasWarning } = input;
  if (hasWarning || authentication?.dmarc === "fail") return "spam";
  const assessmentByScore = score < MAX_PROBABLE_HAM_SCORE ? "probablyHam" : "spam";
  if (reason.kind === "score") return assessmentByScore;
  if (!isHamVerdict) return "spam";
  // Anyone can write a trusted address into From, so the server or the content must agree.
  if (isOwnAddress) return assessmentByScore;
  if (!isAuthenticated && score >= 0) return "spam";
  const mayBeForged = authentication !== undefined && !authentication.vouchesForSender;
  return (reason.kind === "contact" || reason.kind === "list") && !mayBeForged ? "rescuable" : "probablyHam";
}
