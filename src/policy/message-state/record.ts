// Queries on a MessageRecord.
import type { JunkLabel } from "../../classifier/types.ts";
import type { Verdict } from "../thresholds.ts";
import type { ApplyTask, CopyRecord, CopyState, MailEvent, MessageRecord, Move } from "./types.ts";

/** The record key of a message that cannot be parsed, and so has no fingerprint. */
export function getProvisionalKey(headerKey: string): string {
  return `provisional ${headerKey}`;
}

export function getUserLabel(record: MessageRecord | undefined): JunkLabel | undefined {
  if (record?.decision?.reason.kind !== "user") return undefined;
  return record.decision.verdict === "spam" ? "spam" : "ham";
}

export function getAutoVerdict({ decision, autoVerdict }: MessageRecord): Verdict | undefined {
  if (decision?.reason.kind === "user") return autoVerdict;
  return decision?.reason.kind === "external" || decision?.reason.kind === "filed" ? undefined : decision?.verdict;
}

export function listMoves(record: MessageRecord | undefined): Move[] {
  return record?.copies.flatMap(({ move }) => move ?? []) ?? [];
}

/** The move that represents the message in the log: the newest that can be undone, or else the newest. */
export function getLoggedMove(record: MessageRecord): Move | undefined {
  return listMoves(record).sort((a, b) => Number(a.undone) - Number(b.undone) || b.movedAt - a.movedAt)[0];
}

/** Whether the user has confirmed an automatic move, so that undoing its batch skips it. */
export function isMoveConfirmed({ to, isUserInitiated }: Move, record: MessageRecord): boolean {
  return to.kind === "junk" && !isUserInitiated && getUserLabel(record) === "spam";
}

/** Whether the add-on moved it to a junk folder, and the user has not labeled it. */
export function isUnconfirmedJunk(record: MessageRecord | undefined): boolean {
  return !getUserLabel(record) && listMoves(record).some(({ to }) => to.kind === "junk");
}

/** An unknown time counts as a match, except that a copy cannot have been received after it was moved. */
export function matchesReceivedTime({ receivedAt, move }: CopyRecord, state: CopyState): boolean {
  if (!state.isParsed) return true;
  if (receivedAt !== undefined) return receivedAt === state.receivedAt;
  return !move || (state.receivedAt ?? 0) <= move.movedAt;
}

export function isSameDelivery(copy: CopyRecord, state: CopyState): boolean {
  return copy.accountId === state.accountId && matchesReceivedTime(copy, state);
}

/**
 * Returns the element of `copies` that `event` is about, or undefined if `state` describes a further copy. A copy whose
 * move is among `pendingUpdates` may be in either folder.
 */
export function findCopy(
  copies: readonly CopyRecord[],
  state: CopyState,
  event: MailEvent,
  pendingUpdates: readonly ApplyTask[] = [],
): CopyRecord | undefined {
  const folderId = "from" in event ? event.from.folderId : state.folder.folderId;
  const candidates = copies.filter((copy) => matchesReceivedTime(copy, state));
  const isLeavingFolder = ({ id }: CopyRecord) =>
    pendingUpdates.some(({ copyId, action }) => copyId === id && action.sourceFolderId === folderId);
  const inFolder = candidates.find(({ folder }) => folder.folderId === folderId) ?? candidates.find(isLeavingFolder);
  if (inFolder) return inFolder;
  const inAccount = candidates.filter(({ accountId }) => accountId === state.accountId);
  // The event may predate a move by the add-on.
  if (event.kind === "junkFlagChanged" || event.kind === "read") return inAccount[0];
  const movedElsewhere = inAccount.find(({ folder, move }) => folder.kind !== "junk" && (!move || move.undone));
  if (event.kind === "discovered" && state.folder.kind === "junk") {
    return movedElsewhere ?? inAccount.find(({ folder }) => folder.kind !== "junk");
  }
  const isTagged = state.statusTag === "autoJunked";
  const fromJunk = [...inAccount, ...(isTagged ? candidates : [])].find(({ folder }) => folder.kind === "junk");
  if (!fromJunk) return movedElsewhere;
  if (isTagged) return fromJunk;
  if (event.kind !== "discovered") return movedElsewhere;
  // A copy that the add-on junked has its tag, unless the server stores none. Then only the Received time identifies it.
  const wasAutoJunked = fromJunk.move?.to.kind === "junk" && !fromJunk.move.undone && !fromJunk.move.isUserInitiated;
  const isIdentifiable = state.statusTag !== undefined || state.receivedAt !== undefined;
  return !wasAutoJunked || isIdentifiable ? fromJunk : movedElsewhere;
}
