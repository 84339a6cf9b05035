import "fake-indexeddb/auto";
import { expect, test } from "vitest";
import { DAY_MS } from "../../src/lib/duration.ts";
import { createDatabaseProvider } from "../../src/storage/database.ts";
import { RecordStore } from "../../src/storage/record-store.ts";

function createRecord(fingerprint, decidedAt, reasonKind = "score") {
  const identity = { fingerprint, headerKey: fingerprint, messageId: fingerprint, subject: "", sender: "" };
  const copies = [{ id: 0, accountId: "a", folder: { folderId: "inbox", kind: "inbox" } }];
  return {
    ...identity,
    decidedAt,
    decision: { verdict: "spam", reason: { kind: reasonKind } },
    reviewed: false,
    copies,
  };
}

test("the oldest records beyond a limit are excess, and other mail does not evict user labels", async () => {
  const store = new RecordStore(createDatabaseProvider("limits"));
  await store.commit(
    { records: [createRecord("labeled", 0, "user"), ...[3, 1, 2].map((time) => createRecord(`at ${time}`, time))] },
    0,
  );
  expect(await store.findExcessFingerprints({ watched: 1, moved: 1, userLabeled: 1 })).toEqual(["at 1", "at 2"]);
});

test("a record leaves the review list after 30 days, and remains stored", async () => {
  const store = new RecordStore(createDatabaseProvider("review"));
  const now = 31 * DAY_MS;
  await store.commit({ records: [createRecord("old", 0), createRecord("recent", 2 * DAY_MS)] }, 2 * DAY_MS);
  await store.commit({ records: await store.findPastReviewPeriod(now) }, now);
  expect((await store.iterateIndex("review", 9).next()).value).toMatchObject([{ fingerprint: "recent" }]);
  expect(await store.findByMessageId("old")).toHaveLength(1);
});
