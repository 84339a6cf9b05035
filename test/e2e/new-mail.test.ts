import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import {
  createHamMessage,
  createMessage,
  createMixedMessages,
  createSpamMessage,
  SEED_COUNTS,
  SEEN,
  seedMailbox,
  startServer,
  TestFixture,
} from "../harness/index.ts";

const PGP_MESSAGE =
  "-----BEGIN PGP MESSAGE-----\n\nhQEMA0FyZSB5b3Ugc3VyZT8gQ2xhaW0geW91ciBwcml6ZQ==\n-----END PGP MESSAGE-----";
const createSpam = (index, subject, fields = {}) => createSpamMessage(index, { subject, ...fields });

describe("with an IMAP account, a second one without Junk, and a POP3 account", () => {
  let fixture;
  let secondAccount;
  let pop3Mailbox;
  beforeAll(async () => {
    const server = await startServer();
    const serverWithoutJunk = await startServer({ folders: { Trash: "\\Trash" } });
    await seedMailbox(server.getMailbox());
    await server.getMailbox().append("INBOX", createSpam(1, "Was here before", { date: new Date(Date.now() + 1e9) }));
    await server
      .getMailbox()
      .append("INBOX", createHamMessage(1, { subject: "My own", from: "user@example.org" }), SEEN);
    await server
      .getMailbox()
      .append("INBOX", createHamMessage(2, { subject: "Old and unread", date: new Date(2020, 1) }));
    await server
      .getMailbox()
      .append("INBOX", createHamMessage(3, { subject: "Huge", body: "word ".repeat(250_000) }), SEEN);
    await server.getMailbox().append("Archives", createHamMessage(4, { subject: "Archived" }), SEEN);
    await server.getMailbox().append("Trash", createHamMessage(5, { subject: "Deleted" }), SEEN);
    secondAccount = { server: serverWithoutJunk, mailbox: serverWithoutJunk.getMailbox("second") };
    pop3Mailbox = server.getMailbox("pop");
    const accounts = [
      server.getImapAccount(),
      serverWithoutJunk.getImapAccount("second"),
      server.getPop3Account("pop"),
    ];
    fixture = await TestFixture.start(server, { accounts, jit: false });
    await fixture.installAddon();
  });
  afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
  afterAll(() => Promise.all([fixture.stop(), secondAccount.server.stop()]));

  test("installation opens the options page, and trains on retained mail and on a Junk folder that was never opened", async () => {
    expect(await fixture.addon.run("options.html", () => document.body.textContent)).toMatch(
      /kept in your Thunderbird profile/,
    );
    expect((await fixture.addon.sendRequest("getTrainingStatus")).exampleCounts).toEqual({
      spam: SEED_COUNTS.spam,
      ham: SEED_COUNTS.ham + 2,
    });
    for (const subject of ["Old and unread", "Archived"]) expect(await fixture.getStoredLabel(subject)).toBe("ham");
    for (const subject of ["Was here before", "My own", "Huge", "Deleted"])
      expect(await fixture.getStoredLabel(subject)).toBe("");
  });

  test("new spam is tagged and moved unread regardless of its date, and is not learned; other mail is not moved", async () => {
    await fixture.deliverAndSync(
      createSpam(2, "New spam"),
      "\r\n\r\n",
      createMessage({ subject: "Encrypted", body: PGP_MESSAGE, from: "winner@lucky-draw2.example" }),
      createSpam(3, "Backdated spam", { date: new Date(2001, 1) }),
      createHamMessage(6, { subject: "New good" }),
    );
    expect(await fixture.getLocations("New spam")).toBe("Junk spam");
    expect((await fixture.mailbox.findCopies("New spam"))[0].flags).not.toContain("\\Seen");
    expect(await fixture.getLocations("Backdated spam")).toBe("Junk spam");
    for (const subject of ["New good", "Encrypted", "Was here before"])
      expect(await fixture.getLocations(subject)).toBe("INBOX");
    expect((await fixture.explainMessage("Encrypted")).reason).toEqual({ kind: "notScored", cause: "encrypted" });
    await fixture.runMaintenance(fixture.junk);
    expect(await fixture.getStoredLabel("New spam")).toBe("");
  });

  test("mail with a score between the thresholds is tagged as unsure, and is not moved", async () => {
    await fixture.deliverAndSync(...createMixedMessages());
    const entries = await fixture.listLogEntries("Mixed", "review");
    const unsure = entries.find(({ verdict }) => verdict === "unsure");
    expect(await fixture.getLocations(unsure.subject)).toBe("INBOX unsure");
  });

  test("an account without a Junk folder gets one", async () => {
    await secondAccount.mailbox.deliver(createSpam(4, "For the second"));
    await fixture.thunderbird.fetchNewMail();
    await expect
      .poll(async () => (await secondAccount.mailbox.findCopies("For the second")).map(({ folder }) => folder))
      .toEqual(["Junk"]);
  });

  test("POP3 spam is moved", async () => {
    await pop3Mailbox.deliver([createSpam(5, "By POP"), createHamMessage(7, { subject: "Good by POP" })]);
    await fixture.thunderbird.fetchNewMail();
    const getFolderNames = async (subject) =>
      (await messenger.messages.query({ subject })).messages.map(({ folder }) => folder.name);
    await expect.poll(() => fixture.addon.run("hidden", getFolderNames, "Good by POP")).toEqual(["Inbox"]);
    await expect
      .poll(() => fixture.addon.run("hidden", getFolderNames, "By POP"))
      .toEqual([expect.stringMatching(/Junk|Spam/)]);
  });

  test("the new-mail event alone wakes a suspended event page, and spam is moved", async () => {
    await fixture.addon.closeTabs();
    // Otherwise the changed message count starts a reconciliation, which would hide a missing listener.
    await fixture.thunderbird.suppressEvent("folder-info-changed");
    await fixture.addon.suspend();
    await fixture.mailbox.deliver(createSpam(6, "While suspended"));
    await fixture.thunderbird.fetchNewMail();
    await expect.poll(() => fixture.getLocations("While suspended")).toBe("Junk spam");
    expect(await fixture.thunderbird.restoreEvents()).toBeGreaterThan(0);
  });

  test("spam delivered while Thunderbird was closed is moved by the stored model", async () => {
    await fixture.thunderbird.quit();
    await fixture.mailbox.deliver(createSpam(7, "While closed"));
    await fixture.thunderbird.start();
    await fixture.thunderbird.fetchNewMail();
    await expect.poll(() => fixture.getLocations("While closed")).toBe("Junk spam");
    expect(await fixture.getLocations("Was here before")).toBe("INBOX");
  });
});

