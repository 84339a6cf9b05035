import * as v from "valibot";
import { DAY_MS, MINUTE_MS } from "../lib/duration.ts";
import { computeFastHash } from "../lib/hash.ts";
import { getAutoVerdict, getLoggedMove, getUserLabel, listMoves } from "../policy/message-state/record.ts";
import type { MessageRecord } from "../policy/message-state/types.ts";

/** The name of a secondary index, followed by the sort key. All secondary indexes share one multi-entry index. */
export type IndexKey = [string, ...(string | number)[]];

/** A row over 1 KB takes a whole disk page. JSON and hashed keys keep a row well below that. */
export interface RecordRow {
  json: string;
  indexKeys: IndexKey[];
}

/** How long a message stays in the review list. Servers empty the junk folder after about as long. */
export const REVIEW_PERIOD_MS = 30 * DAY_MS;

/** The review list is sorted by confidence, and verdicts by list or rule come last. */
const MAX_CONFIDENCE = 1e9;

const FolderRefSchema = v.object({ folderId: v.string(), kind: v.string() });

/** Only the fields that the code dereferences. A wrong value in another field is harmless. */
const StoredRecordSchema = v.object({
  ...v.entriesFromList(["fingerprint", "headerKey", "messageId", "subject", "sender"], v.string()),
  decidedAt: v.number(),
  decision: v.optional(v.object({ reason: v.object({ kind: v.string() }) })),
  copies: v.array(
    v.object({ folder: FolderRefSchema, move: v.optional(v.object({ from: FolderRefSchema, to: FolderRefSchema })) }),
  ),
});

/** Returns an empty array if `row` is corrupt. */
export function decodeRecord(row: RecordRow): MessageRecord[] {
  try {
    const record: MessageRecord = JSON.parse(row.json);
    return v.is(StoredRecordSchema, record) ? [record] : [];
  } catch {
    return [];
  }
}

export function encodeRecord(record: MessageRecord, now: number): RecordRow {
  return { json: JSON.stringify(record), indexKeys: createIndexKeys(record, now) };
}

/** The local date, such as 2026-01-31. */
export function formatDay(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 10);
}

/** Takes a Message-ID, or a header key, which starts with one. Hashes can collide, so matches must be checked. */
export function getMessageIdIndexKey(text: string): IndexKey {
  return ["header", computeFastHash(text.slice(0, 200).split(" ", 1)[0] as string)];
}

export function getHeaderIndexKey(headerKey: string): IndexKey {
  return [...getMessageIdIndexKey(headerKey), computeFastHash(headerKey)];
}

function createIndexKeys(record: MessageRecord, now: number): IndexKey[] {
  const move = getLoggedMove(record);
  const tieBreaker = computeFastHash(record.fingerprint);
  const modifiedAt = Math.max(record.decidedAt, move?.movedAt ?? 0, record.correctedAt ?? 0);
  const retentionClass = getUserLabel(record) ? "userLabeled" : move ? "moved" : "watched";
  const keys: IndexKey[] = [getHeaderIndexKey(record.headerKey), [retentionClass, modifiedAt]];
  if (move) keys.push(["log", -move.movedAt, tieBreaker]);
  for (const { batchId, undone } of listMoves(record)) if (!undone) keys.push(["batch", batchId]);
  if (record.secondOpinion && record.copies.some(({ folder }) => folder.kind === "junk")) {
    keys.push(["probablyHam", record.secondOpinion.score, tieBreaker]);
  }
  const recentKeys = now - modifiedAt > REVIEW_PERIOD_MS ? [] : createRecentKeys(record, tieBreaker);
  return recentKeys.length > 0 ? [...keys, ...recentKeys, ["recent", modifiedAt]] : keys;
}

/** The keys that a record has only during the review period. */
function createRecentKeys(record: MessageRecord, tieBreaker: string): IndexKey[] {
  const { decision, correctedAt, reviewed, copies } = record;
  const keys: IndexKey[] = [];
  const autoVerdict = getAutoVerdict(record) ?? "ham";
  if (autoVerdict !== "ham") keys.push(["day", autoVerdict, formatDay(record.decidedAt)]);
  if (correctedAt) keys.push(["day", "corrections", formatDay(correctedAt)]);

  if (!decision || decision.reason.kind === "user" || decision.reason.kind === "external") return keys;
  const move = getLoggedMove(record);
  if (record.secondOpinion) return keys;
  if (copies.every(({ folder }) => folder.kind === "trash") || (decision.verdict === "ham" && !move)) return keys;
  const isByScore = decision.reason.kind === "score" && decision.verdict !== "ham";
  keys.push(["review", isByScore ? Math.abs(decision.score ?? 0) : MAX_CONFIDENCE, tieBreaker]);
  if (!reviewed && decision.isLowConfidence && move && !move.undone && !move.hasFailed) keys.push(["lowConfidence"]);
  if (!reviewed && decision.hold === "circuitBreaker") keys.push(["breakerHeld"]);
  return keys;
}
