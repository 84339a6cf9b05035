import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/lib/duration.ts";
import { matchesReceivedTime } from "../../src/policy/message-state/record.ts";
import { INBOX, JUNK, STANDARD_FOLDERS, startFixture, TRASH } from "../fake/fixture.ts";

const startWithTwoAccounts = () => startFixture({ prepare: ({ mail }) => mail.addAccount("b", STANDARD_FOLDERS) });

test.each(["fingerprints", "batchId"])(
  "two copies that are moved in one batch are both restored by %s",
  async (key) => {
    const fixture = await startFixture();
    const spam = fixture.createSpam("Twice");
    await fixture.receive(spam, spam);
    expect(fixture.locate("Twice")).toBe("Junk spam, Junk spam");

    const [{ fingerprint, move }] = await fixture.searchLog("Twice");
    const response = await fixture.request(
      "undoMoves",
      key === "batchId" ? { batchId: move.batchId } : { fingerprints: [fingerprint] },
    );
    await fixture.waitUntilIdle();
    expect(fixture.locate("Twice")).toBe("INBOX likely, INBOX likely");
    expect(response).toEqual({ restoredCount: 2, missingCount: 0 });
    expect(await fixture.getStoredLabel("Twice")).toBeUndefined();
  },
);

test("a move that fails in one account does not stop the same spam from being filtered in another", async () => {
  const fixture = await startWithTwoAccounts();
  const spam = fixture.createSpam("To both");
  const restore = fixture.mail.injectFault({ method: "moveMessages", when: (_, folderId) => folderId === JUNK });
  await fixture.receive(spam);
  fixture.mail.deliver("b://INBOX", [spam]);
  await fixture.waitUntilIdle();
  expect(fixture.locate("To both")).toBe("INBOX spam, b://Junk spam");
  restore();
  await fixture.advance(MINUTE_MS);
  expect(fixture.locate("To both")).toBe("Junk spam, b://Junk spam");
});

test("a ham label on one copy cancels the pending move of another", async () => {
  const fixture = await startWithTwoAccounts();
  const spam = fixture.createSpam("Wanted");
  const restore = fixture.mail.injectFault({ method: "moveMessages", when: (_, folderId) => folderId === JUNK });
  fixture.mail.deliver(INBOX, [spam]);
  const [secondCopy] = fixture.mail.deliver("b://INBOX", [spam]);
  await fixture.waitUntilIdle();
  await fixture.drag(secondCopy, "b://INBOX");
  restore();
  await fixture.advance(MINUTE_MS);
  expect(fixture.locate("Wanted")).toBe("INBOX good, b://INBOX good");
});

test("a label from the log applies to the copies in all accounts", async () => {
  const fixture = await startWithTwoAccounts();
  const spam = fixture.createSpam("To both");
  fixture.mail.deliver("b://INBOX", [spam]);
  await fixture.receive(spam);
  const [{ fingerprint }] = await fixture.searchLog("To both");
  expect(await fixture.request("correctMessages", { label: "ham", fingerprints: [fingerprint] })).toEqual({
    missingCount: 0,
  });
  expect(fixture.locate("To both")).toBe("b://INBOX good, INBOX good");
});

test.each(["deliver", "append"])("the same spam sent again (%s) is moved, and is not a ham label", async (method) => {
  const fixture = await startFixture();
  const spam = fixture.createSpam("Sent twice");
  for (let round = 0; round < 2; round++) {
    fixture.mail[method](INBOX, [spam]);
    await fixture.waitUntilIdle();
  }
  expect(fixture.locate("Sent twice")).toBe("Junk spam, Junk spam");
  expect(await fixture.getStoredLabel("Sent twice")).toBeUndefined();
  const [{ fingerprint }] = await fixture.searchLog("Sent twice");
  expect(await fixture.request("undoMoves", { fingerprints: [fingerprint] })).toEqual({
    restoredCount: 2,
    missingCount: 0,
  });
});

test.each(["a", "b"])(
  "after a crash, a ham label on a copy in account %s leaves the other's move undoable",
  async (account) => {
    const fixture = await startWithTwoAccounts();
    const spam = fixture.createSpam("Twice");
    const [first, second] = [INBOX, `${account}://INBOX`].flatMap((folderId) =>
      fixture.mail.append(folderId, [spam], { read: true }),
    );
    await fixture.advance(3_000);
    await fixture.restart();
    await fixture.drag(second, `${account}://INBOX`);
    await fixture.advance(20 * MINUTE_MS);
    expect(first).toMatchObject({ folderId: JUNK, tags: ["lzspam-spam"] });
    await fixture.request("undoMoves", { fingerprints: [(await fixture.searchLog("Twice"))[0].fingerprint] });
    expect(first.folderId).toBe(INBOX);
  },
);

test.each([true, false])(
  "spam that is delivered again after the user junked it while unavailable is junked (Junk emptied: %s)",
  async (isEmptied) => {
    let raw;
    let message;
    const fixture = await startFixture({
      prepare: ({ createSpam, mail, clock }) => {
        raw = createSpam("Resent");
        [message] = mail.deliver(INBOX, [raw]);
        clock.time += HOUR_MS;
      },
    });
    const restore = fixture.mail.injectFault({ method: "getRawMessage" });
    await fixture.drag(message, JUNK);
    restore();
    await fixture.skipTime(HOUR_MS);
    if (isEmptied) {
      fixture.emit("onDeleted", { messages: [fixture.mail.createHeader(message)] });
      fixture.mail.messages.splice(fixture.mail.messages.indexOf(message), 1);
    }
    await fixture.skipTime(DAY_MS);
    const [resent] = await fixture.receive(raw);
    expect([resent.folderId, await fixture.getStoredLabel("Resent")]).toEqual([JUNK, "spam!"]);
  },
);

test("a migrated copy without a Received time does not match a delivery after its move", () => {
  const copy = { move: { movedAt: 1_000 } };
  const matches = (receivedAt) => matchesReceivedTime(copy, { isParsed: true, receivedAt });
  expect([matches(999), matches(undefined), matches(1_001)]).toEqual([true, true, false]);
});

test("a correction from the review list finds two deliveries that the user has filed", async () => {
  const fixture = await startFixture({ folders: { Work: "" } });
  await fixture.updateSettings({ accounts: { a: { mode: "tag" } } });
  const raw = fixture.createSpam("Filed");
  const [first] = await fixture.receive(raw);
  const [second] = await fixture.receive(raw);
  await fixture.drag(second, TRASH);
  await fixture.drag(first, "a://Work");
  const { fingerprint } = JSON.parse((await fixture.readStore("records"))[0].json);
  const response = await fixture.request("correctMessages", { label: "ham", fingerprints: [fingerprint] });
  expect([response, await fixture.getStoredLabel("Filed")]).toEqual([{ missingCount: 0 }, "ham!"]);
});
