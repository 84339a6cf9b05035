import type { JunkLabel } from "../../classifier/types.ts";
import { JUNK_LABEL_SET_ID } from "../label-sets.ts";
import { STATUS_TAG_KEYS, TAG_PREFIX } from "../tags.ts";
import { getAutoVerdict, getUserLabel, listMoves } from "./record.ts";
import type {
  ApplyTask,
  CategoryCorrection,
  Command,
  CopyRecord,
  CopySnapshot,
  CopyState,
  Disposition,
  Effect,
  EventContext,
  FolderRef,
  HoldReason,
  LabelsBySetId,
  MessageRecord,
  MessageUpdate,
  Move,
  Transition,
} from "./types.ts";

const MAX_COPY_COUNT = 50;
const FILED_DECISION = { verdict: "ham", reason: { kind: "filed" } } as const;

/** A transition under construction. `copy` is not yet part of `record`. */
interface Draft {
  record: MessageRecord;
  copy: CopyRecord;
  update?: MessageUpdate;
  effects?: Effect[];
}

/**
 * Applies `command` to a message's record. A message that the user has labeled ham, or whose move to a junk folder was
 * undone, is moved to a junk folder only by a later user label.
 */
export function reduceMessageState(command: Command, context: EventContext): Transition {
  const { state, now } = context;
  const record = context.record ?? { ...state.identity, decidedAt: now, reviewed: false, copies: [] };
  const shouldRelocate = isRelocating(command);
  const copy = context.copy && !shouldRelocate ? addReceivedTime(context.copy, state) : locateCopy(record, context);
  const draft = applyCommand({ record, copy }, command, context);

  const effects = [...(draft.effects ?? [])];
  const update = draft.update && omitNoOps(draft.update, state);
  if (update) effects.push({ type: "apply", update, sourceFolderId: state.folder.folderId });
  // A copy that is seen at a new location invalidates the update that was computed for the old one.
  const cancelledTypes: Effect["type"][] = shouldRelocate ? ["apply"] : [];
  if (command.type === "categoryLabel" || command.type === "file") cancelledTypes.push("verifyCategoryTags");
  if (command.type === "file" || command.type === "undoMove") cancelledTypes.push("categorize");
  const finalCopy = update?.moveTo ? { ...draft.copy, folder: update.moveTo } : draft.copy;
  if (command.type === "userLabel" || command.type === "implicitHam" || finalCopy.folder.kind === "junk") {
    cancelledTypes.push("trainIfRetained");
  }
  if (command.type === "revert") cancelledTypes.push("train", "verifyTag", "categorize");
  return { record: putCopy(draft.record, finalCopy), copyId: copy.id, effects, cancelledTypes };
}

/** The other commands may stem from a header that predates a move by the add-on. */
function isRelocating(command: Command): boolean {
  switch (command.type) {
    case "implicitHam":
    case "categoryLabel":
      return command.shouldRelocate === true;
    case "externalFlag":
    case "startRetention":
    case "repeatEffect":
    case "completeTask":
      return false;
    default:
      return true;
  }
}

function getNextCopyId({ copies }: MessageRecord): number {
  return Math.max(-1, ...copies.map(({ id }) => id)) + 1;
}

/** A copy that was recorded while it was unavailable lacks the time, and would match every later delivery. */
function addReceivedTime(copy: CopyRecord, { receivedAt }: CopyState): CopyRecord {
  return copy.receivedAt === undefined && receivedAt !== undefined ? { ...copy, receivedAt } : copy;
}

function locateCopy(record: MessageRecord, { copy, state }: EventContext): CopyRecord {
  const { accountId, folder, receivedAt = copy?.receivedAt } = state;
  return { ...copy, id: copy?.id ?? getNextCopyId(record), accountId, folder, receivedAt };
}

function putCopy(record: MessageRecord, copy: CopyRecord): MessageRecord {
  if (record.copies.includes(copy)) return record;
  const others = record.copies.filter(({ id }) => id !== copy.id);
  if (others.length >= MAX_COPY_COUNT) {
    // An undone move is what keeps further copies out of the junk folder, so it is evicted last.
    const evicted = others.find(({ move }) => !move) ?? others.find(({ move }) => !move?.undone);
    others.splice(evicted ? others.indexOf(evicted) : 0, 1);
  }
  return { ...record, copies: [...others, copy] };
}

