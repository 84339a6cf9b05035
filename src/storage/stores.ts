import type { DatabaseProvider } from "./database.ts";
import { ExampleStore } from "./example-store.ts";
import { RecordStore } from "./record-store.ts";
import { SnapshotStore } from "./snapshot-store.ts";
import { StateStore } from "./state-store.ts";

export interface Stores {
  exampleStore: ExampleStore;
  recordStore: RecordStore;
  snapshotStore: SnapshotStore;
  stateStore: StateStore;
}

export function createStores(getDatabase: DatabaseProvider): Stores {
  return {
    exampleStore: new ExampleStore(getDatabase),
    recordStore: new RecordStore(getDatabase),
    snapshotStore: new SnapshotStore(getDatabase),
    stateStore: new StateStore(getDatabase),
  };
}
