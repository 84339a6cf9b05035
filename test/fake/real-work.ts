// Tracks the asynchronous work that takes real time, so that virtual time advances only when all of it has finished.
import "fake-indexeddb/auto";
import { setImmediate as waitForNextTick } from "node:timers/promises";

let pendingCount = 0;

export function trackWork<Result>(work: Promise<Result>): Promise<Result> {
  pendingCount++;
  return work.finally(() => pendingCount--);
}

export async function waitUntilIdle(): Promise<void> {
  do await waitForNextTick();
  while (pendingCount > 0);
}

const { transaction: createTransaction } = IDBDatabase.prototype;
IDBDatabase.prototype.transaction = function (...args) {
  const transaction = createTransaction.apply(this, args);
  trackWork(
    new Promise((resolve) => {
      transaction.addEventListener("complete", resolve);
      transaction.addEventListener("abort", resolve);
    }),
  );
  return transaction;
};

const { arrayBuffer } = Blob.prototype;
Blob.prototype.arrayBuffer = function () {
  return trackWork(arrayBuffer.call(this));
};
