import { getTaskKey } from "../policy/message-state/outbox.ts";
import type { MessageRecord, OutboxTask } from "../policy/message-state/types.ts";
import { abortOnFailure, type DatabaseProvider } from "./database.ts";
import {
  decodeRecord,
  encodeRecord,
  getHeaderIndexKey,
  getMessageIdIndexKey,
  type IndexKey,
  REVIEW_PERIOD_MS,
} from "./record-row.ts";

/** Each retention class has its own limit, so that a flood of spam cannot evict the user's labels. */
const MAX_RECORD_COUNTS = { watched: 10_000, moved: 50_000, userLabeled: 10_000 };

const PAGE_SIZE = 2_000;
const MAX_RECORDS_PER_MESSAGE_ID = 500;

export type DailyCounter = "spam" | "unsure" | "corrections";

/** Deletions are applied before writes. */
export interface RecordChanges {
  records?: readonly MessageRecord[];
  deletedFingerprints?: readonly string[];
  tasks?: readonly OutboxTask[];
  deletedTasks?: readonly OutboxTask[];
}

/** Arrays sort after strings and numbers, so the range spans every key that starts with `prefix`. */
const createPrefixRange = (prefix: IndexKey) => IDBKeyRange.bound(prefix, [...prefix, []]);

/** The message records and their outbox tasks. Reads omit corrupt rows. */
export class RecordStore {
  constructor(private readonly getDatabase: DatabaseProvider) {}

  async getByFingerprints(fingerprints: readonly string[]): Promise<(MessageRecord | undefined)[]> {
    const { store } = (await this.getDatabase()).transaction("records");
    const rows = await Promise.all(fingerprints.map((fingerprint) => store.get(fingerprint)));
    return rows.map((row) => row && decodeRecord(row)[0]);
  }

  async findByHeaderKeys(headerKeys: readonly string[]): Promise<MessageRecord[][]> {
    const index = (await this.getDatabase()).transaction("records").store.index("indexKeys");
    const findRecords = async (headerKey: string) =>
      (await index.getAll(getHeaderIndexKey(headerKey)))
        .flatMap(decodeRecord)
        .filter((record) => record.headerKey === headerKey);
    return Promise.all(headerKeys.map(findRecords));
  }

  async findByMessageId(messageId: string): Promise<MessageRecord[]> {
    const records = await this.findByPrefix(getMessageIdIndexKey(messageId), MAX_RECORDS_PER_MESSAGE_ID);
    return records.filter((record) => record.messageId === messageId);
  }

  findByIndexKey(key: ["breakerHeld"] | ["probablyHam"] | ["batch", string]): Promise<MessageRecord[]> {
    return this.findByPrefix(key);
  }

  async countByIndexKey(key: ["lowConfidence"] | ["breakerHeld"] | ["day", DailyCounter, string]): Promise<number> {
    return (await this.getDatabase()).countFromIndex("records", "indexKeys", key);
  }

  async countProbableHam(): Promise<number> {
    return (await this.getDatabase()).countFromIndex("records", "indexKeys", createPrefixRange(["probablyHam"]));
  }

  /** Yields the records in the order of an index. The first page is small, as it is often all that is needed. */
  async *iterateIndex(
    indexName: "log" | "review" | "probablyHam",
    firstPageSize: number,
  ): AsyncGenerator<MessageRecord[]> {
    let range = createPrefixRange([indexName]);
    for (let pageSize = firstPageSize; ; pageSize = PAGE_SIZE) {
      const rows = await (await this.getDatabase()).getAllFromIndex("records", "indexKeys", range, pageSize);
      yield rows.flatMap(decodeRecord);
      const lastKey = rows.at(-1)?.indexKeys.find(([name]) => name === indexName);
      if (!lastKey || rows.length < pageSize) return;
      range = IDBKeyRange.bound(lastKey, [indexName, []], true);
    }
  }

