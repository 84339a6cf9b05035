import { expect, test } from "vitest";
import { createFixture, INBOX, JUNK, READ, SEED_COUNTS, startFixture, TRASH } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

const ALL_MAIL = "a://All Mail";

/** Appends the same `count` messages, with subjects that start with `prefix`, to each of `folderIds`. */
function appendCopies({ mail }, create, prefix, count, ...folderIds) {
  const raws = createList(count, (index) => create(`${prefix} ${index}`));
  return folderIds.flatMap((folderId) => mail.append(folderId, raws, READ));
}

/** The distinct stored labels of the messages whose subject starts with `prefix`. */
async function listLabels(fixture, prefix, labelSetId?) {
  const entries = [...(await fixture.getStoredLabels(labelSetId))];
  return [...new Set(entries.filter(([subject]) => subject.startsWith(`${prefix} `)).map(([, label]) => label))];
}

test("a folder of spam is not learned as ham under any name, until the user assigns its role", async () => {
  const fixture = await startFixture({
    folders: { Held: "", Work: "", Calendar: "", "Calendar/Holidays": "", "All Mail": "archives" },
    prepare(mailbox) {
      appendCopies(mailbox, mailbox.createSpam, "Held", 12, ALL_MAIL, "a://Held");
      appendCopies(mailbox, mailbox.createHam, "Work", 20, ALL_MAIL, "a://Work");
      appendCopies(mailbox, mailbox.createHam, "Event", 2, "a://Calendar/Holidays");
    },
  });
  const listAllLabels = () => Promise.all(["Held", "Work", "Event"].map((prefix) => listLabels(fixture, prefix)));
  expect(await listAllLabels()).toEqual([[], ["ham"], []]);
  const folders = await fixture.request("listFolders");
  expect(folders.filter(({ isSpamLike }) => isSpamLike).map(({ id }) => id)).toEqual(["a://Held"]);

  await fixture.updateSettings({ folderRoles: [{ folderId: "a://Held", role: "junk" }] });
  expect(await listAllLabels()).toEqual([["spam"], ["ham"], []]);
});

test("a filtered folder or a category's folder keeps its role despite a special name", async () => {
  const fixture = await startFixture({ folders: { Tasks: "", Bulk: "" } });
  const categories = [{ id: "news", name: "News", examples: { folderId: "a://Bulk" } }];
  await fixture.updateSettings({
    filteredFolderIds: ["a://Tasks"],
    categorySets: [{ id: "topic", name: "", categories }],
  });
  const folders = await fixture.request("listFolders");
  const getRole = (folderId) => folders.find(({ id }) => id === folderId).role;
  expect(["a://Tasks", "a://Bulk"].map(getRole)).toEqual(["other", "other"]);
});

test("of an Inbox that is mostly spam, only the ham is learned", async () => {
  const fixture = await startFixture({
    seedCounts: { ham: 0, spam: 0 },
    prepare(mailbox) {
      appendCopies(mailbox, mailbox.createSpam, "Bad", 30, INBOX);
      appendCopies(mailbox, mailbox.createHam, "Good", 10, INBOX);
    },
  });
  expect([await listLabels(fixture, "Bad"), await listLabels(fixture, "Good")]).toEqual([[], ["ham"]]);
});

test("ham that was learned from an unrecognized junk folder is learned again as spam", async () => {
  const fixture = createFixture({ Old: "" });
  appendCopies(fixture, fixture.createSpam, "Bulk", 10, "a://Old");
  await fixture.request("updateSettings", { folderRoles: [{ folderId: "a://Old", role: "other" }] });
  await fixture.start();
  await fixture.advance(65_000);
  expect(await listLabels(fixture, "Bulk")).toEqual(["ham"]);
  await fixture.withDatabase((database) => database.delete("state", "settings"));
  await fixture.restart();
  fixture.mail.renameFolder("a://Old", "a://Bulk");
  await fixture.waitUntilIdle();
  await fixture.restart();
  expect(await listLabels(fixture, "Bulk")).toEqual(["spam"]);
});

