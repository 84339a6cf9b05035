import type { JunkLabel } from "../../classifier/types.ts";
import type { ParseFailure } from "../../mail/extract.ts";
import type { KeywordRule } from "../settings.ts";
import type { Verdict } from "../thresholds.ts";
import type { Warning } from "../warnings/warning.ts";

/** The source of a verdict. */
export type Reason =
  | { kind: "user" }
  | { kind: "list"; list: "allow" | "block"; entry: string }
  | { kind: "contact" }
  | { kind: "correspondent" }
  | { kind: "rule"; field: KeywordRule["field"]; phrase: string }
  | { kind: "score" }
  /** The user filed it with the add-on before it had a verdict. */
  | { kind: "filed" }
  /** It would be ham, but has a warning. */
  | { kind: "warning" }
  /** The server, the built-in filter, or this add-on on another computer. */
  | { kind: "external" }
  | { kind: "notScored"; cause: ParseFailure | "unavailable" };

/** Why a message with the verdict "spam" was not moved. */
export type HoldReason =
  | "starred"
  | "reply"
  | "trustedSender"
  | "learning"
  | "rebuilding"
  | "tagOnly"
  | "circuitBreaker"
  /** It was not delivered while its folder was being filtered. */
  | "notNewMail"
  /** The server refused its move. */
  | "moveFailed"
  /** The user undid its move, or a crash interrupted it. */
  | "moveUndone";

export interface Decision {
  verdict: Verdict;
  reason: Reason;
  hold?: HoldReason;
  score?: number;
  /** Spam by a score that is only slightly above the threshold. */
  isLowConfidence?: boolean;
  /** Missing if there are none. A user label removes them. */
  warnings?: Warning[];
}

/** The add-on's status tags. They sync over IMAP, so the add-on on another computer sees them too. */
export type StatusTag = "autoJunked" | "suspected" | "warning" | "unsure" | "userHam";

/** `outgoing` holds no received mail: Drafts, Sent, Outbox, Templates, and non-mail folders such as Calendar. */
export type FolderKind = "inbox" | "junk" | "trash" | "archive" | "outgoing" | "unsure" | "other";

export interface FolderRef {
  folderId: string;
  kind: FolderKind;
}

/** An idempotent modification of one copy of a message. */
export interface MessageUpdate {
  statusTag?: StatusTag | "none";
  /** Category and language tags to add. */
  tags?: string[];
  removedTags?: string[];
  junk?: boolean;
  moveTo?: FolderRef;
}

export interface Move {
  from: FolderRef;
  to: FolderRef;
  /** Shared by the moves of one batch of new mail or one command. */
  batchId: string;
  movedAt: number;
  undone: boolean;
  /** The latest attempt failed, so the message is still in `from`. With `undone`, the move was abandoned. */
  hasFailed?: boolean;
  /** Whether the message had a user label at the time. */
  isUserInitiated: boolean;
  /** Set if the move was trained. Undoing it trains these instead. */
  undoLabels?: LabelsBySetId;
}

export interface MessageIdentity {
  /** The content hash, or a provisional key if the message cannot be parsed. */
  fingerprint: string;
  /** Message-ID, author and subject. The sender controls all three, so it is only a hint. */
  headerKey: string;
  messageId: string;
  subject: string;
  sender: string;
}

/** Category ids by label set id. */
export type LabelsBySetId = Record<string, string>;

/** What the user implies by moving or retagging a message. */
export interface CategoryCorrection {
  labels: LabelsBySetId;
  /** The message's tags that contradict `labels`, each with the tag of the new category, if there is one. */
  tagReplacements: { oldTag: string; newTag?: string }[];
}

/** The stored state of one copy of a message. */
export interface CopyRecord {
  /** Unique within its `MessageRecord`. */
  id: number;
  accountId: string;
  /** Where it was last seen, or the destination of its pending move. */
  folder: FolderRef;
  /** The time in its topmost Received header, which distinguishes a second delivery from a move. */
  receivedAt?: number;
  /** When something other than the user or the add-on changed its junk flag. */
  externallyFlaggedAt?: number;
  /** The add-on's latest move of this copy. */
  move?: Move;
}

