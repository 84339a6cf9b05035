import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createHamMessage, createList, createSpamMessage, SEEN, startFixture } from "../harness/index.ts";

let fixture;
let sampleIndex = 0;
const createSpam = (subject, fields = {}) => createSpamMessage(++sampleIndex, { subject, ...fields });
const expectLocations = (subject) => expect.poll(() => fixture.getLocations(subject));
const getFolderId = (path) => fixture.thunderbird.getFolderId(path);

beforeAll(async () => {
  const folders = {
    Junk: "\\Junk",
    Trash: "\\Trash",
    Sent: "\\Sent",
    Drafts: "\\Drafts",
    Archives: "\\Archive",
    Lists: "",
    Templates: "",
  };
  fixture = await startFixture({
    folders,
    prepare: (mailbox) => mailbox.append("Lists", createSpam("Before opting in")),
  });
});
afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
afterAll(() => fixture.stop());

test("mail that was read elsewhere, or shares a Message-ID, is found by reconciliation", async () => {
  // No timer survives the suspension, so only a listener can start the reconciliation.
  await fixture.addon.closeTabs();
  await fixture.addon.suspend();
  await fixture.mailbox.append("INBOX", createSpam("Read elsewhere"), SEEN);
  await fixture.thunderbird.syncFolder(fixture.inbox);
  await expectLocations("Read elsewhere").toBe("Junk spam");

  await fixture.mailbox.deliver([
    createHamMessage(1, { subject: "First", messageId: "twin@x.example" }),
    createSpam("Twin", { messageId: "twin@x.example" }),
  ]);
  await fixture.thunderbird.syncFolder(fixture.inbox);
  await expectLocations("Twin").toBe("Junk spam");
  expect(await fixture.getLocations("First")).toBe("INBOX");
});

test("mail that is unreadable on delivery is classified on a retry", async () => {
  const setReadable = (isReadable) =>
    fixture.thunderbird.runInChrome(async ({ ChromeUtils }, isEnabled) => {
      const { MsgHdrProcessor } = ChromeUtils.importESModule("resource:///modules/ExtensionMessages.sys.mjs");
      const { prototype } = MsgHdrProcessor;
      prototype.originalGetMessage ??= prototype.getOriginalMessage;
      prototype.getOriginalMessage = isEnabled
        ? prototype.originalGetMessage
        : () => Promise.reject(new Error("Offline"));
    }, isReadable);
  await setReadable(false);
  await fixture.mailbox.deliver(createSpam("Unreadable at first"));
  await fixture.runMaintenance();
  expect(await fixture.getLocations("Unreadable at first")).toBe("INBOX");
  await setReadable(true);
  await fixture.runMaintenance();
  await expectLocations("Unreadable at first").toBe("Junk spam");
});

test("a tag that is lost because the move reaches the server first is set again", async () => {
  const setTagLoss = (isTagLost) =>
    fixture.thunderbird.runInChrome(({ MailServices, Ci }, isEnabled) => {
      const { copy } = MailServices;
      MailServices.originalCopy ??= copy;
      const copyMessages = (source, headers, ...rest) => {
        source.QueryInterface(Ci.nsIMsgImapMailFolder).storeCustomKeywords(
          null,
          "",
          "lzspam-spam",
          headers.map(({ messageKey }) => messageKey),
        );
        MailServices.originalCopy.copyMessages(source, headers, ...rest);
      };
      Object.defineProperty(MailServices, "copy", { value: isEnabled ? { copyMessages } : MailServices.originalCopy });
    }, isTagLost);
  await setTagLoss(true);
  await fixture.deliverAndSync(createSpam("Overtaken"));
  await setTagLoss(false);
  await fixture.waitForSync(fixture.junk);
  await expectLocations("Overtaken").toBe("Junk spam");
});