test("a user's ham label in a junk folder without the special use causes no retraining at startup", async () => {
  const fixture = await startFixture({
    folders: { Bulk: "" },
    prepare: (mailbox) => appendCopies(mailbox, mailbox.createSpam, "Expunged", 5, "a://Bulk"),
  });
  const [message] = fixture.mail.append("a://Bulk", [fixture.createHam("Corrected")], { junk: true });
  await fixture.waitUntilIdle();
  await fixture.edit(message, { junk: false });
  expect(await fixture.getStoredLabel("Corrected")).toBe("ham!");
  fixture.mail.messages = fixture.mail.messages.filter(({ subject }) => !subject.startsWith("Expunged"));
  await fixture.restart();
  expect(await listLabels(fixture, "Expunged")).toEqual(["spam"]);
});

test("a copy in Junk, Trash or an excluded folder wins over All Mail and the Inbox", async () => {
  const fixture = createFixture({ "All Mail": "archives", Private: "", Later: "" });
  fixture.seedMailbox();
  appendCopies(fixture, fixture.createSpam, "Spam", 3, ALL_MAIL, JUNK);
  appendCopies(fixture, fixture.createHam, "Deleted", 3, ALL_MAIL, TRASH);
  appendCopies(fixture, fixture.createHam, "Private", 3, ALL_MAIL, INBOX, "a://Private");
  appendCopies(fixture, fixture.createHam, "Later", 3, ALL_MAIL, "a://Later");
  appendCopies(fixture, fixture.createHam, "Archived", 3, ALL_MAIL);
  for (const id of ["a://Private", TRASH]) fixture.mail.unopenedFolderIds.add(id);
  await fixture.request("updateSettings", { trainingExcludedFolderIds: ["a://Private"] });
  await fixture.start();
  await fixture.advance(65_000);
  const listAllLabels = () =>
    Promise.all(["Spam", "Deleted", "Private", "Later", "Archived"].map((prefix) => listLabels(fixture, prefix)));
  expect(await listAllLabels()).toEqual([["spam"], [], [], ["ham"], ["ham"]]);

  await fixture.updateSettings({ trainingExcludedFolderIds: ["a://Private", "a://Later"] });
  const [inInbox] = appendCopies(fixture, fixture.createHam, "Private new", 1, INBOX, "a://Private");
  await fixture.drag(inInbox, ALL_MAIL);
  expect(await listAllLabels()).toEqual([["spam"], [], [], [], ["ham"]]);
  expect(await fixture.readStore("extracts")).toHaveLength(SEED_COUNTS.ham + SEED_COUNTS.spam + 6);
});

test("a category loses its examples while its source folder is excluded", async () => {
  const fixture = await startFixture({ folders: { Trips: "" } });
  appendCopies(fixture, (subject) => fixture.createTopic("travel", subject), "Trip", 5, "a://Trips");
  const categories = [{ id: "trips", name: "Trips", examples: { folderId: "a://Trips" } }];
  const listCategoryLabels = async (changes) => {
    await fixture.updateSettings(changes);
    return listLabels(fixture, "Trip", "topic");
  };
  expect(await listCategoryLabels({ categorySets: [{ id: "topic", name: "", categories }] })).toEqual(["trips"]);
  expect(await listCategoryLabels({ trainingExcludedFolderIds: ["a://Trips"] })).toEqual([]);
  expect(JSON.stringify(await fixture.readStore("extracts"))).not.toContain("Trip 0");
  expect(await listCategoryLabels({ trainingExcludedFolderIds: [] })).toEqual(["trips"]);
});

test("a folder with a junk name that the user retrains as ham stays ham", async () => {
  const fixture = await startFixture({ folders: { Bulk: "" } });
  appendCopies(fixture, fixture.createHam, "Newsletter", 5, "a://Bulk");
  await fixture.request("retrain", { spamFolderIds: [JUNK], hamFolderIds: [INBOX, "a://Bulk"] });
  await fixture.waitUntilIdle();
  await fixture.restart();
  expect(await listLabels(fixture, "Newsletter")).toEqual(["ham"]);
  expect((await fixture.request("listFolders")).find(({ id }) => id === "a://Bulk").role).toBe("other");
});
