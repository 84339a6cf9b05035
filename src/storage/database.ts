import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from "idb";
import { type LazyAsync, lazyAsync } from "../lib/lazy.ts";
import type { MessageExtract } from "../mail/extract.ts";
import type { OutboxTask } from "../policy/message-state/types.ts";
import { MIGRATIONS } from "./migrations/index.ts";
import type { IndexKey, RecordRow } from "./record-row.ts";
import type { StoredExample } from "./schemas.ts";

const DATABASE_NAME = "lz-spam-filter";
export const DATABASE_VERSION = MIGRATIONS.length;

export interface Schema extends DBSchema {
  examples: {
    key: [fingerprint: string, labelSetId: string];
    value: StoredExample;
    indexes: {
      set: string;
      sequence: [labelSetId: string, sequence: number];
      sender: [sender: string, labelSetId: string];
    };
  };
  /** By fingerprint. */
  extracts: { key: string; value: MessageExtract };
  /** By label set id. */
  snapshots: { key: string; value: unknown };
  /** By fingerprint. */
  records: { key: string; value: RecordRow; indexes: { indexKeys: IndexKey } };
  /** By task key. */
  outbox: { key: string; value: OutboxTask };
  /** See state-store.ts. */
  state: { key: string; value: unknown };
}

export type Database = IDBPDatabase<Schema>;
export type DatabaseProvider = () => Promise<Database>;
export type Transaction<Mode extends IDBTransactionMode> = IDBPTransaction<Schema, StoreNames<Schema>[], Mode>;

/** Opens the database on first use. All pending migrations run in one transaction, so they apply fully or not at all. */
export function createDatabaseProvider(name = DATABASE_NAME): DatabaseProvider {
  const getDatabase: LazyAsync<Database> = lazyAsync(() =>
    openDB<Schema>(name, DATABASE_VERSION, {
      upgrade(_database, oldVersion, _newVersion, transaction) {
        const migrate = async () => {
          for (const migration of MIGRATIONS.slice(oldVersion)) await migration(transaction as never);
        };
        abortOnFailure(transaction, migrate).catch(console.error);
      },
      // An open connection would block the next version's upgrade.
      blocking(_currentVersion, _blockedVersion, { target }) {
        (target as IDBDatabase).close();
        getDatabase.reset();
      },
      terminated: () => getDatabase.reset(),
    }),
  );
  return getDatabase;
}

/** Resolves once `transaction` has committed. `work` must await nothing but requests of that transaction. */
export async function abortOnFailure<Result>(
  transaction: Pick<IDBTransaction, "abort" | "error"> & { done: Promise<void> },
  work: () => Promise<Result>,
): Promise<Result> {
  const settled = transaction.done.catch(() => undefined);
  try {
    const result = await work();
    await transaction.done;
    return result;
  } catch (error) {
    try {
      transaction.abort();
    } catch {
      // It has finished already.
    }
    await settled;
    // The requests after a failed one report only an AbortError.
    throw transaction.error ?? error;
  }
}

export function isDiskFull(error: unknown): boolean {
  return error instanceof DOMException && error.name === "QuotaExceededError";
}
