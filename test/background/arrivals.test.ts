import { expect, test } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../../src/lib/duration.ts";
import { SAMPLE_SIZES } from "../../src/policy/folder-content.ts";
import { ARCHIVE, createFixture, INBOX, JUNK, READ, SEED_COUNTS, startFixture, TRASH } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

const LONG_AGO = new Date(2020, 1);

test("initial training uses retained mail and an unopened Junk folder, and moves nothing", async () => {
  const fixture = await startFixture({
    prepare({ mail, createHam, createSpam }) {
      mail.unopenedFolderIds.add(JUNK);
      mail.append(INBOX, [createHam("Old and unread", { date: LONG_AGO }), createSpam("Recent and unread")]);
      mail.append(
        INBOX,
        [createHam("Own", { from: "user@example.org" }), createHam("Large", { body: "word ".repeat(250_000) })],
        READ,
      );
      mail.append(ARCHIVE, [createHam("Archived")], READ);
      mail.append(TRASH, [createHam("Deleted")], READ);
    },
  });
  expect((await fixture.request("getTrainingStatus")).exampleCounts).toEqual({
    ...SEED_COUNTS,
    ham: SEED_COUNTS.ham + 2,
  });
  expect([await fixture.getStoredLabel("Old and unread"), await fixture.getStoredLabel("Archived")]).toEqual([
    "ham",
    "ham",
  ]);
  expect(fixture.mail.moveLog).toEqual([]);
});

test("initial training resumes after a crash, and does not collect a stored message again", async () => {
  const fixture = createFixture();
  fixture.seedMailbox({ ham: 250, spam: 0 });
  // Each run first reads a sample, to check that the folder does not hold spam.
  const [sampleSize] = SAMPLE_SIZES;
  let readCount = 0;
  // The first batch is not delayed, so the crash point is independent of the read concurrency.
  fixture.mail.injectFault({ method: "getRawMessage", delayMs: 20_000, when: () => ++readCount > sampleSize + 100 });
  await fixture.start();
  await fixture.advance(10_000);
  await fixture.kill();
  expect((await fixture.readStore("examples")).length).toBe(100);
  readCount = 0;
  await fixture.restart();
  await fixture.advance(60_000);
  expect([(await fixture.readStore("examples")).length, readCount]).toEqual([250, sampleSize + 150]);
});

test("the first sync of an added account is trained on, and is not filtered", async () => {
  const fixture = await startFixture();
  fixture.mail.addAccount("b", { INBOX: "inbox", Junk: "junk" });
  fixture.emit("onAccountCreated");
  await fixture.waitUntilIdle();
  fixture.mail.append("b://INBOX", [fixture.createHam("Synced ham", { date: LONG_AGO })], READ);
  fixture.mail.append("b://INBOX", [fixture.createSpam("Synced spam")]);
  await fixture.waitUntilIdle();
  fixture.mail.deliver("b://INBOX", [fixture.createSpam("New spam")]);
  await fixture.waitUntilIdle();
  expect([fixture.locate("Synced spam"), fixture.locate("New spam")]).toEqual(["b://INBOX", "b://Junk spam"]);
  expect(await fixture.getStoredLabel("Synced ham")).toBe("ham");
});

test("new spam is moved at once, unread and tagged, whatever its date, and is not trained", async () => {
  const fixture = await startFixture();
  await fixture.advance(MINUTE_MS);
  expect(fixture.isSuspended).toBe(true);
  const raws = [
    fixture.createSpam("Spam"),
    fixture.createSpam("Backdated", { date: LONG_AGO }),
    fixture.createHam("Ham"),
    "\r\n\r\n",
  ];
  const [spam] = fixture.mail.deliver(INBOX, raws);
  await fixture.advance(0);
  expect(["Spam", "Backdated", "Ham"].map((subject) => fixture.locate(subject))).toEqual([
    "Junk spam",
    "Junk spam",
    "INBOX",
  ]);
  expect(spam).toMatchObject({ read: false, junk: true });
  await fixture.advance(HOUR_MS);
  expect((await fixture.request("getTrainingStatus")).exampleCounts).toEqual(SEED_COUNTS);
});

test("with fewer than 50 ham examples spam is only tagged, and then no spam example is needed", async () => {
  const fixture = await startFixture({
    seedCounts: { ham: 49, spam: 0 },
    prepare: ({ mail, createHam }) => mail.append(INBOX, [createHam("Unread")]),
  });
  const unread = fixture.mail.messages.at(-1);
  const [early] = await fixture.receive(fixture.createSpam("Claim your FREE prize early"));
  expect([fixture.locate(early.subject), (await fixture.explain(early)).hold]).toEqual(["INBOX likely", "learning"]);
  expect((await fixture.request("getTrainingStatus")).missingExampleCounts).toEqual({ ham: 1, spam: 0 });
  await fixture.correct("ham", unread);
  await fixture.receive(fixture.createSpam("Claim your FREE prize now"));
  expect([fixture.locate("Claim your FREE prize now"), fixture.locate("Unread")]).toEqual(["Junk spam", "INBOX"]);
});

