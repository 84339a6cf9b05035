import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createHamMessage, createMessage, createSpamMessage, startFixture } from "../harness/index.ts";

let fixture;
let sampleIndex = 0;
const createSpam = (subject, fields = {}) => createSpamMessage(++sampleIndex, { subject, ...fields });
const createHam = (subject, fields = {}) =>
  createHamMessage(++sampleIndex, { subject, from: `writer${sampleIndex}@fernhill.example`, ...fields });
const expectLabel = (subject) => expect.poll(() => fixture.getStoredLabel(subject));
const expectLocations = (subject) => expect.poll(() => fixture.getLocations(subject));

beforeAll(async () => {
  fixture = await startFixture();
  // These tests label ham samples as spam, after which the score may move their near copies.
  await fixture.addon.sendRequest("updateSettings", { allow: ["fernhill.example"] });
});
afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
afterAll(() => fixture.stop());

test("Mark as Junk stores a spam label, and Mark as Not Junk replaces it", async () => {
  await fixture.deliverAndSync(createHam("Changed my mind"));
  await fixture.displayMessage("Changed my mind");
  await fixture.user.runCommand("cmd_markAsJunk");
  await expectLabel("Changed my mind").toBe("spam!");
  await fixture.user.runCommand("cmd_markAsNotJunk");
  await expectLabel("Changed my mind").toBe("ham!");
  await expectLocations("Changed my mind").toBe("INBOX good");
});

test("dragging unread mail into Junk stores spam labels", async () => {
  await fixture.deliverAndSync(createHam("Dragged in"), createHam("Dragged along"));
  await fixture.user.selectMessages(fixture.inbox, "Dragged in", "Dragged along");
  await fixture.user.dragTo(fixture.junk);
  // Until the folder is synced, it may hold only a placeholder that cannot be read.
  await fixture.waitForSync(fixture.junk);
  for (const subject of ["Dragged in", "Dragged along"]) await expectLabel(subject).toBe("spam!");
  await expectLocations("Dragged in").toBe("Junk");
});

test("archiving and replying store implicit ham labels; deleting stores none", async () => {
  await fixture.deliverAndSync(
    createHam("To archive"),
    createHam("To answer", { messageId: "question@fernhill.example" }),
    createHam("To delete"),
    createSpam("To empty"),
  );
  await expectLocations("To empty").toBe("Junk spam");
  await fixture.displayMessage("To archive");
  await fixture.user.runCommand("cmd_archive");
  await expectLocations("To archive").toMatch(/^Archives\/\d{4}\b/);
  await fixture.waitForSync(fixture.thunderbird.getFolderId(`Archives/${new Date().getFullYear()}`));
  await fixture.displayMessage("To delete");
  await fixture.user.runCommand("cmd_delete");
  await fixture.waitForSync(fixture.junk);
  const deleteSelected = () => fixture.user.runCommand("cmd_delete");
  await fixture.moveOutOfJunk("To empty", deleteSelected, deleteSelected);
  const headers = { "In-Reply-To": "<question@fernhill.example>" };
  await fixture.mailbox.append(
    "Sent",
    createMessage({ from: "user@example.org", to: "ada@fernhill.example", subject: "Re: it", body: "Yes.", headers }),
  );
  await fixture.waitForSync(fixture.thunderbird.getFolderId("Sent"));
  await expectLabel("To archive").toBe("ham");
  await expectLabel("To answer").toBe("ham");
  await expectLocations("To empty").toMatch(/^Trash/);
  await fixture.runMaintenance();
  expect(await fixture.getStoredLabel("To delete")).toBe("");
  expect(await fixture.getStoredLabel("To empty")).toBe("");
});

test("junk flags on selected messages are labels; those on unselected messages, as from a filter run, are not", async () => {
  const [selected, unselected] = [
    ["Chosen 1", "Chosen 2"],
    ["Swept 1", "Swept 2"],
  ];
  await fixture.deliverAndSync(...[...selected, ...unselected].map((subject) => createHam(subject)));
  for (const subject of [...unselected, ...selected]) await fixture.displayMessage(subject);
  await fixture.thunderbird.runInChrome(
    ({ getFolder }, id, subjects) => {
      const headers = [...getFolder(id).messages].filter(({ subject }) => subjects.includes(subject));
      getFolder(id).setJunkScoreForMessages(headers, 100, "plugin", 99);
    },
    fixture.inbox,
    unselected,
  );
  await fixture.runMaintenance();
  await fixture.user.selectMessages(fixture.inbox, ...selected);
  await fixture.user.runCommand("cmd_markAsJunk");
  for (const subject of selected) await expectLabel(subject).toBe("spam!");
  for (const subject of unselected) expect(await fixture.getStoredLabel(subject)).toBe("");
});

