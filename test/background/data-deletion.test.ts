import { inspect } from "node:util";
import { expect, test } from "vitest";
import { openExportFile } from "../../src/storage/export-file.ts";
import { ARCHIVE, INBOX, JUNK, READ, SENT, startFixture } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";
import { startCategoryFixture } from "./categories-fixture.ts";

async function dumpDatabase(fixture) {
  const readAll = (database, name) => Promise.all([database.getAllKeys(name), database.getAll(name)]);
  const stores = await fixture.withDatabase((database) =>
    Promise.all([...database.objectStoreNames].map((name) => readAll(database, name))),
  );
  return inspect(stores, { depth: null, maxArrayLength: null, maxStringLength: null });
}

test("a folder scan that is running does not write data back after deleteAllData", async () => {
  const fixture = await startFixture();
  const messages = await fixture.receive(...createList(150, () => fixture.createHam()));
  for (const message of messages) message.read = true;
  fixture.mail.injectFault({ method: "getRawMessage", delayMs: 1_000 });
  fixture.mail.moveOnOtherDevice(messages, JUNK);
  await fixture.advance(5_000);

  await fixture.request("deleteAllData");
  await fixture.advance(60_000);
  for (const store of ["examples", "extracts", "records"])
    expect((await fixture.readStore(store)).length, store).toBe(0);
});

test("deleteAllData cancels the remaining batches of a running command", async () => {
  const fixture = await startFixture();
  const messages = await fixture.receive(...createList(150, () => fixture.createHam()));
  fixture.mail.injectFault({ method: "getRawMessage", delayMs: 1_000 });
  const correcting = fixture.startRequest("correctMessages", {
    label: "ham",
    messageIds: messages.map(({ id }) => id),
  });
  await fixture.advance(2_000);

  await fixture.request("deleteAllData");
  const response = await fixture.waitFor(correcting);
  expect((await fixture.readStore("examples")).length).toBe(0);
  expect(response).toEqual({ missingCount: 50 });
});

test("no subject or address from mail outlives deleteAllData, and the indexes still work", async () => {
  const fixture = await startFixture({
    prepare({ mail, createHam }) {
      mail.contactAddresses.push("secret-contact@near.example");
      mail.append(
        SENT,
        [createHam("Sent", { to: "secret-pal@far.example", messageId: "secret-id@example.org" })],
        READ,
      );
      mail.append(INBOX, [createHam("Earlier", { from: "secret-sender@known.example" })], READ);
    },
  });
  const [, ham, deleted] = await fixture.receive(
    fixture.createSpam("Secret spam", { from: "secret-sender@known.example" }),
    fixture.createHam("Secret ham"),
    fixture.createHam("Secret deleted"),
  );
  fixture.mail.moveOnOtherDevice([deleted], ARCHIVE);
  await fixture.open(ham);
  const [unreadable] = fixture.mail.deliver(INBOX, [fixture.createHam("Secret unreadable")], { headersOnly: true });
  await fixture.drag(unreadable, JUNK);
  await fixture.request("startDryRun", { folderId: INBOX });
  await fixture.waitUntilIdle();
  expect(await dumpDatabase(fixture)).toMatch(/secret/i);

  await fixture.request("deleteAllData");
  await fixture.waitUntilIdle();
  expect((await dumpDatabase(fixture)).match(/.*(secret|@).*/gi)).toBeNull();
  expect(await fixture.request("getDryRun")).toBeUndefined();
  const [reply] = await fixture.receive(fixture.createSpam("From a correspondent", { from: "secret-pal@far.example" }));
  expect((await fixture.explain(reply)).reason).toEqual({ kind: "correspondent" });
});

test("deleteAllData is not undone by a restart", async () => {
  const fixture = await startFixture();
  await fixture.request("deleteAllData");
  await fixture.restart();
  expect(await fixture.request("getTrainingStatus")).toMatchObject({
    exampleCounts: { ham: 0, spam: 0 },
    progress: undefined,
  });
});

test("deleteMessageData also deletes a label that waits in the outbox", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createSpam("Private"));
  const [{ fingerprint }] = await fixture.searchLog("Private");
  const restore = fixture.mail.injectFault({ method: "getRawMessage" });
  await fixture.drag(message, INBOX);
  await fixture.request("deleteMessageData", { fingerprints: [fingerprint] });
  restore();
  await fixture.advance(120_000);
  expect(await dumpDatabase(fixture)).not.toContain("Private");
});

test("excluding a folder deletes its text from every label set and from the export", async () => {
  const fixture = await startCategoryFixture({
    prepare: ({ mail, createHam }) =>
      mail.append(ARCHIVE, [createHam("Diagnosis", { from: "dr@clinic.example" })], READ),
  });
  expect([await fixture.getStoredLabel("Diagnosis"), await fixture.getStoredLabel("Diagnosis", "topic")]).toEqual([
    "ham",
    "none",
  ]);

  await fixture.updateSettings({ trainingExcludedFolderIds: [ARCHIVE] });
  expect((await dumpDatabase(fixture)).includes("Diagnosis")).toBe(false);
  const exportedSubjects = [];
  for await (const batch of (await openExportFile(await fixture.request("exportData"))).readBatches()) {
    exportedSubjects.push(...batch.map(({ message }) => message.subject));
  }
  expect(exportedSubjects.length).toBeGreaterThan(100);
  expect(exportedSubjects).not.toContain("Diagnosis");
});

test("an excluded folder yields no example later, by a move or by a category's tag", async () => {
  const fixture = await startFixture();
  await fixture.updateSettings({ trainingExcludedFolderIds: [ARCHIVE] });
  const [message] = await fixture.receive(fixture.createHam("Private"));
  await fixture.drag(message, ARCHIVE);
  message.tags.push("$label1");
  const categories = [{ id: "important", name: "Important", examples: { tag: "$label1" } }];
  await fixture.updateSettings({ categorySets: [{ id: "tags", name: "Tags", categories }] });
  expect((await fixture.readStore("extracts")).map(({ subject }) => subject)).not.toContain("Private");
});