/** Why a message that something else put in a junk folder is probably ham. */
export interface SecondOpinion {
  reason: Reason;
  /** From a model that had not learned the message. */
  score: number;
  /** Its key in the junk folder's index, which shows when it has been deleted. */
  entryKey: string;
}

/** What a command in the review list changes about one copy. */
export interface CopySnapshot extends Pick<CopyState, "folder" | "junk" | "statusTag"> {
  record: MessageRecord;
  tags: string[];
}

/** The stored state of a message, shared by all copies with the same content. */
export interface MessageRecord extends MessageIdentity {
  /** When its verdict last changed, or when the record was created. */
  decidedAt: number;
  /** Missing if it was never classified. A user label is a decision too, and only the user replaces it. */
  decision?: Decision;
  /** The add-on's verdict, once a user label has replaced it. */
  autoVerdict?: Verdict;
  /** When the user first contradicted `autoVerdict`. */
  correctedAt?: number;
  userLabeledAt?: number;
  /** Missing for a user label of release 0.1.0, which may be another filter's verdict. */
  isLabelVerified?: boolean;
  secondOpinion?: SecondOpinion;
  /** The category and language tags that the add-on assigned. */
  tags?: string[];
  reviewed: boolean;
  copies: CopyRecord[];
}

/** One copy of a message, as Thunderbird reports it now. */
export interface CopyState {
  identity: MessageIdentity;
  accountId: string;
  folder: FolderRef;
  receivedAt?: number;
  /** If false, `receivedAt` is unknown. */
  isParsed: boolean;
  /** Thunderbird cannot supply its content at present. */
  isUnavailable?: boolean;
  junk: boolean;
  read: boolean;
  /** Thunderbird's "new" state, which lasts until the user has viewed the folder. */
  isNew: boolean;
  tags?: readonly string[];
  statusTag?: StatusTag;
}

/** A verdict with the destination and tags that follow from it. */
export interface Disposition {
  decision: Decision;
  /** The junk folder, the unsure folder, or a category's folder. */
  destination?: FolderRef;
  tags?: string[];
}

/** Work that the reducer requests. What cannot be completed at once waits in the outbox. */
export type Effect =
  | { type: "apply"; update: MessageUpdate; sourceFolderId: string }
  | { type: "train"; labelSetId: string; label: string; isUserLabel: boolean }
  /** Checks that the "userHam" tag has survived the folder's next sync. */
  | { type: "verifyTag" }
  /** Checks that a category's old tag has not returned with the folder's next sync. */
  | { type: "verifyCategoryTags"; update: MessageUpdate }
  /** Gives a rescued message the tags and the folder that it would have got as ham. */
  | { type: "categorize" }
  /** Trains the message as ham if it is still there after the retention period. */
  | { type: "trainIfRetained" };

export interface OutboxTask<Action extends Effect = Effect> {
  /** The key of the record whose copy `copyId` locates the message. */
  fingerprint: string;
  copyId: number;
  action: Action;
  createdAt: number;
}

export type ApplyTask = OutboxTask<Extract<Effect, { type: "apply" }>>;

/** What the circumstances of a change in this Thunderbird say about who made it. */
export interface ActorHints {
  /** The user had selected the message. */
  isSelected?: boolean;
  /** It changed by itself, and not on its arrival. Filters act on arrival, or on a whole folder. */
  isIsolated?: boolean;
}