function applyCommand(draft: Draft, command: Command, context: EventContext): Draft {
  const { record, copy } = draft;
  switch (command.type) {
    case "relocate":
    case "completeTask":
      return draft;
    case "userLabel":
      return applyUserLabel(draft, command, context);
    case "implicitHam":
      return { ...draft, effects: [createTrainEffect(JUNK_LABEL_SET_ID, "ham", false)] };
    case "autoVerdict": {
      const result = applyDisposition(draft, command.disposition, context);
      const isRetained = command.shouldStartRetention && result.update?.moveTo?.kind !== "junk";
      return isRetained ? { ...result, effects: [{ type: "trainIfRetained" }] } : result;
    }
    case "externalVerdict": {
      if (getUserLabel(record) || record.decision?.verdict === "spam") return draft;
      const { score, warnings } = record.decision ?? {};
      const decision = { verdict: "spam", reason: { kind: "external" }, score, warnings } as const;
      return { copy, record: { ...record, decision } };
    }
    case "externalFlag":
      return { record, copy: { ...copy, externallyFlaggedAt: context.now } };
    case "categoryLabel":
      return applyCorrection(draft, command.correction, command.shouldRelocate);
    case "file":
      return fileMessage(draft, command, context);
    case "startRetention":
      return { ...draft, effects: [{ type: "trainIfRetained" }] };
    case "assumeInJunk":
      return { record, copy: { ...copy, folder: { ...copy.folder, kind: "junk" } } };
    case "undoMove":
      return undoMove(draft, command.moveTo);
    case "revert":
      return revertToSnapshot(draft, command.snapshot);
    case "secondOpinion":
      return applySecondOpinion(draft, command, context);
    case "releaseHold":
      return moveToJunk(draft, command.moveTo, context);
    case "repeatEffect":
      return command.effect.type === "apply"
        ? { ...draft, update: command.effect.update }
        : { ...draft, effects: [command.effect] };
  }
}

function createTrainEffect(labelSetId: string, label: string, isUserLabel = true): Effect {
  return { type: "train", labelSetId, label, isUserLabel };
}

function createTrainEffects(labels: LabelsBySetId = {}): Effect[] {
  return Object.entries(labels).map(([labelSetId, label]) => createTrainEffect(labelSetId, label));
}

/** Replaces only the tags that the add-on may have assigned. A tag that the user set stays. */
function applyCorrection(draft: Draft, { labels, tagReplacements }: CategoryCorrection, wasMoved: boolean): Draft {
  const { record, copy } = draft;
  const effects = createTrainEffects(labels);
  const replaced = tagReplacements.filter(
    ({ oldTag }) => oldTag.startsWith(TAG_PREFIX) || record.tags?.includes(oldTag),
  );
  if (replaced.length === 0) return { ...draft, effects };
  const removedTags = replaced.map(({ oldTag }) => oldTag);
  const update = { removedTags, tags: replaced.flatMap(({ newTag }) => newTag ?? []) };
  if (wasMoved) effects.push({ type: "verifyCategoryTags", update });
  const tags = [...(record.tags ?? []).filter((tag) => !removedTags.includes(tag)), ...update.tags];
  return { record: { ...record, tags }, copy, update, effects };
}

/** The log lists only messages that have a decision. */
function fileMessage(draft: Draft, command: Extract<Command, { type: "file" }>, context: EventContext): Draft {
  const record = { ...draft.record, decision: draft.record.decision ?? FILED_DECISION };
  const moved = addMove(applyCorrection({ ...draft, record }, command.correction, false), command.moveTo, context);
  const { move } = moved.copy;
  return { ...moved, copy: { ...moved.copy, move: move && { ...move, undoLabels: command.undoLabels } } };
}

function setUserLabel(record: MessageRecord, label: JunkLabel, labeledAt: number): MessageRecord {
  const autoVerdict = getAutoVerdict(record);
  return {
    ...record,
    decision: { verdict: label, reason: { kind: "user" }, score: record.decision?.score },
    autoVerdict,
    secondOpinion: undefined,
    userLabeledAt: labeledAt,
    isLabelVerified: true,
    correctedAt: autoVerdict && autoVerdict !== label ? (record.correctedAt ?? labeledAt) : undefined,
    reviewed: true,
  };
}

