import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { MINUTE_MS } from "../../src/lib/duration.ts";
import { computeStats } from "../../src/storage/example-stats.ts";
import { ARCHIVE, createFixture, INBOX, JUNK, SEED_COUNTS, startFixture } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";
import { createSampleExtract } from "../storage/sample-examples.ts";

const getServices = (fixture) => fixture.wakeUp().services;
const getJunkModel = (fixture) => fixture.waitFor(getServices(fixture).scoringService.getJunkModel());
const getScore = async (fixture, message) => (await getJunkModel(fixture)).model.score(message);
const readSnapshot = (fixture) => fixture.withDatabase((database) => database.get("snapshots", "junk"));

function addExample(fixture, message, label, isUserLabel = true) {
  const labeled = { labelSetId: "junk", label, isUserLabel, folderId: "", message };
  return getServices(fixture).exampleService.addExamples([labeled]);
}

async function replaceSnapshot(fixture, transform) {
  const snapshot = await transform(await readSnapshot(fixture));
  await fixture.withDatabase((database) => database.put("snapshots", snapshot, "junk"));
}

async function editModelBytes({ model, ...snapshot }, edit) {
  const bytes = Buffer.from(await model.arrayBuffer());
  edit(bytes);
  return { ...snapshot, model: new Blob([bytes]) };
}

test("a correction is learned at once and only once, and is replayed after a wake-up", async () => {
  const fixture = await startFixture();
  const [message, nearDuplicate] = [
    createSampleExtract("ham", 700),
    { ...createSampleExtract("ham", 700), fingerprint: "other" },
  ];
  const scoreBefore = await getScore(fixture, nearDuplicate);
  await Promise.all([addExample(fixture, message, "spam"), addExample(fixture, message, "spam")]);
  expect(await getScore(fixture, nearDuplicate)).toBeGreaterThan(scoreBefore);
  const { exampleCounts } = (await getJunkModel(fixture)).model;
  expect(exampleCounts.spam).toBe(SEED_COUNTS.spam + 1);
  await fixture.restart();
  expect((await getJunkModel(fixture)).model.exampleCounts).toEqual(exampleCounts);
  expect(await readSnapshot(fixture)).toMatchObject({ incrementalExampleCount: 0 });
});

test("a checkpoint saves the incremental examples, and none is replayed twice", async () => {
  const fixture = await startFixture();
  fixture.mail.move(await fixture.receive(...createList(20, () => fixture.createHam())), ARCHIVE);
  await fixture.waitUntilIdle();
  expect(await readSnapshot(fixture)).toMatchObject({ incrementalExampleCount: 20 });
  await fixture.restart();
  expect(await getJunkModel(fixture)).toMatchObject({
    unsavedCount: 0,
    model: { exampleCounts: { ham: SEED_COUNTS.ham + 20 } },
  });
});

test("after a message is deleted, the model equals one that never learned it", async () => {
  const fixture = await startFixture();
  const [probe, mislabeled] = [createSampleExtract("spam", 900), createSampleExtract("spam", 800)];
  const scoreBefore = await getScore(fixture, probe);
  await addExample(fixture, mislabeled, "ham");
  expect(await getScore(fixture, probe)).not.toBe(scoreBefore);
  await fixture.request("deleteMessageData", { fingerprints: [mislabeled.fingerprint] });
  await fixture.waitUntilIdle();
  expect(await getScore(fixture, probe)).toBe(scoreBefore);
});

test("a sender's history reflects the latest user label, not the inferred ones", async () => {
  const fixture = await startFixture({ seedCounts: { ham: 0, spam: 0 } });
  const from = { name: "", address: "news@shop.example" };
  const [first, second, third] = [1, 2, 3].map((number) => ({ ...createSampleExtract("spam", number), from }));
  const getHistory = () => getServices(fixture).scoringService.getSenderHistory(from.address);
  await addExample(fixture, first, "ham");
  await addExample(fixture, second, "spam", false);
  expect(await getHistory()).toEqual({ hamCount: 1, spamCount: 1, isLatestUserLabelHam: true });
  await addExample(fixture, third, "spam");
  expect((await getHistory()).isLatestUserLabelHam).toBe(false);
});

