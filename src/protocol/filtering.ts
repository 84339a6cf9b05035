import type { JunkLabel, ScoreExplanation } from "../classifier/types.ts";
import type { MessageExtract } from "../mail/extract.ts";
import type { AuthenticationOutcome } from "../mail/identity/provenance.ts";
import type { Failure } from "../policy/failures.ts";
import type { FolderRole } from "../policy/folder-roles.ts";
import type { Decision, FolderKind, HoldReason, Reason } from "../policy/message-state/types.ts";
import type { Verdict } from "../policy/thresholds.ts";
import type { Warning } from "../policy/warnings/warning.ts";

export type { HoldReason, Reason };

export interface FolderView {
  id: string;
  accountId: string;
  accountName: string;
  path: string;
  name: string;
  kind: FolderKind;
  /** A subfolder of Trash, Junk, Sent, an archive or a non-mail folder has its parent's role. */
  role: FolderRole;
  /** The server or Thunderbird declares its role, so the user cannot change it. */
  isRoleDeclared: boolean;
  /** Its content looks like spam, so it is not learned as ham. */
  isSpamLike: boolean;
}

/** One row of the log or the review list. */
export interface LogEntry {
  fingerprint: string;
  time: number;
  subject: string;
  sender: string;
  verdict: Verdict;
  reason: Reason;
  hold?: HoldReason;
  score?: number;
  /** `batchId` is shared by the moves that one batch or command made. */
  move?: { from: string; to: string; batchId: string; undone: boolean };
  reviewed: boolean;
  /** Set if something else put it in the junk folder, and it is probably ham. */
  secondOpinionReason?: Reason;
}

/**
 * `review`: unsure mail and recent moves, the least certain first. `log`: every move, the newest first. `probablyHam`:
 * what others put in a junk folder and looks like ham, the most certain first.
 */
export type LogView = "review" | "log" | "probablyHam";

export interface Explanation {
  /** Missing when the message could not be read. */
  message?: MessageExtract;
  verdict?: Verdict;
  reason: Reason;
  hold?: HoldReason;
  warnings?: Warning[];
  /** The receiving server's check of the From domain. "unknown" if it reports none, or is not trusted to. */
  authentication?: AuthenticationOutcome | "unknown";
  scoreExplanation?: ScoreExplanation;
  /** The stored decision, if any. */
  entry?: LogEntry;
  canUndo: boolean;
  language?: string;
  categories: { set: string; category?: string; runnerUp?: string }[];
}

export interface VerdictCounts {
  spam: number;
  unsure: number;
  ham: number;
  notScored: number;
}

/** A folder's verdicts, computed without modifying any message. */
export interface DryRun {
  folderId: string;
  state: "running" | "done" | "moving" | "moved" | "failed";
  errorMessage?: string;
  done: number;
  total: number;
  counts: VerdictCounts;
  /** How many messages would move, or have been moved. */
  moveCount: number;
  /** How many of those go to a folder other than Junk. */
  sortedCount: number;
  /** The first of those messages. `folderId` is the destination, unless that is Junk. */
  preview: (LogEntry & { folderId?: string })[];
}

export interface FilterStatus {
  days: { day: string; spam: number; unsure: number; corrections: number }[];
  lowConfidenceMoveCount: number;
  probableHamCount: number;
  /** How many messages the circuit breaker holds until `resolveBreaker`. */
  breakerHeldCount: number;
}

export type BannerVerdict = Decision & {
  messageId: number;
  /** Thunderbird shows a bar of its own above a message with the junk flag. */
  hasJunkFlag: boolean;
};

export interface BannerRequests {
  /** The stored verdict on the message that the requesting tab displays. */
  getDisplayedVerdict(): BannerVerdict | undefined;
}

export interface FilteringRequests {
  listFolders(): FolderView[];
  /** `builtInFilter` is missing until the user has dismissed the advice to turn it off, or it has been detected. */
  getAttentionItems(): { failures: Failure[]; builtInFilter?: "detected" | "dismissed" };
  dismissFailure(params: Pick<Failure, "kind" | "subject">): undefined;
  dismissBuiltInFilter(): undefined;
  getFilterStatus(): FilterStatus;
  listLogEntries(params: { view: LogView; search: string; limit: number }): {
    entries: LogEntry[];
    hasMore: boolean;
  };
  markReviewed(params: { fingerprints: string[] }): undefined;
  /** Sets a user label: trains it, and moves the messages into or out of the junk folder. */
  correctMessages(params: { label: JunkLabel } & ({ fingerprints: string[] } | { messageIds: number[] })): {
    missingCount: number;
  };
  undoMoves(params: { fingerprints: string[] } | { batchId: string }): { restoredCount: number; missingCount: number };
  /** Remembers that the message's warnings are wrong for its sender, and labels it as ham. */
  confirmSender(params: { messageId: number }): { missingCount: number };
  explainMessage(params: { messageId: number }): Explanation;
  /** Runs the periodic maintenance now. */
  runMaintenance(): undefined;
  /** Opens the message of a record or of a junk example, in whichever folder it is now. */
  showMessage(params: { fingerprint: string }): { found: boolean };
  /** Also labels the message. A whole public provider is left to the Lists page, which asks first. */
  addSenderToList(params: { messageId: number; list: "allow" | "block"; by: "address" | "domain" | "ip" }): {
    entry: string;
    needsConfirmation: boolean;
  };
  /** Returns those of `entries` that match a whole public mail provider. */
  filterPublicProviders(params: { entries: string[] }): string[];
  getDryRun(): DryRun | undefined;
  startDryRun(params: { folderId: string }): undefined;
  endDryRun(params: { shouldMove: boolean }): undefined;
  resolveBreaker(params: { shouldMove: boolean }): undefined;
}
