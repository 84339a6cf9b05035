import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/lib/duration.ts";
import { INBOX, JUNK, READ, startFixture, TRASH } from "../fake/fixture.ts";

const SERVER_VERDICTS = [
  { "X-Spam-Flag": "YES" },
  { "X-Spam-Status": "Yes, score=9.1" },
  { "X-YahooFilteredBulk": "192.0.2.7" },
  { "X-Microsoft-Antispam-Mailbox-Delivery": "ucf:0;jmr:0;auth:0;\n dest:J;OFR:SpamFilterAuthJ;" },
];

/** Spam that the server received `ageMs` ago. */
function createAgedSpam(fixture, subject, ageMs, fields = {}) {
  const date = new Date(fixture.clock.time - ageMs);
  return `Received: by mx.example.org; ${date.toUTCString()}\n${fixture.createSpam(subject, { date, ...fields })}`;
}

test.each([0, 90 * DAY_MS])("old mail that enters the Inbox stays, %i ms after the installation", async (uptimeMs) => {
  const fixture = await startFixture();
  await fixture.skipTime(uptimeMs);
  const deleted = fixture.mail.append(TRASH, [createAgedSpam(fixture, "Undeleted", 60 * DAY_MS)], READ);
  fixture.mail.moveOnOtherDevice(deleted, INBOX);
  await fixture.receive(fixture.createHam());
  await fixture.advance(2 * MINUTE_MS);
  for (const ageMs of [HOUR_MS, 3 * DAY_MS, 400 * DAY_MS]) {
    for (const read of [true, false])
      fixture.mail.append(INBOX, [createAgedSpam(fixture, "Restored", ageMs)], { read });
    await fixture.waitUntilIdle();
  }
  fixture.mail.append(INBOX, [fixture.createSpam("No Received header", { date: new Date(2020, 1) })], READ);
  await fixture.receive(fixture.createSpam("Delivered"));
  expect(fixture.mail.moveLog.map(({ message }) => message.subject)).toEqual(["Delivered"]);
});

test("recent mail that returns from the Trash keeps its verdict", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createHam("Undeleted", { from: "ada@fernhill.example" }));
  await fixture.drag(message, TRASH);
  await fixture.updateSettings({ block: ["fernhill.example"] });
  fixture.mail.moveOnOtherDevice([message], INBOX);
  await fixture.waitUntilIdle();
  expect(fixture.locate("Undeleted")).toBe("INBOX");
});

test("weeks of deliveries are filtered after a restart, read or not, although the newest are synced first", async () => {
  const fixture = await startFixture();
  await fixture.receive(fixture.createHam());
  await fixture.kill();
  fixture.clock.time += 21 * DAY_MS;
  await fixture.restart();
  for (const ageDays of [0, 5, 20]) {
    for (const read of [false, true]) {
      fixture.mail.append(INBOX, [createAgedSpam(fixture, "While closed", ageDays * DAY_MS)], { read });
    }
    await fixture.waitUntilIdle();
  }
  expect(fixture.mail.moveLog).toHaveLength(6);
});

test("a delivery that is unavailable for hours is filtered, although later ones were processed", async () => {
  const fixture = await startFixture();
  const [message] = fixture.mail.deliver(INBOX, [fixture.createSpam("Late")], { headersOnly: true });
  await fixture.advance(HOUR_MS);
  await fixture.receive(fixture.createHam());
  await fixture.advance(HOUR_MS);
  message.headersOnly = false;
  await fixture.advance(15 * MINUTE_MS);
  expect(fixture.locate("Late")).toBe("Junk spam");
});

test.each([3 * HOUR_MS, 365 * DAY_MS])(
  "deliveries are filtered if the server's clock is %i ms behind",
  async (lagMs) => {
    const fixture = await startFixture();
    for (let round = 0; round < 4; round++) {
      fixture.mail.append(INBOX, [createAgedSpam(fixture, "Spam", lagMs, { date: new Date(fixture.clock.time) })]);
      await fixture.waitUntilIdle();
      await fixture.skipTime(2 * HOUR_MS);
    }
    expect(fixture.mail.moveLog).toHaveLength(4);
  },
);

test("a rescue from a junk folder that was not synced stays, by its Received time or the server's verdict", async () => {
  const fixture = await startFixture();
  fixture.mail.unopenedFolderIds.add(JUNK);
  const overtaken = fixture.mail.deliver(JUNK, [fixture.createSpam("Overtaken")], READ);
  await fixture.advance(3 * MINUTE_MS);
  await fixture.receive(fixture.createHam());
  await fixture.advance(MINUTE_MS);
  const raws = SERVER_VERDICTS.map((headers) => fixture.createSpam("Flagged", { headers }));
  fixture.mail.moveOnOtherDevice([...overtaken, ...fixture.mail.deliver(JUNK, raws, READ)], INBOX);
  const quoting = fixture.createSpam("Not flagged", { headers: { "X-Spam-Status": "No" } });
  fixture.mail.deliver(INBOX, [`${quoting}X-Spam-Flag: YES\n`], READ);
  await fixture.waitUntilIdle();
  expect(fixture.mail.moveLog.map(({ message }) => message.subject)).toEqual(["Not flagged"]);
});

test("unread mail with the server's verdict is moved, unless the server files such mail itself", async () => {
  const fixture = await startFixture();
  const createFlagged = (subject) => fixture.createSpam(subject, { headers: SERVER_VERDICTS[0] });
  await fixture.receive(createFlagged("Only flagged"));
  fixture.mail.deliver(JUNK, [createFlagged("Filed")]);
  await fixture.waitUntilIdle();
  await fixture.receive(createFlagged("Rescued"));
  expect([fixture.locate("Only flagged"), fixture.locate("Rescued")]).toEqual(["Junk spam", "INBOX likely"]);
});

test.each([READ, { tags: ["lzspam-spam"] }])(
  "flagged mail that another device moved to Junk does not stop later moves (%j)",
  async (properties) => {
    const fixture = await startFixture();
    const createFlagged = (subject) => fixture.createSpam(subject, { headers: SERVER_VERDICTS[0] });
    fixture.mail.deliver(JUNK, [createFlagged("Moved elsewhere")], properties);
    await fixture.waitUntilIdle();
    await fixture.receive(createFlagged("Later"));
    expect(fixture.locate("Later")).toBe("Junk spam");
  },
);

test.each([true, false])("a rescue before the message was read in Junk counts (read flag: %s)", async (read) => {
  const fixture = await startFixture();
  const restore = fixture.mail.injectFault({ method: "getRawMessage" });
  const messages = fixture.mail.deliver(JUNK, [fixture.createSpam("Rescued")], { read });
  await fixture.advance(500);
  restore();
  fixture.mail.moveOnOtherDevice(messages, INBOX);
  await fixture.waitUntilIdle();
  expect([fixture.locate("Rescued"), await fixture.getStoredLabel("Rescued")]).toEqual(["INBOX good", "ham!"]);
});
