import { JUNK_LABEL_SET_ID } from "../label-sets.ts";
import { findCopy, getUserLabel, listMoves } from "./record.ts";
import { CATEGORIZATION_DELAY_MS, RESUME_WINDOW_MS, TAG_VERIFICATION_MS } from "./retry-policy.ts";
import type {
  ActorHints,
  Command,
  CopyState,
  Disposition,
  EventContext,
  FolderKind,
  FolderRef,
  MailEvent,
  MessageRecord,
  MessageUpdate,
} from "./types.ts";

/** A filter that flags a message moves it within this time, and may mark it as read in between. */
const FLAG_TO_MOVE_WINDOW_MS = 30_000;

type EventOf<Kind> = Extract<MailEvent, { kind: Kind }>;

const RELOCATE: Command = { type: "relocate" };
const EXTERNAL_VERDICT: Command = { type: "externalVerdict" };
const EXTERNAL_FLAG: Command = { type: "externalFlag" };
const COMPLETE_TASK: Command = { type: "completeTask" };
const USER_HAM = { type: "userLabel", label: "ham" } as const;
const USER_SPAM = { type: "userLabel", label: "spam" } as const;

/**
 * Decides who caused `event` and what it means. Returns undefined if it means nothing. A user label needs positive
 * evidence of the user's action: a change that any filter may have made yields none.
 */
export function interpretEvent(event: MailEvent, context: EventContext): Command | undefined {
  const { record, state } = context;
  const { kind } = state.folder;
  if (kind === "outgoing") return event.kind === "retried" ? COMPLETE_TASK : undefined;
  switch (event.kind) {
    case "discovered":
      if (context.pendingUpdate) return undefined;
      return kind === "junk" ? interpretDiscoveryInJunk(event, context) : interpretDiscovery(event, context);
    case "classified":
      if (kind === "junk" || kind === "trash") return undefined;
      if (state.statusTag === "userHam") return interpretHamTag(context);
      return { type: "autoVerdict", disposition: event.disposition };
    case "moved":
      return interpretMove(event, context);
    case "relocated": {
      // The message was matched by its headers only, so the record must place a copy in the source folder.
      const folderIds = [context.copy?.folder.folderId, context.pendingUpdate?.action.sourceFolderId];
      return folderIds.includes(event.from.folderId) ? RELOCATE : undefined;
    }
    case "junkFlagChanged":
      return interpretJunkFlag(event, context);
    case "junkKeywordChanged":
      return interpretJunkKeyword(event, context);
    case "remoteHamTagAdded":
      return kind === "junk" ? undefined : USER_HAM;
    case "read":
      return { type: "startRetention" };
    case "replied":
      return getUserLabel(record) || kind === "junk" || hasWarning(context) ? undefined : { type: "implicitHam" };
    case "corrected":
      return interpretCorrection(event, context);
    case "categoryCorrected":
      return { type: "categoryLabel", correction: event.correction, shouldRelocate: event.wasMoved };
    case "filed":
      return { type: "file", moveTo: event.destination, correction: event.correction, undoLabels: event.undoLabels };
    case "undoRequested":
      return interpretUndo(event.destination, context);
    case "reverted":
      return { type: "revert", snapshot: event.snapshot };
    case "assessed":
      return kind === "junk" ? { type: "secondOpinion", opinion: event.opinion, moveTo: event.rescueTo } : undefined;
    case "holdReleased":
      return record?.decision?.hold === "circuitBreaker"
        ? { type: "releaseHold", moveTo: event.destination }
        : RELOCATE;
    case "retried":
      return interpretRetry(event, context);
  }
}

/** Whether the meaning of a "discovered" event can depend on `isStillInJunk`, which takes a sync to find out. */
export function needsJunkFolderCheck(
  record: MessageRecord | undefined,
  state: CopyState,
  lastIndexedKind: FolderKind | undefined,
): boolean {
  // A status tag shows that it is the copy which was in the junk folder.
  if (state.folder.kind === "junk" || state.statusTag) return false;
  if (!record) return lastIndexedKind === "junk";
  const junkCopies = record.copies.filter(({ folder }) => folder.kind === "junk");
  return findCopy(junkCopies, state, { kind: "discovered" }) !== undefined;
}

/** The kind of folder that a discovered copy came from. The folder indexes count only if there is no record. */
function getPreviousFolderKind(
  { record, copy }: EventContext,
  lastIndexedKind: FolderKind | undefined,
): FolderKind | undefined {
  return record ? copy?.folder.kind : lastIndexedKind;
}

function interpretDiscoveryInJunk({ lastIndexedKind }: EventOf<"discovered">, context: EventContext): Command {
  const previousKind = getPreviousFolderKind(context, lastIndexedKind) ?? "junk";
  if (previousKind !== "junk") return interpretMoveIntoJunk(wasReadByUser(context), context);
  return context.record ? RELOCATE : EXTERNAL_VERDICT;
}

