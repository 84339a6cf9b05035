import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS } from "../../src/lib/duration.ts";
import { ARCHIVE, INBOX, JUNK, READ, SENT, startFixture, TRASH } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

test("the junk flag is a user label, and a later one replaces it", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createHam("Relabeled"));
  await fixture.edit(message, { junk: true });
  expect(await fixture.getStoredLabel("Relabeled")).toBe("spam!");
  await fixture.edit(message, { junk: false });
  expect([await fixture.getStoredLabel("Relabeled"), fixture.locate("Relabeled")]).toEqual(["ham!", "INBOX good"]);
});

test("a junk flag on unread mail, or on several messages that are not selected, is no label", async () => {
  const fixture = await startFixture();
  const subjects = ["Unread", "Unselected 1", "Unselected 2", "Selected 1", "Selected 2"];
  const [unread, ...others] = await fixture.receive(...subjects.map((subject) => fixture.createHam(subject)));
  for (const message of others) await fixture.open(message);
  fixture.mail.select(others.slice(2));
  for (const group of [[unread], others.slice(0, 2), others.slice(2)]) {
    for (const message of group) fixture.mail.setProperties(message, { junk: true });
    await fixture.waitUntilIdle();
  }
  const labels = await fixture.getStoredLabels();
  expect(subjects.map((subject) => labels.get(subject))).toEqual([undefined, undefined, undefined, "spam!", "spam!"]);
});

test("archiving and replying imply ham, and deleting implies nothing", async () => {
  const fixture = await startFixture({ folders: { "Trash/Old": "" } });
  const subjects = ["Archived", "Answered", "Deleted", "Emptied", "Emptied into a subfolder"];
  const [archived, , deleted, emptied, nested] = await fixture.receive(
    fixture.createHam("Archived"),
    fixture.createHam("Answered", { messageId: "question@fernhill.example" }),
    fixture.createHam("Deleted"),
    ...subjects.slice(3).map((subject) => fixture.createSpam(subject)),
  );
  await fixture.drag(archived, ARCHIVE);
  await fixture.drag(deleted, TRASH);
  await fixture.drag(emptied, TRASH);
  await fixture.drag(nested, "a://Trash/Old");
  const headers = { "In-Reply-To": "<question@fernhill.example>" };
  fixture.mail.append(SENT, [fixture.createHam("Re: Answered", { from: "user@example.org", headers })], READ);
  await fixture.waitUntilIdle();
  const labels = await fixture.getStoredLabels();
  expect(subjects.map((subject) => labels.get(subject))).toEqual(["ham", "ham", undefined, undefined, undefined]);
});

test("a message is ham a week after it was first read, unless it was deleted or is unread", async () => {
  const fixture = await startFixture();
  const subjects = ["Retained", "Deleted", "Unread"];
  const [retained, deleted] = await fixture.receive(...subjects.map((subject) => fixture.createHam(subject)));
  await fixture.open(retained);
  await fixture.drag(deleted, TRASH);
  await fixture.skipTime(6 * DAY_MS);
  retained.read = false;
  await fixture.open(retained);
  expect(await fixture.getStoredLabel("Retained")).toBeUndefined();
  await fixture.skipTime(DAY_MS);
  const labels = await fixture.getStoredLabels();
  expect(subjects.map((subject) => labels.get(subject))).toEqual(["ham", undefined, undefined]);
  expect(await fixture.readStore("outbox")).toEqual([]);
});

test("spam gains nothing by reusing the Message-ID of a ham message, or by forging the add-on's tag", async () => {
  const fixture = await startFixture();
  const messageId = "reused@shop.example";
  const [original] = await fixture.receive(fixture.createSpam("Original", { messageId, from: "deals@shop.example" }));
  await fixture.correct("ham", original);
  const forged = fixture.createSpam("Forged", { headers: { "X-Mozilla-Keys": "lzspam-good" } }, 1006);
  await fixture.receive(fixture.createSpam("Reusing", { messageId }, 1005), forged);
  await fixture.receive(forged);
  expect(["Original", "Reusing", "Forged"].map((subject) => fixture.locate(subject))).toEqual([
    "INBOX good",
    "Junk spam",
    "Junk spam, Junk spam",
  ]);
  expect(await fixture.getStoredLabel("Forged")).toBeUndefined();
});

test("a move out of Junk is a ham label that holds through a restart and a command, and protects the sender", async () => {
  const fixture = await startFixture();
  const from = "Offers <news@shop.example>";
  const [message] = await fixture.receive(fixture.createSpam("Wanted", { from }));
  await fixture.drag(message, INBOX);
  expect([await fixture.getStoredLabel("Wanted"), fixture.locate("Wanted")]).toEqual(["ham!", "INBOX good"]);
  await fixture.receive(fixture.createSpam("Next", { from }));
  expect(fixture.locate("Next")).toMatch(/^INBOX/);

  await fixture.skipTime(HOUR_MS);
  Object.assign(message, { tags: [], read: false });
  await fixture.restart();
  await fixture.classifyFolder(INBOX);
  expect(message.folderId).toBe(INBOX);
  expect((await fixture.explain(message)).reason).toEqual({ kind: "user" });
});