test("retraining keeps user labels and the spam that the server has emptied from a selected folder", async () => {
  const fixture = await startFixture({
    folders: { Bulk: "junk" },
    prepare: ({ mail, createSpam }) => mail.append("a://Bulk", [createSpam("Deselected"), createSpam("Confirmed")]),
  });
  await fixture.correct("spam", fixture.mail.messages.at(-1));
  fixture.mail.messages = fixture.mail.messages.filter(({ folderId }) => folderId !== JUNK);
  fixture.mail.append(JUNK, [fixture.createSpam("New")]);
  await fixture.request("retrain", { spamFolderIds: [JUNK], hamFolderIds: [INBOX] });
  await fixture.waitUntilIdle();
  const labels = await fixture.getStoredLabels();
  expect(["Deselected", "Confirmed", "New"].map((subject) => labels.get(subject))).toEqual([
    undefined,
    "spam!",
    "spam",
  ]);
  expect((await getJunkModel(fixture)).model.exampleCounts).toEqual({ ...SEED_COUNTS, spam: SEED_COUNTS.spam + 2 });
});

test("cancelling a retraining changes nothing", async () => {
  const fixture = await startFixture();
  const readStores = () => Promise.all([fixture.readStore("examples"), fixture.readStore("extracts")]);
  const before = await readStores();
  fixture.mail.append(ARCHIVE, [fixture.createHam()]);
  fixture.trainingDelayMs = 5_000;
  await fixture.request("retrain", { spamFolderIds: [JUNK], hamFolderIds: [ARCHIVE] });
  await fixture.advance(1_000);
  await fixture.request("cancelTraining");
  await fixture.waitUntilIdle();
  expect(await readStores()).toEqual(before);
});

test("the store holds each message's last user label and correct stats, for any sequence of changes", async () => {
  const fixture = createFixture();
  await fixture.restart();
  const { exampleService, exampleStore } = getServices(fixture);
  const step = fc.record({
    number: fc.nat(5),
    label: fc.constantFrom("spam", "ham"),
    action: fc.constantFrom("addUserLabel", "addInferred", "relabel", "delete"),
  });
  const expected = new Map();
  await fc.assert(
    fc.asyncProperty(fc.array(step), async (steps) => {
      for (const { number, label, action } of steps) {
        const message = createSampleExtract("ham", number);
        const { fingerprint } = message;
        const previous = expected.get(fingerprint);
        if (action === "delete") await exampleService.deleteMessages([fingerprint]);
        else if (action === "relabel") await exampleService.relabelExamples([fingerprint], label);
        else await addExample(fixture, message, label, action === "addUserLabel");
        if (action === "delete") expected.delete(fingerprint);
        else if (action === "addInferred" ? !previous?.isUserLabel : previous || action === "addUserLabel") {
          expected.set(fingerprint, { label, isUserLabel: action !== "addInferred" });
        }
      }
      const { examples, stats } = await exampleStore.listExamplesWithStats("junk");
      expect(
        new Map(examples.map(({ fingerprint, label, isUserLabel }) => [fingerprint, { label, isUserLabel }])),
      ).toEqual(expected);
      const recomputed = computeStats(examples);
      expect([new Set(stats.counts), stats.byteCount]).toEqual([new Set(recomputed.counts), recomputed.byteCount]);
      expect(await fixture.readStore("extracts")).toHaveLength(expected.size);
    }),
    { seed: 4, numRuns: 60 },
  );
});

