import { expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/lib/duration.ts";
import { encodeRecord } from "../../src/storage/record-row.ts";
import { RecordStore } from "../../src/storage/record-store.ts";
import { INBOX, JUNK, STANDARD_FOLDERS, startFixture, TRASH } from "../fake/fixture.ts";

test("a retry that is due after the page is suspended runs on time", async () => {
  const fixture = await startFixture();
  const restore = fixture.mail.injectFault({ method: "moveMessages" });
  await fixture.receive(fixture.createSpam("Delayed"));
  await fixture.advance(4 * MINUTE_MS);
  while (!fixture.isSuspended) await fixture.advance(1_000);
  restore();
  // The periodic maintenance is more than 5 minutes away.
  await fixture.advance(3 * MINUTE_MS);
  expect(fixture.locate("Delayed")).toBe("Junk spam");
});

test("the backoff does not restart at each wake-up", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createHam("Unavailable"));
  let attemptCount = 0;
  fixture.mail.injectFault({ method: "getRawMessage", when: () => ++attemptCount > 0 });
  await fixture.drag(message, JUNK);
  await fixture.advance(HOUR_MS);
  attemptCount = 0;
  await fixture.advance(HOUR_MS);
  expect(attemptCount).toBeGreaterThanOrEqual(4);
  expect(attemptCount).toBeLessThanOrEqual(8);
});

test("a move to Junk that fails for 10 minutes is abandoned", async () => {
  const fixture = await startFixture();
  const restore = fixture.mail.injectFault({ method: "moveMessages" });
  await fixture.receive(fixture.createSpam("Stuck"));
  await fixture.advance(20 * MINUTE_MS);
  restore();
  await fixture.advance(20 * MINUTE_MS);
  expect([fixture.locate("Stuck"), await fixture.readStore("outbox")]).toEqual(["INBOX likely", []]);
});

test("a move that a crash interrupts is completed after the restart", async () => {
  const fixture = await startFixture();
  fixture.mail.injectFault({ method: "moveMessages", delayMs: 2_000 });
  fixture.mail.deliver(INBOX, [fixture.createSpam("Interrupted")]);
  await fixture.advance(1_000);
  await fixture.restart();
  expect([fixture.locate("Interrupted"), await fixture.getStoredLabel("Interrupted")]).toEqual([
    "Junk spam",
    undefined,
  ]);
});

test.each([true, false])("after a crash, a move stays a move to Junk (server has it: %s)", async (hasReachedServer) => {
  const fixture = await startFixture();
  const [message] = fixture.mail.deliver(INBOX, [fixture.createSpam("Unconfirmed")]);
  await fixture.advance(1_000);
  await fixture.restart();
  if (!hasReachedServer) fixture.mail.moveOnOtherDevice([message], INBOX);
  await fixture.advance(30 * MINUTE_MS);
  expect([fixture.locate("Unconfirmed"), await fixture.getStoredLabel("Unconfirmed")]).toEqual([
    "Junk spam",
    undefined,
  ]);
  expect(await fixture.readStore("outbox")).toEqual([]);
});

test("a label for an unavailable message that has no record is trained later, and the last label wins", async () => {
  const fixture = await startFixture({ prepare: ({ mail, createSpam }) => mail.append(JUNK, [createSpam("Old")]) });
  const message = fixture.mail.messages.at(-1);
  const restore = fixture.mail.injectFault({ method: "getRawMessage" });
  for (const folderId of [INBOX, JUNK, INBOX]) await fixture.drag(message, folderId);
  await fixture.restart();
  expect(await fixture.getStoredLabel("Old")).toBe("spam");
  restore();
  await fixture.advance(MINUTE_MS);
  expect([await fixture.getStoredLabel("Old"), fixture.locate("Old")]).toEqual(["ham!", "INBOX good"]);
  expect(await fixture.readStore("records")).toHaveLength(1);
});

test("the ham tag is set again, once, if the sync after the user's move has lost it", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createSpam("Wanted"));
  await fixture.drag(message, INBOX);
  Object.assign(message, { tags: ["lzspam-spam"], junk: true });
  await fixture.advance(16 * MINUTE_MS);
  expect(message).toMatchObject({ tags: ["lzspam-good"], junk: false });
  message.tags = [];
  await fixture.advance(16 * MINUTE_MS);
  expect(message.tags).toEqual([]);
});

test("a task expires a day after its message has disappeared", async () => {
  const fixture = await startFixture();
  fixture.mail.injectFault({ method: "moveMessages" });
  await fixture.receive(fixture.createSpam("Expunged"));
  fixture.mail.messages.pop();
  await fixture.skipTime(DAY_MS - HOUR_MS);
  expect(await fixture.readStore("outbox")).toHaveLength(1);
  await fixture.skipTime(2 * HOUR_MS);
  expect(await fixture.readStore("outbox")).toEqual([]);
});

