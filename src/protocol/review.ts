import type { JunkLabel, ScoreExplanation } from "../classifier/types.ts";
import type { CopySnapshot } from "../policy/message-state/types.ts";
import type { Warning } from "../policy/warnings/warning.ts";
import type { LogEntry } from "./filtering.ts";

export type ReviewCommand =
  | { kind: "label"; label: JunkLabel; fingerprints: string[] }
  | { kind: "undoMoves"; target: { fingerprints: string[] } | { batchId: string } };

/** One copy before a command. The page keeps it, as the event page may be suspended before the command is reverted. */
export interface UndoPoint extends CopySnapshot {
  copyId: number;
  /** The labels of the message's examples. */
  labels: { labelSetId: string; label: string; isUserLabel: boolean; folderId: string }[];
}

export interface ReviewResult {
  /** The affected messages as they are now. */
  entries: LogEntry[];
  missingCount: number;
}

/** The parts of a row that need the message itself. */
export interface RowDetails {
  senderName: string;
  snippet: string;
  warnings: Warning[];
  scoreExplanation?: ScoreExplanation;
  /** For each label, the passage that is most like that label's mail. */
  passages: Partial<Record<string, string>>;
}

export interface ReviewRequests {
  runReviewCommand(command: ReviewCommand): ReviewResult & { undoPoints: UndoPoint[] };
  /** Restores the folder, flag, tag, verdict and training labels that each copy had. */
  revertReviewCommand(params: { undoPoints: UndoPoint[] }): ReviewResult;
  /** By fingerprint. It omits the messages that cannot be read. */
  getRowDetails(params: { fingerprints: string[] }): Record<string, RowDetails>;
}