test("a new contact and the recipient of sent mail are allowed", async () => {
  await fixture.addon.run("hidden", async () => {
    const [book] = await messenger.addressBooks.list();
    const vCard = "BEGIN:VCARD\r\nVERSION:4.0\r\nFN:My Friend\r\nEMAIL;PREF=1:Friend@Near.example\r\nEND:VCARD\r\n";
    await messenger.addressBooks.contacts.create(book.id, vCard);
  });
  await fixture.mailbox.append("Sent", createMessage({ from: "user@example.org", to: "Pal <PAL@far.example>" }));
  await fixture.waitForSync(fixture.thunderbird.getFolderId("Sent"));
  await fixture.deliverAndSync(
    createSpam("Contact", { from: "friend@near.example" }),
    createSpam("Correspondent", { from: "pal@far.example" }),
  );
  expect((await fixture.explainMessage("Contact")).reason).toEqual({ kind: "contact" });
  expect((await fixture.explainMessage("Correspondent")).reason).toEqual({ kind: "correspondent" });
});

test.each([
  ["Junk", "NotJunk"],
  ["$Junk", "$NotJunk"],
])("the keywords %s and %s from another client are labels", async (junkKeyword, notJunkKeyword) => {
  const subject = `Keyword ${++sampleIndex}`;
  await fixture.deliverAndSync(createHam(subject));
  await fixture.addon.sendRequest("runMaintenance");
  await fixture.mailbox.addFlags("INBOX", ["\\Seen", junkKeyword], subject);
  await fixture.runMaintenance();
  await expectLabel(subject).toBe("spam!");
  await fixture.mailbox.removeFlags("INBOX", [junkKeyword], subject);
  await fixture.mailbox.addFlags("INBOX", [notJunkKeyword], subject);
  await fixture.runMaintenance();
  await expectLabel(subject).toBe("ham!");
});

// These tests are last, because each one trains the model on spam text as ham.
test.each([
  ["Not junk", () => fixture.user.runCommand("cmd_markAsNotJunk")],
  ["Dragging out", () => fixture.user.dragTo(fixture.inbox)],
])("%s stores a ham label, and the sender's next message is not moved", async (subject, markNotSpam) => {
  const from = `Offers <news@shop${++sampleIndex}.example>`;
  await fixture.deliverAndSync(createSpam(subject, { from }));
  await fixture.waitForSync(fixture.junk);
  await fixture.moveOutOfJunk(subject, markNotSpam);
  await expectLabel(subject).toBe("ham!");
  // The tag is lost with the IMAP placeholder of the moved message, and is restored by a later check.
  await fixture.runMaintenance();
  await expectLocations(subject).toBe("INBOX good");
  await fixture.deliverAndSync(createSpam(`After ${subject}`, { from }));
  expect(await fixture.getLocations(`After ${subject}`)).toMatch(/^INBOX/);
  expect(await fixture.getLocations(subject)).toBe("INBOX good");
});

test("a move into Junk on another device stores a spam label", async () => {
  await fixture.deliverAndSync(createHam("Junked on the phone"));
  await fixture.mailbox.addFlags("INBOX", ["\\Seen"], "Junked on the phone");
  await fixture.mailbox.move("INBOX", "Junk", "Junked on the phone");
  await fixture.thunderbird.syncFolder(fixture.inbox);
  await expectLabel("Junked on the phone").toBe("spam!");
});

test("a move out of Junk on another device stores a ham label, regardless of who moved it to Junk", async () => {
  await fixture.deliverAndSync(createSpam("Rescued on the phone"));
  await fixture.mailbox.append("Junk", createSpam("Filed by the server"));
  await fixture.runMaintenance(fixture.junk);
  expect(await fixture.getStoredLabel("Filed by the server")).toBe("");
  await fixture.mailbox.move("Junk", "INBOX", "Rescued on the phone", "Filed by the server");
  await fixture.waitForSync();
  for (const subject of ["Rescued on the phone", "Filed by the server"]) {
    await expectLabel(subject).toBe("ham!");
    await expectLocations(subject).toBe("INBOX good");
  }
});
