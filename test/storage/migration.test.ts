// profile.json.gz holds the database that release 0.1.0 wrote while it ran on a FakeMailClient, and that client's mail.
// Its model snapshots are truncated to 1 KB, so they are rejected as those of another model format are.
import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { gunzipSync } from "node:zlib";
import { openDB } from "idb";
import { expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS, MINUTE_MS } from "../../src/lib/duration.ts";
import { createDatabaseProvider, DATABASE_VERSION } from "../../src/storage/database.ts";
import { createStores } from "../../src/storage/stores.ts";
import { createFixture, INBOX } from "../fake/fixture.ts";

const readFixture = (name) => readFileSync(new URL(`../fixtures/format-1/${name}`, import.meta.url));

function reviveValue(_, value) {
  if (value?.$map) return new Map(value.$map);
  if (value?.$set) return new Set(value.$set);
  return value?.$blob ? new Blob([Buffer.from(value.$blob, "base64")]) : value;
}

async function createVersion1(stores) {
  const database = await openDB("lz-spam-filter", 1, {
    upgrade(database) {
      for (const { name, keyPath, indexes, rows } of stores) {
        const store = database.createObjectStore(name, { keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, { multiEntry: index.multiEntry });
        for (const [key, value] of rows) store.put(value, keyPath ? undefined : key);
      }
    },
  });
  database.close();
}

/** `extraRows` is by store name. The add-on is not started. */
async function loadProfile(extraRows = {}) {
  const { time, stores, ...mailbox } = JSON.parse(gunzipSync(readFixture("profile.json.gz")).toString(), reviveValue);
  const fixture = createFixture();
  fixture.clock.time = time + MINUTE_MS;
  // The migration reads the system time.
  const spy = vi.spyOn(Date, "now").mockImplementation(fixture.clock.now);
  onTestFinished(() => spy.mockRestore());
  Object.assign(fixture.mail, mailbox).reassignIds();
  await createVersion1(stores.map((store) => ({ ...store, rows: [...store.rows, ...(extraRows[store.name] ?? [])] })));
  return fixture;
}

async function upgradeProfile() {
  const fixture = await loadProfile();
  await fixture.restart();
  return fixture;
}

const findMessage = ({ mail }, subject) => mail.messages.find((message) => message.subject === subject);

function dumpDatabase(fixture) {
  return fixture.withDatabase(async (database) => ({
    version: database.version,
    stores: await Promise.all([...database.objectStoreNames].map((name) => database.getAll(name))),
  }));
}

test("examples, user labels and settings are retained, and the models are rebuilt", async () => {
  const fixture = await loadProfile();
  const labelsBefore = await fixture.getStoredLabels();
  await fixture.restart();
  expect((await dumpDatabase(fixture)).version).toBe(DATABASE_VERSION);
  expect(await fixture.getStoredLabels()).toEqual(new Map([...labelsBefore, ["Waiting label", "ham!"]]));
  expect([labelsBefore.get("Rescued"), labelsBefore.get("Junked")]).toEqual(["ham!", "spam!"]);
  const hamCount = [...labelsBefore.values()].filter((label) => label.startsWith("ham")).length;
  expect(await fixture.request("getTrainingStatus")).toMatchObject({
    exampleCounts: { ham: hamCount + 1, spam: labelsBefore.size - hamCount - 1 },
    categoryExampleCounts: { topic: { bills: 20, trips: 21 } },
    lastError: undefined,
  });
  expect(await fixture.request("getSettings")).toMatchObject({
    strictness: "strict",
    allow: ["friend.example"],
    block: ["192.0.2.0/24"],
    filteredFolderIds: ["a://Lists"],
    trainingExcludedFolderIds: ["a://Health"],
    categorySets: [{ id: "topic" }],
  });
  // Not even a list moves mail while the model is being rebuilt.
  await fixture.updateSettings({ block: ["blocked.example"] });
  const [spam, bill] = await fixture.receive(
    fixture.createSpam("New spam", { from: "x@blocked.example" }),
    fixture.createTopic("receipts", "New bill"),
  );
  expect([spam.folderId, bill.folderId]).toEqual(["a://Junk", "a://Receipts"]);
});

test("the log, the review list and the counts are retained, and each move can be undone", async () => {
  const fixture = await upgradeProfile();
  const log = new Map((await fixture.searchLog("")).map((entry) => [entry.subject, entry]));
  expect([...log.keys()]).toEqual([
    "Waiting move",
    "To both",
    "Bill",
    "Waiting category",
    "Rescued",
    "Undone",
    "Batch 1",
    "Batch 2",
  ]);
  expect(log.get("Undone")).toMatchObject({ hold: "moveUndone", move: { undone: true } });
  const { days, breakerHeldCount } = await fixture.request("getFilterStatus");
  expect([days.filter(({ spam }) => spam > 0), breakerHeldCount]).toMatchObject([[{ spam: 11, corrections: 2 }], 5]);
  expect((await fixture.explain(findMessage(fixture, "By the server"))).reason).toEqual({ kind: "external" });

  expect(await fixture.request("undoMoves", { batchId: log.get("Batch 1").move.batchId })).toEqual({
    restoredCount: 2,
    missingCount: 0,
  });
  const fingerprints = [log.get("To both").fingerprint, log.get("Bill").fingerprint];
  expect(await fixture.request("undoMoves", { fingerprints })).toEqual({ restoredCount: 3, missingCount: 0 });
  await fixture.request("resolveBreaker", { shouldMove: true });
  expect(["Batch 2", "To both", "Held 0"].map((subject) => fixture.locate(subject))).toEqual([
    "INBOX likely",
    "INBOX likely, b://INBOX likely",
    "Junk spam",
  ]);
  expect(findMessage(fixture, "Bill").folderId).toBe(INBOX);
});

test("work that was waiting is completed", async () => {
  const fixture = await loadProfile();
  findMessage(fixture, "Rescued").tags = [];
  await fixture.restart();
  expect([fixture.locate("Waiting move"), fixture.locate("Rescued")]).toEqual(["Junk spam", "INBOX good"]);
  expect(await fixture.getStoredLabel("Waiting label")).toBe("ham!");
  expect(await fixture.getStoredLabel("Waiting category", "topic")).toBe("trips!");
  expect(await fixture.getStoredLabel("Read")).toBeUndefined();
  await fixture.skipTime(7 * DAY_MS);
  expect([await fixture.getStoredLabel("Read"), await fixture.readStore("outbox")]).toEqual(["ham", []]);
});

test("rescues, the folder indexes and the sent mail index still apply, and hold only hashes", async () => {
  const fixture = await loadProfile();
  fixture.mail.messages = fixture.mail.messages.filter(({ subject }) => subject !== "Sent");
  fixture.mail.deliver(INBOX, [fixture.createSpam("During the upgrade", { from: "a@b.example" })]);
  fixture.mail.moveOnOtherDevice([findMessage(fixture, "Batch 1")], INBOX);
  await fixture.restart();
  // It counts as a delivery, and gets its verdict from the rebuilt model.
  expect(fixture.locate("During the upgrade")).toMatch(/^(Junk spam|INBOX unsure)$/);
  expect([fixture.locate("Before the install"), fixture.locate("Batch 1")]).toEqual(["INBOX", "INBOX good"]);
  const [reply] = await fixture.receive(fixture.createSpam("From a correspondent", { from: "pal@far.example" }));
  expect((await fixture.explain(reply)).reason).toEqual({ kind: "correspondent" });

  findMessage(fixture, "Rescued").tags = [];
  await fixture.classifyFolder(INBOX);
  expect(["Rescued", "Undone"].map((subject) => findMessage(fixture, subject).folderId)).toEqual([INBOX, INBOX]);
  await fixture.request("deleteAllData");
  expect(inspect(await dumpDatabase(fixture), { depth: null, maxArrayLength: null }).match(/.*@.*/g)).toBeNull();
});

test("the text of an excluded folder, which release 0.1.0 left in a category set, is deleted", async () => {
  const fixture = await loadProfile();
  expect(await fixture.getStoredLabel("Diagnosis", "topic")).toBe("none");
  await fixture.restart();
  expect((await fixture.readStore("extracts")).map(({ subject }) => subject)).not.toContain("Diagnosis");
});

test.each([1, 10, 30])(
  "a failure of write %i leaves version 1 unchanged, and the next attempt succeeds",
  async (failingWrite) => {
    const fixture = await loadProfile();
    const before = await dumpDatabase(fixture);
    const { put } = IDBObjectStore.prototype;
    let writeCount = 0;
    const spy = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...args) {
      if (++writeCount === failingWrite) throw new DOMException("Full", "QuotaExceededError");
      return put.apply(this, args);
    });
    await expect(createDatabaseProvider()()).rejects.toThrow();
    spy.mockRestore();
    expect(await dumpDatabase(fixture)).toEqual(before);
    fixture.ignoreLoggedErrors(/Full/);

    await fixture.restart();
    expect(await fixture.searchLog("")).toHaveLength(8);
  },
);