describe("a snapshot that is rejected", () => {
  const setOlderFormat = (snapshot) =>
    editModelBytes(snapshot, (bytes) => bytes.write('"format":0', bytes.indexOf('"format":')));
  const flipBit = (snapshot) =>
    editModelBytes(snapshot, (bytes) => bytes.writeUInt8(bytes[bytes.length >> 1] ^ 1, bytes.length >> 1));

  test.each([
    ["an older model format", setOlderFormat],
    ["a flipped bit", flipBit],
    ["a truncated model", (snapshot) => ({ ...snapshot, model: snapshot.model.slice(0, 1000) })],
    ["a value of another type", () => "text"],
  ])("for %s is rebuilt at startup, with no mail and no request", async (_, transform) => {
    const fixture = await startFixture();
    const scoreBefore = await getScore(fixture, createSampleExtract("spam", 500));
    await fixture.kill();
    await replaceSnapshot(fixture, transform);
    await fixture.restart();
    await fixture.kill();
    await fixture.start();
    expect((await getJunkModel(fixture)).isCorrupt).toBe(false);
    expect(await getScore(fixture, createSampleExtract("spam", 500))).toBe(scoreBefore);
  });

  test("moves spam only once the rebuild is complete, also across a restart and many corrections", async () => {
    const fixture = await startFixture();
    await fixture.kill();
    await replaceSnapshot(fixture, setOlderFormat);
    fixture.trainingDelayMs = 5 * MINUTE_MS;
    for (const subject of ["Claim your FREE prize", "Claim your FREE prize again"]) {
      await fixture.restart();
      await fixture.correct("ham", ...(await fixture.receive(...createList(55, () => fixture.createHam()))));
      const [spam] = await fixture.receive(fixture.createSpam(subject));
      expect([fixture.locate(subject), (await fixture.explain(spam)).hold]).toEqual(["INBOX likely", "rebuilding"]);
    }
    expect(fixture.mail.moveLog).toEqual([]);

    await fixture.advance(6 * MINUTE_MS);
    expect([fixture.locate("Claim your FREE prize"), fixture.locate("Claim your FREE prize again")]).toEqual([
      "Junk spam",
      "Junk spam",
    ]);
    await fixture.receive(fixture.createSpam("After the rebuild"));
    expect(fixture.locate("After the rebuild")).toBe("Junk spam");
    expect((await fixture.request("getTrainingStatus")).lastError).toBeUndefined();
  });
});

test("a corrupt example and a corrupt extract are skipped, and lost stats are recomputed", async () => {
  const fixture = await startFixture();
  await fixture.kill();
  const [first, second] = (await fixture.readStore("examples")).filter(({ label }) => label === "ham");
  await fixture.withDatabase(async (database) => {
    await database.put("examples", { ...first, label: 5 });
    await database.put("extracts", { fingerprint: second.fingerprint, text: null });
    await database.delete("state", "exampleStats");
  });
  await fixture.restart();
  const exampleCounts = { ...SEED_COUNTS, ham: SEED_COUNTS.ham - 2 };
  expect(await getJunkModel(fixture)).toMatchObject({ isStale: false, model: { exampleCounts } });
});

test("a full disk is reported once, and changes neither the store nor the mail", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createHam("No space"));
  const extractsBefore = await fixture.readStore("extracts");
  const { put } = IDBObjectStore.prototype;
  const spy = vi.spyOn(IDBObjectStore.prototype, "put").mockImplementation(function (...args) {
    if (this.name === "examples") throw new DOMException("Full", "QuotaExceededError");
    return put.apply(this, args);
  });
  for (let attempt = 0; attempt < 2; attempt++) await expect(fixture.correct("spam", message)).rejects.toThrow("Full");
  spy.mockRestore();
  expect([fixture.ui.notices, (await fixture.request("getTrainingStatus")).lastError]).toEqual([
    ["diskFull"],
    "diskFull",
  ]);
  expect([await fixture.readStore("extracts"), fixture.locate("No space")]).toEqual([extractsBefore, "INBOX"]);

  await fixture.correct("spam", message);
  expect((await fixture.request("getTrainingStatus")).lastError).toBeUndefined();
  fixture.ignoreLoggedErrors(/Full/);
});