function interpretDiscovery(event: EventOf<"discovered">, context: EventContext): Command | undefined {
  const { folder, statusTag, receivedAt, read } = context.state;
  if (folder.kind === "trash") return RELOCATE;
  if (statusTag === "userHam") return interpretHamTag(context);
  if (getPreviousFolderKind(context, event.lastIndexedKind) === "junk") {
    if (!event.isStillInJunk) return statusTag === "suspected" ? { type: "undoMove" } : USER_HAM;
    // Another device may be between the COPY and the EXPUNGE of a move.
    if (statusTag || receivedAt) return context.record ? undefined : { type: "assumeInJunk" };
  }
  // The add-on on another computer is moving it, is holding it, or has not yet seen that the user labeled it.
  if (statusTag === "autoJunked" || statusTag === "suspected") return EXTERNAL_VERDICT;
  const { disposition } = event;
  return disposition ? { type: "autoVerdict", disposition, shouldStartRetention: read } : RELOCATE;
}

/** The tag is a label from another computer, unless it was there before the user labeled another copy spam. */
function interpretHamTag({ record, copy, state }: EventContext): Command {
  const isOutdated = getUserLabel(record) === "spam" && copy?.folder.folderId === state.folder.folderId;
  return isOutdated ? RELOCATE : USER_HAM;
}

function interpretMove(event: EventOf<"moved">, context: EventContext): Command {
  const { from } = event;
  const { folder, statusTag } = context.state;
  if (folder.kind === "trash") return RELOCATE;
  if (folder.kind === "junk") {
    return from.kind === "junk" ? RELOCATE : interpretMoveIntoJunk(hasUserEvidence(event, context), context);
  }
  if (from.kind === "junk" || statusTag === "autoJunked") return { ...USER_HAM, shouldVerifyTag: true };
  if (from.kind === "unsure" && folder.kind === "inbox") return { ...USER_HAM, shouldVerifyTag: true };
  const isArchived = folder.kind === "archive" && from.kind !== "archive";
  return isArchived && mayBeImplicitHam(context) ? { type: "implicitHam", shouldRelocate: true } : RELOCATE;
}

function interpretMoveIntoJunk(isByUser: boolean, { state }: EventContext): Command {
  return isByUser && state.statusTag !== "autoJunked" ? USER_SPAM : EXTERNAL_VERDICT;
}

function interpretJunkFlag(event: EventOf<"junkFlagChanged">, context: EventContext): Command | undefined {
  const { junk, folder } = context.state;
  if (isFlaggedByAddOn(context) || folder.kind === "trash") return undefined;
  // Thunderbird flags what is moved into a junk folder, whoever has moved it.
  const isByUser = junk && folder.kind === "junk" ? event.isSelected : hasUserEvidence(event, context);
  if (!isByUser) return EXTERNAL_FLAG;
  return junk ? USER_SPAM : USER_HAM;
}

function interpretJunkKeyword(
  { unchangedAt }: EventOf<"junkKeywordChanged">,
  context: EventContext,
): Command | undefined {
  const { record, copy, state } = context;
  const wasReportedLocally = (copy?.externallyFlaggedAt ?? Number.NEGATIVE_INFINITY) > unchangedAt;
  const isOwnChange = isFlaggedByAddOn(context) || (!state.junk && state.statusTag === "suspected");
  if (wasReportedLocally || isOwnChange || context.pendingUpdate) return undefined;
  if (getUserLabel(record) === (state.junk ? "spam" : "ham")) return undefined;
  if (state.junk) return state.read ? USER_SPAM : EXTERNAL_FLAG;
  // After a move in this Thunderbird, a placeholder has the flag until a sync applies the keywords that it had before.
  const wasFlaggedLocally =
    getUserLabel(record) === "spam" ||
    copy?.externallyFlaggedAt !== undefined ||
    state.statusTag === "autoJunked" ||
    (copy?.move?.to.kind === "junk" && !copy.move.undone);
  // A filter does not classify a message again, so only a user removes the flag.
  return state.folder.kind === "junk" && wasFlaggedLocally ? undefined : USER_HAM;
}

/** The add-on on another computer sets its tag before the flag. */
function isFlaggedByAddOn({ copy, state: { junk, statusTag } }: EventContext): boolean {
  return junk ? statusTag === "autoJunked" : statusTag === "suspected" && copy?.folder.kind === "junk";
}

/** A click in the spam column, the context menu and a message tab act on one message without selecting it. */
function hasUserEvidence({ isSelected, isIsolated }: ActorHints, context: EventContext): boolean {
  return isSelected === true || (isIsolated === true && wasReadByUser(context));
}

/** Filters act on unread mail, here, on the server and on other devices. The built-in one can then mark it as read. */
function wasReadByUser({ copy, state, now }: EventContext): boolean {
  const wasJustFlagged = now - (copy?.externallyFlaggedAt ?? Number.NEGATIVE_INFINITY) < FLAG_TO_MOVE_WINDOW_MS;
  return state.read && !wasJustFlagged;
}

/** A user who is deceived by a message also reads, keeps and answers it. */
function hasWarning({ record, state }: EventContext): boolean {
  return state.statusTag === "warning" || record?.decision?.warnings !== undefined;
}