/** An observation about one copy. It does not say who caused it. */
export type MailEvent =
  /** It is in a watched folder whose index lacks it, and was not moved there in this Thunderbird. */
  | {
      kind: "discovered";
      /** Set only for new mail in a filtered folder. */
      disposition?: Disposition;
      /** The kind of folder whose index last held a message with the same headers. */
      lastIndexedKind?: FolderKind;
      isStillInJunk?: boolean;
    }
  | { kind: "classified"; disposition: Disposition }
  /** It was moved in this Thunderbird, not by the add-on. */
  | ({ kind: "moved"; from: FolderRef } & ActorHints)
  /** The same, for a move that implies no label. */
  | { kind: "relocated"; from: FolderRef }
  | ({ kind: "junkFlagChanged" } & ActorHints)
  /** Its junk flag has changed since `unchangedAt` without an event, as it does when another client sets a keyword. */
  | { kind: "junkKeywordChanged"; unchangedAt: number }
  /** The add-on on another computer tagged it "userHam". */
  | { kind: "remoteHamTagAdded" }
  | { kind: "read" }
  | { kind: "replied" }
  /** The user labeled it in a page or menu. `destination` is the junk folder, or the folder to restore it to. */
  | { kind: "corrected"; label: JunkLabel; destination?: FolderRef }
  /** The user moved or retagged it in a way that implies these categories. */
  | { kind: "categoryCorrected"; correction: CategoryCorrection; wasMoved: boolean }
  /** The user asks the add-on to move it to one of their folders. */
  | { kind: "filed"; destination: FolderRef; correction: CategoryCorrection; undoLabels: LabelsBySetId }
  | { kind: "undoRequested"; destination: FolderRef }
  /** The user takes back a command. `snapshot` is from before it. */
  | { kind: "reverted"; snapshot: CopySnapshot }
  /** It is in a junk folder, and was scored there. Without `opinion`, it is spam. */
  | { kind: "assessed"; opinion?: SecondOpinion; rescueTo?: FolderRef }
  /** The user allows spam that the circuit breaker held to be moved. */
  | { kind: "holdReleased"; destination: FolderRef }
  /** An outbox task of this copy is due. `disposition` is set for a "categorize" task, if the copy can be parsed. */
  | { kind: "retried"; task: OutboxTask; disposition?: Disposition };

/** What an event means. */
export type Command =
  /** Only records where the copy is. */
  | { type: "relocate" }
  | {
      type: "userLabel";
      label: JunkLabel;
      moveTo?: FolderRef;
      /** Trains without tagging: nothing had marked the message as spam. */
      shouldSkipUpdate?: boolean;
      shouldVerifyTag?: boolean;
    }
  | { type: "implicitHam"; shouldRelocate?: boolean }
  | { type: "autoVerdict"; disposition: Disposition; shouldStartRetention?: boolean }
  | { type: "externalVerdict" }
  | { type: "externalFlag" }
  | { type: "categoryLabel"; correction: CategoryCorrection; shouldRelocate: boolean }
  | { type: "file"; moveTo: FolderRef; correction: CategoryCorrection; undoLabels: LabelsBySetId }
  | { type: "startRetention" }
  /** The copy is probably being moved out of a junk folder, and its final state is not known yet. */
  | { type: "assumeInJunk" }
  /** Without `moveTo`, the copy is out of the destination already. */
  | { type: "undoMove"; moveTo?: FolderRef }
  | { type: "releaseHold"; moveTo: FolderRef }
  | { type: "revert"; snapshot: CopySnapshot }
  | { type: "secondOpinion"; opinion?: SecondOpinion; moveTo?: FolderRef }
  /** Runs `effect` again without a change of state. */
  | { type: "repeatEffect"; effect: Effect }
  /** Removes the task that was retried. */
  | { type: "completeTask" };

/** All that is known about a copy when an event is processed. */
export interface EventContext {
  record?: MessageRecord;
  /** The entry of `record.copies` that the event is about. Missing for a copy that is not tracked yet. */
  copy?: CopyRecord;
  state: CopyState;
  /** The copy's update that Thunderbird has not accepted yet. */
  pendingUpdate?: ApplyTask;
  /** Whether the user has a category set or a sorting set. */
  hasCategories?: boolean;
  now: number;
  batchId: string;
}

export interface Transition {
  record: MessageRecord;
  copyId: number;
  effects: Effect[];
  /** The copy's outbox tasks of these types are obsolete. */
  cancelledTypes: Effect["type"][];
}