test("a folder is filtered once it is opted in; Sent, Drafts and Templates never are", async () => {
  await fixture.mailbox.append("Lists", createSpam("Not yet opted in"));
  await fixture.waitForSync(getFolderId("Lists"));
  await fixture.thunderbird.runInChrome(
    ({ getFolder, Ci }, id) => getFolder(id).setFlag(Ci.nsMsgFolderFlags.Templates),
    getFolderId("Templates"),
  );
  await fixture.addon.sendRequest("updateSettings", {
    filteredFolderIds: ["Lists", "Sent", "Drafts", "Templates"].map(getFolderId),
  });
  await fixture.waitUntilWatched(getFolderId("Lists"));
  for (const path of ["Lists", "Sent", "Drafts", "Templates"])
    await fixture.mailbox.append(path, createSpam(`New in ${path}`));
  await fixture.runMaintenance(...["Lists", "Sent", "Drafts", "Templates"].map(getFolderId));
  await expectLocations("New in Lists").toBe("Junk spam");
  for (const subject of ["Before opting in", "Not yet opted in"])
    expect(await fixture.getLocations(subject)).toBe("Lists");
  for (const path of ["Sent", "Drafts", "Templates"]) expect(await fixture.getLocations(`New in ${path}`)).toBe(path);
});

test("after a restart, undo restores one message or a batch, which is neither moved again nor learned", async () => {
  await fixture.mailbox.append(
    "INBOX",
    createList(4, (index) => createSpam(`Run ${index}`)),
    SEEN,
  );
  await fixture.runMaintenance();
  await fixture.thunderbird.restart();
  await fixture.waitForSync(fixture.junk);
  const [entry] = await fixture.listLogEntries("New in Lists");
  expect(entry).toMatchObject({ reason: { kind: "score" }, move: { from: getFolderId("Lists"), to: fixture.junk } });
  expect(await fixture.addon.sendRequest("undoMoves", { fingerprints: [entry.fingerprint] })).toEqual({
    restoredCount: 1,
    missingCount: 0,
  });
  await fixture.addon.sendRequest("correctMessages", {
    label: "spam",
    messageIds: [await fixture.addon.findMessageId(fixture.junk, "Run 1")],
  });
  expect(
    await fixture.addon.sendRequest("undoMoves", { batchId: (await fixture.listLogEntries("Run 0"))[0].move.batchId }),
  ).toEqual({
    restoredCount: 3,
    missingCount: 0,
  });
  await fixture.runMaintenance(getFolderId("Lists"), fixture.junk);
  expect(await fixture.getLocations("New in Lists")).toBe("Lists likely");
  for (const subject of ["Run 0", "Run 3"]) expect(await fixture.getLocations(subject)).toBe("INBOX likely");
  expect(await fixture.getStoredLabel("Run 0")).toBe("");
  expect(await fixture.getLocations("Run 1")).toBe("Junk spam");
});

test("Not Junk moves a message to its source folder, also after that folder was renamed", async () => {
  await fixture.mailbox.append("Lists", createSpam("From a renamed folder"));
  await fixture.waitForSync(getFolderId("Lists"));
  await expectLocations("From a renamed folder").toBe("Junk spam");
  await fixture.addon.run("hidden", (id) => messenger.folders.rename(id, "Renamed"), getFolderId("Lists"));
  await fixture.waitForSync(fixture.junk);
  await fixture.addon.sendRequest("correctMessages", {
    label: "ham",
    messageIds: [await fixture.addon.findMessageId(fixture.junk, "From a renamed folder")],
  });
  await expectLocations("From a renamed folder").toBe("Renamed good");
});

test("in a large Inbox too, a backdated spam that the new-mail event omits is moved", async () => {
  const oldMessages = createList(1_000, (index) => createHamMessage(index, { date: new Date(2020, 1) }));
  await fixture.mailbox.append("INBOX", oldMessages, SEEN);
  await fixture.runMaintenance();
  const sharedFields = { messageId: "old-twin@x.example", date: new Date(2020, 1) };
  await fixture.deliverAndSync(createHamMessage(3, sharedFields), createSpam("Backdated twin", sharedFields));
  await expectLocations("Backdated twin").toBe("Junk spam");
});