function mayBeImplicitHam(context: EventContext): boolean {
  if (hasWarning(context)) return false;
  const { record, state } = context;
  const { folder, junk, statusTag } = state;
  const isRetained = folder.kind === "inbox" || folder.kind === "archive" || folder.kind === "other";
  return isRetained && !junk && statusTag !== "autoJunked" && !getUserLabel(record);
}

function interpretCorrection({ label, destination }: EventOf<"corrected">, { record, state }: EventContext): Command {
  const { kind } = state.folder;
  if (label === "spam") return { ...USER_SPAM, moveTo: kind === "junk" || kind === "trash" ? undefined : destination };
  if (kind === "junk" || kind === "unsure") return { ...USER_HAM, moveTo: destination };
  const wasSuspected = state.junk || state.statusTag || (record?.decision?.verdict ?? "ham") !== "ham";
  return { ...USER_HAM, shouldSkipUpdate: !wasSuspected };
}

function interpretUndo(moveTo: FolderRef, { record, copy }: EventContext): Command {
  // Undoing the move of a message that the user labeled reverses that label.
  const isRelabel = copy?.move?.to.kind === "junk" && getUserLabel(record);
  return isRelabel ? { ...USER_HAM, moveTo } : { type: "undoMove", moveTo };
}

function interpretRetry({ task, disposition }: EventOf<"retried">, context: EventContext): Command | undefined {
  const { action, createdAt } = task;
  const { record, state, now } = context;
  const userLabel = getUserLabel(record);
  switch (action.type) {
    case "apply":
      return interpretUpdateRetry(action.update, now - createdAt, context) ?? { type: "repeatEffect", effect: action };
    case "train": {
      const latest = userLabel && action.labelSetId === JUNK_LABEL_SET_ID && { label: userLabel, isUserLabel: true };
      return { type: "repeatEffect", effect: { ...action, ...latest } };
    }
    case "verifyTag": {
      if (context.pendingUpdate) return undefined;
      if (userLabel !== "ham" || state.folder.kind === "junk") return COMPLETE_TASK;
      if (state.statusTag === "userHam") return now - createdAt < TAG_VERIFICATION_MS ? undefined : COMPLETE_TASK;
      const update = { junk: false, statusTag: "userHam" } as const;
      return { type: "repeatEffect", effect: { type: "apply", update, sourceFolderId: state.folder.folderId } };
    }
    case "verifyCategoryTags": {
      const { update } = action;
      if (context.pendingUpdate) return undefined;
      if (update.removedTags?.some((tag) => state.tags?.includes(tag))) {
        return { type: "repeatEffect", effect: { type: "apply", update, sourceFolderId: state.folder.folderId } };
      }
      return now - createdAt < TAG_VERIFICATION_MS ? undefined : COMPLETE_TASK;
    }
    case "categorize":
      return interpretCategorization(disposition, now - createdAt, context);
    case "trainIfRetained": {
      // Spam that the user has merely not deleted is no evidence of ham.
      const isIgnoredSpam = record?.decision?.verdict === "spam" && !listMoves(record).some(({ undone }) => undone);
      if (isIgnoredSpam || !mayBeImplicitHam(context)) return COMPLETE_TASK;
      // A deferred "train" task would still run if the user deleted the message meanwhile.
      return state.isUnavailable ? undefined : { type: "implicitHam" };
    }
  }
}

/** Only mail that was rescued to an Inbox is moved on: any other folder is the user's choice. */
function interpretCategorization(
  disposition: Disposition | undefined,
  ageMs: number,
  { record, state, pendingUpdate }: EventContext,
): Command | undefined {
  const { kind } = state.folder;
  if (getUserLabel(record) !== "ham" || kind === "trash" || ageMs >= TAG_VERIFICATION_MS) return COMPLETE_TASK;
  if (!disposition) return state.isUnavailable ? undefined : COMPLETE_TASK;
  if (pendingUpdate || kind === "junk" || ageMs < CATEGORIZATION_DELAY_MS) return undefined;
  return {
    type: "autoVerdict",
    disposition: kind === "inbox" ? disposition : { ...disposition, destination: undefined },
  };
}

/** Returns undefined if `update` is to be repeated as it is. */
function interpretUpdateRetry(update: MessageUpdate, ageMs: number, context: EventContext): Command | undefined {
  const { junk, statusTag, moveTo } = update;
  const userLabel = getUserLabel(context.record);
  const movesToJunk = moveTo?.kind === "junk";
  const isInJunk = context.state.folder.kind === "junk";
  // The user has since labeled another copy. A move that has happened remains in the log, and can be undone.
  if (userLabel === "ham" && (movesToJunk || junk || statusTag === "suspected")) return isInJunk ? RELOCATE : USER_HAM;
  if (userLabel === "spam" && (junk === false || statusTag === "userHam")) return RELOCATE;
  const isAbandoned = !userLabel && movesToJunk && ageMs >= RESUME_WINDOW_MS && !isInJunk;
  return isAbandoned ? { type: "undoMove" } : undefined;
}
