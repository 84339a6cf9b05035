import type { IDBPTransaction } from "idb";

/** A migration must await nothing but requests of this transaction, or the transaction commits early. */
export type UpgradeTransaction = IDBPTransaction<unknown, string[], "versionchange">;

export async function migrateToVersion1({ db: database }: UpgradeTransaction): Promise<void> {
  const examples = database.createObjectStore("examples", { keyPath: ["fingerprint", "set"] });
  examples.createIndex("set", "set");
  examples.createIndex("sequence", ["set", "sequence"]);
  examples.createIndex("sender", ["sender", "set"]);
  database.createObjectStore("extracts", { keyPath: "fingerprint" });
  database.createObjectStore("snapshots");
  database.createObjectStore("state");
  database.createObjectStore("records").createIndex("views", "views", { multiEntry: true });
}
