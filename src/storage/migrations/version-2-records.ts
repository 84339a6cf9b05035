import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { getProvisionalKey } from "../../policy/message-state/record.ts";
import { TAG_VERIFICATION_MS } from "../../policy/message-state/retry-policy.ts";
import type {
  CopyRecord,
  Decision,
  Effect,
  FolderRef,
  HoldReason,
  MessageIdentity,
  MessageRecord,
  MessageUpdate,
  Move,
  OutboxTask,
  Reason,
  StatusTag,
} from "../../policy/message-state/types.ts";
import type { Verdict } from "../../policy/thresholds.ts";

interface MoveV1 extends Pick<Move, "from" | "to" | "undone"> {
  run: string;
  time: number;
  ordered: boolean;
}

interface DecisionV1 extends Pick<Decision, "verdict" | "score"> {
  reason: Reason | { kind: "someoneElse" };
  hold?: string;
  doubtful?: boolean;
}

interface RecordV1 extends MessageIdentity, Pick<MessageRecord, "correctedAt" | "tags" | "reviewed"> {
  time: number;
  decision?: DecisionV1;
  place: FolderRef;
  account: string;
  delivered?: number;
  flaggedByOtherAt?: number;
  ownVerdict?: Verdict;
  saidAt?: number;
  move?: MoveV1;
  earlierMoves?: MoveV1[];
  pending?: { folderId: string; change: Omit<MessageUpdate, "statusTag"> & { mark?: string }; time: number };
  untaught?: { label: string; explicit: boolean };
  untaughtCategories?: Record<string, string>;
  untaughtSince?: number;
  recheckUntil?: number;
  readAt?: number;
}

const RENAMED_HOLDS: Record<string, HoldReason> = {
  keptSender: "trustedSender",
  surge: "circuitBreaker",
  notArrived: "notNewMail",
  putBack: "moveUndone",
};
const RENAMED_TAGS: Record<string, StatusTag> = { filed: "autoJunked", held: "suspected", rescued: "userHam" };

/** The copy that a version 1 record's own fields describe. */
const MAIN_COPY_ID = 0;

/** Converts the JSON of a version 1 record. Throws if it is corrupt. */
export function convertRecord(json: string): { record: MessageRecord; tasks: OutboxTask[] } {
  const old: RecordV1 = JSON.parse(json);
  const { headerKey, messageId, subject, sender, correctedAt, tags, reviewed } = old;
  const fingerprint = old.fingerprint.startsWith("unread ") ? getProvisionalKey(headerKey) : old.fingerprint;
  const record: MessageRecord = {
    ...{ fingerprint, headerKey, messageId, subject, sender, correctedAt, tags, reviewed },
    decidedAt: old.time,
    decision: old.decision && convertDecision(old.decision),
    autoVerdict: old.ownVerdict,
    userLabeledAt: old.saidAt,
    copies: createCopies(old),
  };
  const tasks = listEffects(old).map(([action, createdAt]) => ({
    fingerprint,
    copyId: MAIN_COPY_ID,
    action,
    createdAt,
  }));
  return { record, tasks };
}

function convertDecision({ verdict, reason, hold, score, doubtful }: DecisionV1): Decision {
  return {
    verdict,
    reason: reason.kind === "someoneElse" ? { kind: "external" } : reason,
    hold: hold === undefined ? undefined : (RENAMED_HOLDS[hold] ?? (hold as HoldReason)),
    score,
    isLowConfidence: doubtful,
  };
}

function convertMove({ from, to, run, time, undone, ordered }: MoveV1): Move {
  return { from, to, batchId: run, movedAt: time, undone, isUserInitiated: ordered };
}

/** A folder's id is its account's id, "://" and its path. */
const getAccountId = ({ folderId }: FolderRef) => folderId.split(":/", 1)[0] as string;

/** Of the other copies, version 1 stored only the moves. */
function createCopies(old: RecordV1): CopyRecord[] {
  const { place, account, move, earlierMoves = [] } = old;
  const isMainCopyMove = move && (move.to.folderId === place.folderId || getAccountId(move.from) === account);
  const mainCopy: CopyRecord = {
    id: MAIN_COPY_ID,
    accountId: account,
    folder: place,
    receivedAt: old.delivered,
    externallyFlaggedAt: old.flaggedByOtherAt,
    move: isMainCopyMove ? convertMove(move) : undefined,
  };
  const otherMoves = move && !isMainCopyMove ? [move, ...earlierMoves] : earlierMoves;
  const otherCopies = otherMoves.map((otherMove, index): CopyRecord => {
    const folder = otherMove.undone ? otherMove.from : otherMove.to;
    return { id: MAIN_COPY_ID + 1 + index, accountId: getAccountId(folder), folder, move: convertMove(otherMove) };
  });
  return [mainCopy, ...otherCopies];
}

function listEffects(old: RecordV1): [action: Effect, createdAt: number][] {
  const { pending, untaught, untaughtCategories = {}, untaughtSince = old.time, recheckUntil, readAt } = old;
  const effects: [Effect, number][] = [];
  if (pending) {
    const { mark, ...change } = pending.change;
    const update = { ...change, ...(mark && { statusTag: RENAMED_TAGS[mark] ?? (mark as StatusTag) }) };
    effects.push([{ type: "apply", update, sourceFolderId: pending.folderId }, pending.time]);
  }
  const addTraining = (labelSetId: string, label: string, isUserLabel: boolean) =>
    effects.push([{ type: "train", labelSetId, label, isUserLabel }, untaughtSince]);
  if (untaught) addTraining(JUNK_LABEL_SET_ID, untaught.label, untaught.explicit);
  for (const [labelSetId, label] of Object.entries(untaughtCategories)) addTraining(labelSetId, label, true);
  if (recheckUntil) effects.push([{ type: "verifyTag" }, recheckUntil - TAG_VERIFICATION_MS]);
  if (readAt !== undefined) effects.push([{ type: "trainIfRetained" }, readAt]);
  return effects;
}