test("mail that no new-mail event reports is filtered too", async () => {
  const fixture = await startFixture();
  fixture.mail.deliver(INBOX, [fixture.createSpam("Read elsewhere")], READ);
  await fixture.waitUntilIdle();
  expect(fixture.locate("Read elsewhere")).toBe("Junk spam");
  await fixture.kill();
  fixture.mail.deliver(INBOX, [fixture.createSpam("While closed")]);
  await fixture.restart();
  expect(fixture.locate("While closed")).toBe("Junk spam");
});

test("mail that is unavailable at delivery is filtered by the periodic scan", async () => {
  const fixture = await startFixture();
  const [message] = fixture.mail.deliver(INBOX, [fixture.createSpam("Headers only")], { headersOnly: true });
  await fixture.waitUntilIdle();
  expect(fixture.locate("Headers only")).toBe("INBOX");
  message.headersOnly = false;
  await fixture.advance(15 * MINUTE_MS);
  expect(fixture.locate("Headers only")).toBe("Junk spam");
});

test("in a large Inbox, backdated spam that no event reports is found, and old mail stays", async () => {
  const fixture = await startFixture();
  await fixture.kill();
  const oldMail = createList(1_000, () => fixture.createSpam("Old", { date: LONG_AGO }));
  fixture.mail.append(INBOX, oldMail, READ);
  fixture.mail.deliver(INBOX, [fixture.createSpam("Backdated", { date: LONG_AGO })]);
  await fixture.restart();
  expect(fixture.mail.moveLog.map(({ message }) => message.subject)).toEqual(["Backdated"]);
});

test("a folder is filtered once it is selected, except for outgoing folders", async () => {
  const fixture = await startFixture({ folders: { Lists: "", Drafts: "drafts", Templates: "templates" } });
  const paths = ["Lists", "Sent", "Drafts", "Templates"];
  fixture.mail.deliver("a://Lists", [fixture.createSpam("Before")]);
  await fixture.waitUntilIdle();
  await fixture.updateSettings({ filteredFolderIds: paths.map((path) => `a://${path}`) });
  for (const path of paths) fixture.mail.deliver(`a://${path}`, [fixture.createSpam("After")]);
  await fixture.waitUntilIdle();
  expect([fixture.locate("Before"), fixture.locate("After")]).toEqual(["Lists", "Junk spam, Sent, Drafts, Templates"]);
});

test("an account without a junk folder gets one, and its spam is held if that fails", async () => {
  const fixture = await startFixture({ prepare: ({ mail }) => mail.addAccount("b", { INBOX: "inbox" }) });
  const restore = fixture.mail.injectFault({ method: "createTopLevelFolder" });
  fixture.mail.deliver("b://INBOX", [fixture.createSpam("First")]);
  await fixture.waitUntilIdle();
  restore();
  fixture.mail.deliver("b://INBOX", [fixture.createSpam("Second")]);
  await fixture.waitUntilIdle();
  expect([fixture.locate("First"), fixture.locate("Second")]).toEqual(["b://INBOX likely", "b://Junk spam"]);
});

test("a dry run changes nothing, and predicts what is then moved", async () => {
  const fixture = await startFixture({
    prepare({ mail, createSpam }) {
      mail.append(INBOX, [createSpam("Old spam")]);
      mail.append(INBOX, [createSpam("Starred")], { flagged: true });
      mail.append(INBOX, [createSpam("Labeled elsewhere")], { tags: ["lzspam-good"] });
    },
  });
  await fixture.request("startDryRun", { folderId: INBOX });
  await fixture.waitUntilIdle();
  expect([fixture.mail.moveLog, await fixture.readStore("records")]).toEqual([[], []]);
  expect(await fixture.classifyFolder(INBOX)).toMatchObject({
    state: "done",
    moveCount: 1,
    preview: [{ subject: "Old spam" }],
  });
  expect(fixture.mail.moveLog.map(({ message }) => message.subject)).toEqual(["Old spam"]);
});

test("initial training uses the newest 2,000 distinct messages of a label", async () => {
  const fixture = createFixture();
  const createAged = (age) =>
    fixture.createHam(`Age ${age}`, { date: new Date(fixture.clock.time - age * HOUR_MS), body: "Hi." });
  const raws = createList(2_020, createAged);
  fixture.mail.append(INBOX, [...raws.toReversed(), ...raws.slice(0, 50)], READ);
  // The rebuild is not needed here.
  fixture.trainingDelayMs = HOUR_MS;
  await fixture.restart();
  const labels = await fixture.getStoredLabels();
  expect([labels.size, labels.get("Age 1999"), labels.get("Age 2000")]).toEqual([2_000, "ham", undefined]);
});