/** Ham is tagged, so that the label reaches the user's other computers. */
function applyUserLabel(draft: Draft, command: Extract<Command, { type: "userLabel" }>, context: EventContext): Draft {
  const { label, moveTo, shouldSkipUpdate, shouldVerifyTag } = command;
  const record = setUserLabel(draft.record, label, context.now);
  const copy = { ...draft.copy, externallyFlaggedAt: undefined };
  const effects = [createTrainEffect(JUNK_LABEL_SET_ID, label)];
  if (label === "spam") {
    const { statusTag, folder } = context.state;
    const keepsTag = statusTag === "autoJunked" && folder.kind === "junk";
    const update = { junk: true, statusTag: keepsTag ? statusTag : "none", removedTags: record.tags } as const;
    return addMove({ record, copy, effects, update }, moveTo, context);
  }
  if (shouldVerifyTag) effects.push({ type: "verifyTag" });
  const isRescue = moveTo || shouldVerifyTag || (draft.record.decision?.verdict ?? "ham") !== "ham";
  if (isRescue && context.hasCategories) effects.push({ type: "categorize" });
  return {
    record,
    copy: copy.move?.to.kind === "junk" ? markUndone(copy) : copy,
    effects,
    update: shouldSkipUpdate ? undefined : { junk: false, statusTag: "userHam", moveTo },
  };
}

/** The add-on's own verdicts are never training labels. */
function applyDisposition(draft: Draft, disposition: Disposition, context: EventContext): Draft {
  const { decision, destination, tags } = disposition;
  const { copy, record: previous } = draft;
  const userLabel = getUserLabel(previous);
  if (userLabel && userLabel !== decision.verdict) return draft;
  const isChanged = decision.verdict !== previous.decision?.verdict;
  const record = {
    ...previous,
    decision: userLabel && decision.reason.kind !== "user" ? previous.decision : decision,
    ...(isChanged && { decidedAt: context.now, reviewed: false }),
  };
  if (decision.verdict === "unsure") {
    const tagged: Draft = { record, copy, update: { statusTag: decision.warnings ? "warning" : "unsure" } };
    return copy.move ? tagged : addMove(tagged, destination, context);
  }
  const undoneMoves = listMoves(previous).filter(({ undone, hasFailed }) => undone && !hasFailed);
  if (decision.verdict === "ham") {
    const { statusTag } = context.state;
    const update: MessageUpdate = { statusTag: statusTag && statusTag !== "userHam" ? "none" : undefined, tags };
    if (tags?.length) update.removedTags = previous.tags?.filter((tag) => !tags.includes(tag));
    const tagged = { record: tags?.length ? { ...record, tags } : record, copy, update };
    // A rescue undoes a move too, but says nothing against the category's folder.
    const wasUndone = undoneMoves.some(({ to }) => !userLabel || (to.kind !== "junk" && to.kind !== "unsure"));
    return wasUndone ? tagged : addMove(tagged, destination, context);
  }
  // Filing replaces the undone move of a copy, so the earlier hold counts too.
  const wasRestored = previous.decision?.hold === "moveUndone" || undoneMoves.some(({ to }) => to.kind === "junk");
  if (!userLabel && wasRestored) return holdAsUndone({ record, copy });
  if (record.decision?.hold || !destination)
    return { record, copy, update: { statusTag: "suspected", tags: getWarningTags(record) } };
  return moveToJunk({ record, copy }, destination, context);
}

/** Spam keeps its own status tag, which the add-on on other computers relies on. */
function getWarningTags({ decision }: MessageRecord): string[] {
  return decision?.warnings ? [STATUS_TAG_KEYS.warning] : [];
}

function setHold(record: MessageRecord, hold: HoldReason | undefined): MessageRecord {
  return { ...record, decision: record.decision && { ...record.decision, hold } };
}

function moveToJunk({ record, copy }: Draft, junkFolder: FolderRef, context: EventContext): Draft {
  const update = { junk: true, statusTag: "autoJunked", tags: getWarningTags(record) } as const;
  return addMove({ record: setHold(record, undefined), copy, update }, junkFolder, context);
}

/** Adds a move to the draft's update, and logs it. */
function addMove(draft: Draft, to: FolderRef | undefined, { state, now, batchId }: EventContext): Draft {
  if (!to || to.folderId === state.folder.folderId) return draft;
  const isUserInitiated = getUserLabel(draft.record) !== undefined;
  const move: Move = { from: state.folder, to, batchId, movedAt: now, undone: false, isUserInitiated };
  return { ...draft, copy: { ...draft.copy, move }, update: { ...draft.update, moveTo: to } };
}

function markUndone(copy: CopyRecord): CopyRecord {
  return { ...copy, move: copy.move && { ...copy.move, undone: true } };
}