test("records on several pages are all migrated, and corrupt values are dropped", async () => {
  const folder = { folderId: INBOX, kind: "inbox" };
  const createRow = (fingerprint) => {
    const identity = {
      fingerprint,
      headerKey: fingerprint.replace("unread ", ""),
      messageId: "",
      subject: "",
      sender: "",
    };
    return [fingerprint, { json: JSON.stringify({ ...identity, time: 0, place: folder, account: "a" }), views: [] }];
  };
  const validRows = Array.from({ length: 1_100 }, (_, index) => createRow(index % 2 ? `unread ${index}` : `f${index}`));
  const corruptRows = ["{", "{}", "null"].map((json) => [json, { json, views: [] }]);
  const fixture = await loadProfile({
    records: [...validRows, ...corruptRows],
    state: [["ledger x", 5]],
    snapshots: [["x", null]],
  });
  const rowCount = (await fixture.readStore("records")).length;
  const getDatabase = createDatabaseProvider();
  const keys = await (await getDatabase()).getAllKeys("records");
  const { recordStore, stateStore } = createStores(getDatabase);
  expect((await recordStore.getByFingerprints(keys)).map((record) => record?.fingerprint)).toEqual(keys);
  expect([keys.length, (await stateStore.getFolderIndexes()).size]).toEqual([rowCount - corruptRows.length, 5]);
});

test.each(["database.json", "export.zip"])("%s of format 1 opens", async (name) => {
  const fixture = createFixture();
  if (name === "database.json") await createVersion1(JSON.parse(readFixture(name).toString()).stores);
  await fixture.restart();
  if (name === "export.zip")
    await fixture.request("importData", { file: new Blob([readFixture(name)]), mode: "replace" });
  await fixture.waitUntilIdle();
  expect(await fixture.request("getTrainingStatus")).toMatchObject({
    exampleCounts: { ham: 6, spam: 4 },
    missingExampleCounts: { ham: 44 },
  });
  expect((await fixture.getStoredLabels("topics")).size).toBeGreaterThan(0);
  expect((await fixture.readStore("examples")).filter(({ set, explicit }) => set === "junk" && explicit)).toMatchObject(
    [{ label: "ham" }],
  );
  expect(await fixture.request("getSettings")).toMatchObject({
    strictness: "careful",
    allow: ["fernhill.example"],
    rules: [{ field: "subject", phrase: "gift card", label: "spam" }],
    accounts: { account1: { mode: "tag" } },
    categorySets: [{ id: "topics", categories: [{ name: "Garden" }, { name: "Choir" }] }],
  });
});