  /** Yields at least the records that have a string field starting with `prefix`. It scans the whole store. */
  async *iterateMentioning(prefix: string): AsyncGenerator<MessageRecord[]> {
    const searchText = JSON.stringify(prefix).slice(0, -1);
    for (let range: IDBKeyRange | undefined; ; ) {
      const { store } = (await this.getDatabase()).transaction("records");
      const [keys, rows] = await Promise.all([store.getAllKeys(range, PAGE_SIZE), store.getAll(range, PAGE_SIZE)]);
      yield rows.filter(({ json }) => String(json).includes(searchText)).flatMap(decodeRecord);
      if (keys.length < PAGE_SIZE) return;
      range = IDBKeyRange.lowerBound(keys.at(-1), true);
    }
  }

  /** Returns the records whose review period has ended. Writing them again removes them from the review indexes. */
  async findPastReviewPeriod(now: number): Promise<MessageRecord[]> {
    const range = IDBKeyRange.bound(["recent"], ["recent", now - REVIEW_PERIOD_MS], false, true);
    return (await (await this.getDatabase()).getAllFromIndex("records", "indexKeys", range)).flatMap(decodeRecord);
  }

  /** Returns the fingerprints of the oldest records beyond `maxCounts`. */
  async findExcessFingerprints(maxCounts = MAX_RECORD_COUNTS): Promise<string[]> {
    const database = await this.getDatabase();
    const findExcess = async ([retentionClass, maxCount]: [string, number]) => {
      const range = createPrefixRange([retentionClass]);
      const excessCount = (await database.countFromIndex("records", "indexKeys", range)) - maxCount;
      return excessCount > 0 ? database.getAllKeysFromIndex("records", "indexKeys", range, excessCount) : [];
    };
    return (await Promise.all(Object.entries(maxCounts).map(findExcess))).flat();
  }

  async listTasks(): Promise<OutboxTask[]> {
    return (await (await this.getDatabase()).getAll("outbox")).filter(isValidTask);
  }

  /** Applies `changes` in one transaction. */
  async commit(changes: RecordChanges, now: number): Promise<void> {
    const { records = [], deletedFingerprints = [], tasks = [], deletedTasks = [] } = changes;
    if (records.length + deletedFingerprints.length + tasks.length + deletedTasks.length === 0) return;
    const transaction = (await this.getDatabase()).transaction(["records", "outbox"], "readwrite");
    const [recordStore, outbox] = [transaction.objectStore("records"), transaction.objectStore("outbox")];
    await abortOnFailure(transaction, () =>
      Promise.all([
        ...deletedFingerprints.map(async (fingerprint) => recordStore.delete(fingerprint)),
        ...deletedTasks.map(async (task) => outbox.delete(getTaskKey(task))),
        ...records.map(async (record) => recordStore.put(encodeRecord(record, now), record.fingerprint)),
        ...tasks.map(async (task) => outbox.put(task, getTaskKey(task))),
      ]),
    );
  }

  async clear(): Promise<void> {
    const transaction = (await this.getDatabase()).transaction(["records", "outbox"], "readwrite");
    const requests = [transaction.objectStore("records").clear(), transaction.objectStore("outbox").clear()];
    await Promise.all([transaction.done, ...requests]);
  }

  private async findByPrefix(prefix: IndexKey, maxCount?: number): Promise<MessageRecord[]> {
    const database = await this.getDatabase();
    const rows = await database.getAllFromIndex("records", "indexKeys", createPrefixRange(prefix), maxCount);
    return rows.flatMap(decodeRecord);
  }
}

/** Every task is loaded at each wake-up, and a schema check would be slow with the JIT off. */
function isValidTask(task: OutboxTask | undefined): boolean {
  if (typeof task?.fingerprint !== "string" || typeof task.createdAt !== "number") return false;
  return task.action?.type === "apply" ? Boolean(task.action.update) : typeof task.action?.type === "string";
}