function undoMove({ record, copy }: Draft, moveTo: FolderRef | undefined): Draft {
  const undone = { record, copy: markUndone(copy) };
  const isCategoryMove = moveTo && copy.move?.to.kind !== "junk";
  const draft: Draft = isCategoryMove ? undone : holdAsUndone(undone);
  return { ...draft, update: { ...draft.update, moveTo }, effects: createTrainEffects(copy.move?.undoLabels) };
}

/** The caller restores the examples. */
function revertToSnapshot({ record, copy }: Draft, snapshot: CopySnapshot): Draft {
  const { junk, statusTag = "none", folder: moveTo } = snapshot;
  // Only the tags that the add-on assigns: the others are the user's.
  const tags = snapshot.record.tags?.filter((tag) => snapshot.tags.includes(tag));
  const removedTags = record.tags?.filter((tag) => !snapshot.tags.includes(tag));
  return {
    record: { ...snapshot.record, copies: record.copies },
    copy: { ...copy, move: snapshot.record.copies.find(({ id }) => id === copy.id)?.move },
    update: { junk, statusTag, tags, removedTags, moveTo },
  };
}

/** A rescue is the add-on's own verdict, and so no training label. */
function applySecondOpinion(
  draft: Draft,
  { opinion, moveTo }: Extract<Command, { type: "secondOpinion" }>,
  context: EventContext,
): Draft {
  const { record, copy } = applyCommand(draft, { type: "externalVerdict" }, context);
  if (!opinion || !moveTo) return { copy, record: { ...record, secondOpinion: opinion } };
  const decision = { verdict: "ham", reason: opinion.reason, score: opinion.score } as const;
  const rescued = { ...record, decision, decidedAt: context.now, reviewed: false, secondOpinion: undefined };
  return addMove({ record: rescued, copy, update: { junk: false, statusTag: "none" } }, moveTo, context);
}

/** Spam that is outside the junk folder without a user label stays there, and is not a training example. */
function holdAsUndone({ record, copy }: Draft): Draft {
  return {
    record: setHold(record, copy.move?.hasFailed ? "moveFailed" : "moveUndone"),
    copy,
    update: { junk: false, statusTag: "suspected", tags: getWarningTags(record) },
  };
}

/** Omits the parts of an update that `state` satisfies already, to save calls to the server. */
function omitNoOps(requested: MessageUpdate, state: CopyState): MessageUpdate | undefined {
  const { statusTag, tags, removedTags, junk, moveTo } = requested;
  const update: MessageUpdate = {};
  if (statusTag !== undefined && statusTag !== (state.statusTag ?? "none")) update.statusTag = statusTag;
  if (tags?.length) update.tags = tags;
  if (removedTags?.length) update.removedTags = removedTags;
  if (junk !== undefined && junk !== state.junk) update.junk = junk;
  if (moveTo && moveTo.folderId !== state.folder.folderId) update.moveTo = moveTo;
  return Object.keys(update).length > 0 ? update : undefined;
}

/** Returns `record` itself if it states the result already, or if `task` is not for the logged move of its copy. */
export function setMoveResult(record: MessageRecord, { copyId, action }: ApplyTask, hasFailed: boolean): MessageRecord {
  const copy = record.copies.find(({ id }) => id === copyId);
  const move = copy?.move;
  if (!move || move.to.folderId !== action.update.moveTo?.folderId || hasFailed === Boolean(move.hasFailed))
    return record;
  return putCopy(record, { ...copy, move: { ...move, hasFailed: hasFailed || undefined } });
}

export function markReviewed(record: MessageRecord): MessageRecord {
  return { ...record, reviewed: true };
}

/**
 * Merges the record that was kept while a message could not be parsed into its real `record`. The later user label
 * wins. The ids of the provisional copies are raised by `copyIdOffset`.
 */
export function mergeProvisionalRecord(
  provisional: MessageRecord,
  record: MessageRecord | undefined,
  fingerprint: string,
): { record: MessageRecord; copyIdOffset: number } {
  if (!record) return { record: { ...provisional, fingerprint }, copyIdOffset: 0 };
  const copyIdOffset = getNextCopyId(record);
  const copies = [...record.copies, ...provisional.copies.map((copy) => ({ ...copy, id: copy.id + copyIdOffset }))];
  const label = getUserLabel(provisional);
  const { userLabeledAt = 0 } = provisional;
  const isNewer = label && userLabeledAt >= (record.userLabeledAt ?? 0);
  return { record: { ...(isNewer ? setUserLabel(record, label, userLabeledAt) : record), copies }, copyIdOffset };
}