test("one message that cannot be moved does not stop the others of its batch", async () => {
  const fixture = await startFixture();
  const [stuck] = fixture.mail.deliver(INBOX, [fixture.createSpam("Stuck"), fixture.createSpam("Other")]);
  fixture.mail.injectFault({ method: "moveMessages", when: (messageIds) => messageIds.includes(stuck.id) });
  await fixture.advance(0);
  expect([fixture.locate("Stuck"), fixture.locate("Other")]).toEqual(["INBOX spam", "Junk spam"]);
});

test("corrupt records and tasks are ignored", async () => {
  const fixture = await startFixture();
  await fixture.withDatabase(async (database) => {
    for (const json of ["{", "{}", "null"]) await database.put("records", { json, indexKeys: [["log", 0]] }, json);
    for (const task of [null, {}, { fingerprint: "{", createdAt: 0, action: { type: "apply" } }]) {
      await database.put("outbox", task, JSON.stringify(task));
    }
  });
  await fixture.restart();
  await fixture.receive(fixture.createSpam("Next"));
  expect((await fixture.searchLog("")).map(({ subject }) => subject)).toEqual(["Next"]);
});

test("mail that is deleted while its retention check cannot read it is not trained", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createHam("Deleted"));
  await fixture.open(message);
  const restore = fixture.mail.injectFault({ method: "getRawMessage" });
  await fixture.skipTime(8 * DAY_MS);
  fixture.mail.move([message], TRASH);
  await fixture.waitUntilIdle();
  restore();
  await fixture.skipTime(HOUR_MS);
  expect(await fixture.getStoredLabel("Deleted")).toBeUndefined();
});

test("unreadable retained mail adds no query to each arrival", async () => {
  const fixture = await startFixture();
  const messages = await fixture.receive(...Array.from({ length: 15 }, () => fixture.createHam()));
  for (const message of messages) await fixture.open(message);
  for (const message of messages) message.headersOnly = true;
  await fixture.skipTime(8 * DAY_MS);
  await fixture.skipTime(30 * DAY_MS);
  let queryCount = 0;
  fixture.mail.injectFault({
    method: "queryMessages",
    when: (query) => {
      if (query.headerMessageId) queryCount++;
      return false;
    },
  });
  await fixture.receive(fixture.createHam("New"));
  expect(queryCount).toBe(0);
});

test("pruning keeps an old record whose message has just been read", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createHam("Read late"), fixture.createHam("Never read"));
  await fixture.open(message);
  const findExcess = RecordStore.prototype.findExcessFingerprints;
  const spy = vi.spyOn(RecordStore.prototype, "findExcessFingerprints").mockImplementation(function () {
    return findExcess.call(this, { watched: 0 });
  });
  onTestFinished(() => spy.mockRestore());
  await fixture.request("runMaintenance");
  expect(await fixture.readStore("records")).toHaveLength(1);
  await fixture.skipTime(8 * DAY_MS);
  expect(await fixture.getStoredLabel("Read late")).toBe("ham");
});

test.each([
  ["undoMoves", {}],
  ["correctMessages", { label: "ham" }],
])("%s on a provisional record acts on its own copy after the merge", async (request, params) => {
  const fixture = await startFixture({
    folders: { Lists: "" },
    prepare: ({ mail }) => mail.addAccount("b", STANDARD_FOLDERS),
  });
  // The same content under another header key, so that the unavailable copy gets a provisional record.
  const raw = fixture.createSpam("Twice");
  fixture.mail.deliver("b://INBOX", [raw]);
  await fixture.waitUntilIdle();
  await fixture.withDatabase(async (database) => {
    const [row] = await database.getAll("records");
    const record = { ...JSON.parse(row.json), headerKey: "other" };
    await database.put("records", encodeRecord(record, fixture.clock.time), record.fingerprint);
  });
  const [second] = fixture.mail.deliver("a://Lists", [raw], { read: true, headersOnly: true });
  await fixture.correct("spam", second);
  second.headersOnly = false;
  const { fingerprint } = (await fixture.searchLog("Twice")).find(({ move }) => move.from === "a://Lists");
  await fixture.request(request, { ...params, fingerprints: [fingerprint] });
  await fixture.waitUntilIdle();
  expect(second.folderId).toBe("a://Lists");
  const [{ json }] = await fixture.readStore("records");
  const moves = Object.fromEntries(JSON.parse(json).copies.map(({ move }) => [move.from.folderId, move.undone]));
  expect(moves).toEqual({ "b://INBOX": false, "a://Lists": true });
});