test("a headers-only POP3 message is classified once its body is downloaded", async ({ onTestFinished }) => {
  const server = await startServer();
  await seedMailbox(server.getMailbox());
  const accounts = [server.getImapAccount(), server.getPop3Account("pop", { headers_only: true })];
  const fixture = await TestFixture.start(server, { accounts });
  onTestFinished(() => fixture.stop());
  await fixture.installAddon();
  await server.getMailbox("pop").deliver(createSpam(1, "Only its headers"));
  await fixture.thunderbird.fetchNewMail();
  const listCopies = () =>
    fixture.addon.run("hidden", async () =>
      (await messenger.messages.query({ subject: "Only its headers" })).messages.map(
        ({ folder, headersOnly }) => `${folder.name} ${headersOnly}`,
      ),
    );
  await expect.poll(listCopies).toEqual(["Inbox true"]);
  await fixture.runMaintenance();
  expect(await listCopies()).toEqual(["Inbox true"]);
  await fixture.thunderbird.runInChrome(
    ({ getFolder }, id) => getFolder(id).downloadMessagesForOffline([...getFolder(id).messages], null),
    fixture.thunderbird.getFolderId("Inbox", "pop"),
  );
  await expect
    .poll(() => fixture.runMaintenance().then(listCopies))
    .toEqual([expect.stringMatching(/^(Junk|Spam) false$/)]);
});
