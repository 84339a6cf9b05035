// Version 2 adds the outbox, gives each record a list of copies, and replaces subjects and addresses in the indexes with
// hashes. Examples, extracts and settings are unchanged. A corrupt value is dropped, as version 1 ignored it too.
import { computeSecureHash } from "../../lib/hash.ts";
import { createEntryKey, type FolderIndex } from "../../policy/folder-index.ts";
import { getTaskKey } from "../../policy/message-state/outbox.ts";
import type { FolderKind } from "../../policy/message-state/types.ts";
import { encodeRecord } from "../record-row.ts";
import type { UpgradeTransaction } from "./version-1.ts";
import { convertRecord } from "./version-2-records.ts";

const PAGE_SIZE = 1_000;
const LEDGER_PREFIX = "ledger ";

interface LedgerV1 {
  kind: FolderKind;
  since: number;
  original: boolean;
  restingSince?: number;
  count: number;
  listedAt: number;
  large: boolean;
  freshStamps: number;
  messages: FolderIndex["entries"];
  departed: FolderIndex["tombstones"];
}

type StateConverter = (value: never) => [key: string, value: unknown] | undefined;

/** By the key in version 1. */
const STATE_CONVERTERS: Record<string, StateConverter> = {
  inventory: (inventory: { bytes: number; tallies: { set: string; folder: string }[] }) => {
    const { bytes, tallies, ...rest } = inventory;
    const counts = tallies.map(({ set, folder, ...entry }) => ({ ...entry, labelSetId: set, folderId: folder }));
    return ["exampleStats", { ...rest, byteCount: bytes, counts }];
  },
  selfCheck: ({ scores, suspects }: Record<string, unknown>) => ["validation", { scores, noiseCandidates: suspects }],
  staging: (value) => ["mayHaveOrphanedExtracts", value],
  learnedAccounts: (value) => ["trainedAccountIds", value],
  gatheredCategories: (sources: { set: string; label: string; source: string }[]) => [
    "categorySources",
    sources.map(({ set, label, source }) => ({ labelSetId: set, label, source })),
  ],
  surgeSuspects: (value) => ["breakerEvents", value],
  // A cache, which is filled again on first use.
  contacts: () => undefined,
  sent: ({ recipients, messageIds, folders }: Record<string, Set<string>>) => {
    const hashAll = (texts: Iterable<string> = []) => new Set([...texts].map(computeSecureHash));
    return ["sentMailIndex", { recipientHashes: hashAll(recipients), messageIdHashes: hashAll(messageIds), folders }];
  },
};

function convertLedger({ folderId, ledger }: { folderId: string; ledger: LedgerV1 }): [string, unknown] {
  // A key was the date in seconds, a space, and the header key.
  const hashKey = (key: string) => {
    const spaceIndex = key.indexOf(" ");
    return createEntryKey(Math.round(Number(key.slice(0, spaceIndex)) * 1000), key.slice(spaceIndex + 1));
  };
  const hashKeys = <Value>(map: Map<string, Value>) => new Map([...map].map(([key, value]) => [hashKey(key), value]));
  const index: FolderIndex = {
    kind: ledger.kind,
    watchedSince: ledger.since,
    isWatchedSinceInstall: ledger.original,
    lastCountChangeAt: ledger.restingSince,
    messageCount: ledger.count,
    listedAt: ledger.listedAt,
    isLarge: ledger.large,
    entries: hashKeys(ledger.messages),
    tombstones: hashKeys(ledger.departed),
  };
  return [`folderIndex ${folderId}`, { folderId, index }];
}

function convertSnapshot({ built, added, ...snapshot }: Record<string, unknown>): unknown {
  return { ...snapshot, baseExampleCount: built, incrementalExampleCount: added };
}

function convertOrDrop<Result>(convert: () => Result): Result | undefined {
  try {
    return convert();
  } catch {
    return undefined;
  }
}

export async function migrateToVersion2(transaction: UpgradeTransaction): Promise<void> {
  await migrateRecords(transaction);

  const state = transaction.objectStore("state");
  for (const key of (await state.getAllKeys()).map(String)) {
    const convert = key.startsWith(LEDGER_PREFIX) ? convertLedger : STATE_CONVERTERS[key];
    if (!convert) continue;
    const value = (await state.get(key)) as never;
    const entry = convertOrDrop(() => convert(value));
    await state.delete(key);
    if (entry) await state.put(entry[1], entry[0]);
  }

  const snapshots = transaction.objectStore("snapshots");
  for (const key of await snapshots.getAllKeys()) {
    await snapshots.put(convertSnapshot({ ...(await snapshots.get(key)) }), key);
  }
}

async function migrateRecords(transaction: UpgradeTransaction): Promise<void> {
  const now = Date.now();
  const outbox = transaction.db.createObjectStore("outbox");
  const records = transaction.objectStore("records");
  records.deleteIndex("views");
  records.createIndex("indexKeys", "indexKeys", { multiEntry: true });

  const migrateRow = async (key: IDBValidKey, row: { json: string }) => {
    const converted = convertOrDrop(() => {
      const { record, tasks } = convertRecord(row.json);
      return { newKey: record.fingerprint, newRow: encodeRecord(record, now), tasks };
    });
    await Promise.all([
      converted?.newKey !== key && records.delete(key),
      converted && records.put(converted.newRow, converted.newKey),
      ...(converted?.tasks ?? []).map((task) => outbox.put(task, getTaskKey(task))),
    ]);
  };
  // The only keys that change, from "unread " to "provisional ", move backwards, so no row is visited twice.
  for (let range: IDBKeyRange | undefined; ; ) {
    const [keys, rows] = await Promise.all([records.getAllKeys(range, PAGE_SIZE), records.getAll(range, PAGE_SIZE)]);
    await Promise.all(keys.map((key, index) => migrateRow(key, rows[index])));
    if (keys.length < PAGE_SIZE) return;
    range = IDBKeyRange.lowerBound(keys.at(-1), true);
  }
}