test("moves on another device are labels, whoever put the message into Junk", async () => {
  const fixture = await startFixture();
  const [ham, spam] = await fixture.receive(fixture.createHam("Junked"), fixture.createSpam("By the add-on"));
  const [serverSpam] = fixture.mail.deliver(JUNK, [fixture.createSpam("By the server")]);
  await fixture.open(ham);
  await fixture.waitUntilIdle();
  expect(await fixture.getStoredLabel("By the server")).toBeUndefined();
  fixture.mail.moveOnOtherDevice([ham], JUNK);
  fixture.mail.moveOnOtherDevice([spam, serverSpam], INBOX);
  await fixture.waitUntilIdle();
  expect(await fixture.getStoredLabel("Junked")).toBe("spam!");
  for (const subject of ["By the add-on", "By the server"]) {
    expect([await fixture.getStoredLabel(subject), fixture.locate(subject)]).toEqual(["ham!", "INBOX good"]);
  }
});

test("of a bulk move out of Junk, only the newest 200 messages are labeled ham", async () => {
  const fixture = await startFixture({ folders: { Evidence: "" } });
  const createOldSpam = (age) =>
    fixture.createSpam(`Age ${age}`, { date: new Date(fixture.clock.time - age * HOUR_MS) });
  const messages = fixture.mail.append(JUNK, createList(230, createOldSpam), READ);
  await fixture.waitUntilIdle();
  fixture.mail.move(messages, "a://Evidence");
  await fixture.waitUntilIdle();
  const labels = await fixture.getStoredLabels();
  expect([...labels.values()].filter((label) => label === "ham!").length).toBe(200);
  expect([labels.get("Age 199"), labels.get("Age 200")]).toEqual(["ham!", undefined]);
  expect(messages.every(({ folderId }) => folderId === "a://Evidence")).toBe(true);
});

test("after a restart, undo restores a message or a batch, skips confirmed spam, and trains nothing", async () => {
  const fixture = await startFixture();
  await fixture.receive(fixture.createSpam("Single"));
  const [, confirmed] = await fixture.receive(...createList(3, (index) => fixture.createSpam(`Batch ${index}`)));
  await fixture.restart();
  const [single] = await fixture.searchLog("Single");
  expect(single).toMatchObject({ reason: { kind: "score" }, move: { from: INBOX, to: JUNK } });
  expect(await fixture.request("undoMoves", { fingerprints: [single.fingerprint] })).toEqual({
    restoredCount: 1,
    missingCount: 0,
  });
  await fixture.correct("spam", confirmed);
  const [{ move }] = await fixture.searchLog("Batch 0");
  expect(await fixture.request("undoMoves", { batchId: move.batchId })).toEqual({ restoredCount: 2, missingCount: 0 });
  await fixture.waitUntilIdle();

  expect((await fixture.classifyFolder(INBOX)).moveCount).toBe(0);
  for (const subject of ["Single", "Batch 0", "Batch 2"]) {
    expect([fixture.locate(subject), await fixture.getStoredLabel(subject)]).toEqual(["INBOX likely", undefined]);
  }
  expect(fixture.locate("Batch 1")).toBe("Junk spam");
});

test("a ham label restores a message to the Inbox if its folder was deleted", async () => {
  const fixture = await startFixture({ folders: { Lists: "" } });
  await fixture.updateSettings({ filteredFolderIds: ["a://Lists"] });
  const [message] = fixture.mail.deliver("a://Lists", [fixture.createSpam("Orphan")]);
  await fixture.waitUntilIdle();
  fixture.mail.renameFolder("a://Lists", "a://Trash/Lists");
  await fixture.correct("ham", message);
  expect(fixture.locate("Orphan")).toBe("INBOX good");
});

test("an encrypted message can be labeled spam, and that move can be undone", async () => {
  const fixture = await startFixture();
  const body =
    "-----BEGIN PGP MESSAGE-----\n\nhQEMA0FyZSB5b3Ugc3VyZT8gQ2xhaW0geW91ciBwcml6ZQ==\n-----END PGP MESSAGE-----";
  const [message] = await fixture.receive(fixture.createSpam("Encrypted", { body }));
  expect((await fixture.explain(message)).reason).toEqual({ kind: "notScored", cause: "encrypted" });
  await fixture.correct("spam", message);
  expect(fixture.locate("Encrypted")).toBe("Junk");
  const [{ fingerprint }] = await fixture.searchLog("Encrypted");
  await fixture.request("undoMoves", { fingerprints: [fingerprint] });
  await fixture.waitUntilIdle();
  expect([fixture.locate("Encrypted"), await fixture.readStore("outbox")]).toEqual(["INBOX good", []]);
});

test("dragging 210 auto-junked messages to the Inbox restores all", async () => {
  const fixture = await startFixture();
  const messages = await fixture.receive(
    ...Array.from({ length: 210 }, (_, index) => fixture.createSpam(`Bulk ${index}`)),
  );
  expect(messages.filter(({ folderId }) => folderId === JUNK)).toHaveLength(210);
  fixture.mail.move(messages, INBOX);
  await fixture.waitUntilIdle();
  const flaggedCount = messages.filter(({ junk, tags }) => junk && tags.includes("lzspam-spam")).length;
  const undoableCount = (await fixture.searchLog("Bulk")).filter(({ move }) => !move.undone).length;
  expect({ flaggedCount, undoableCount }).toEqual({ flaggedCount: 0, undoableCount: 0 });
});
