import { expect, test } from "vitest";
import { DAY_MS, MINUTE_MS } from "../../src/lib/duration.ts";
import { INBOX, JUNK, READ, STANDARD_FOLDERS } from "../fake/fixture.ts";
import {
  appendTopic,
  getSortingFolders,
  getSortingLabels,
  RECEIPTS,
  SPORT,
  setModes,
  startSortingFixture,
  TRAVEL,
} from "./sorting-fixture.ts";

const getIds = (...messages) => messages.map(({ id }) => id);
const suggestNames = async (fixture, ...messages) =>
  (await fixture.request("suggestFolders", { messageIds: getIds(...messages) })).map(({ name }) => name);

test("the user's own folders are measured and offered, and filing is trained and can be undone", async () => {
  const fixture = await startSortingFixture({
    folders: { "Trash/Old": "", "Archives/2026": "", "Archives/House": "", Calendar: "" },
  });
  const folders = await getSortingFolders(fixture);
  expect(Object.keys(folders).sort()).toEqual(["a://Archives/House", RECEIPTS, SPORT, TRAVEL]);
  expect(folders[RECEIPTS].exampleCount).toBe(40);
  expect(folders[RECEIPTS].quality.recall).toBeGreaterThan(0.8);

  const [bill] = await fixture.receive(fixture.createTopic("receipts", "Bill"));
  const [trip] = await fixture.receive(fixture.createTopic("travel", "Trip"));
  const names = await suggestNames(fixture, trip);
  expect([bill.folderId, names[0], names.length]).toEqual([INBOX, "Travel", 3]);

  const result = await fixture.request("fileMessages", { messageIds: getIds(bill, trip) });
  await fixture.waitUntilIdle();
  expect([result.filedCount, bill.folderId, trip.folderId]).toEqual([2, RECEIPTS, TRAVEL]);
  expect((await getSortingLabels(fixture)).get("Bill")).toBe("/Receipts!");
  expect((await fixture.request("fileMessages", { messageIds: getIds(bill) })).skippedCount).toBe(1);

  await fixture.request("undoMoves", { batchId: result.batchId });
  await fixture.waitUntilIdle();
  expect([bill.folderId, trip.folderId, (await getSortingLabels(fixture)).get("Bill")]).toEqual([
    INBOX,
    INBOX,
    "none!",
  ]);

  await fixture.drag(bill, SPORT);
  expect((await getSortingLabels(fixture)).get("Bill")).toBe("/Sport!");
  await setModes(fixture, { [TRAVEL]: "off" });
  expect(await suggestNames(fixture, trip)).not.toContain("Travel");

  // A message without a verdict appears in the log too.
  const [old] = fixture.mail.append("a://Archives/2026", [fixture.createHam("Old")], READ);
  await fixture.request("fileMessages", { messageIds: getIds(old), folderId: SPORT });
  expect((await fixture.searchLog("Old"))[0].move.to).toBe(SPORT);
});

test("mail moves by itself only to a chosen folder that has proved precise, and only within its account", async () => {
  const fixture = await startSortingFixture({ prepare: ({ mail }) => mail.addAccount("work", STANDARD_FOLDERS) });
  const [backlog] = await fixture.receive(fixture.createTopic("receipts", "Backlog"));
  await setModes(fixture, { [RECEIPTS]: "move", [SPORT]: "move" });
  const messages = await fixture.receive(
    ...["receipts", "travel", "sport"].map((topic) => fixture.createTopic(topic, topic)),
    fixture.createHam(),
  );
  expect(messages.map(({ folderId }) => folderId)).toEqual([RECEIPTS, INBOX, INBOX, INBOX]);
  expect((await getSortingLabels(fixture)).get("receipts")).toBeUndefined();

  const [workBill] = fixture.mail.deliver("work://INBOX", [fixture.createTopic("receipts")]);
  await fixture.waitUntilIdle();
  await fixture.request("fileMessages", { messageIds: getIds(workBill), folderId: RECEIPTS });
  expect([workBill.folderId, await suggestNames(fixture, backlog, workBill)]).toEqual(["work://INBOX", []]);

  const dryRun = await fixture.classifyFolder(INBOX);
  expect([dryRun.moveCount, dryRun.sortedCount, dryRun.preview[0].folderId]).toEqual([1, 1, RECEIPTS]);
  expect([backlog.folderId, (await fixture.request("getDryRun")).sortedCount]).toEqual([RECEIPTS, 1]);

  const [rescued] = fixture.mail.deliver(JUNK, [fixture.createTopic("receipts", "Rescued")]);
  await fixture.waitUntilIdle();
  await fixture.drag(rescued, INBOX);
  expect(fixture.locate("Rescued")).toBe("Receipts good");
  await fixture.request("undoMoves", { fingerprints: [(await fixture.searchLog("Rescued"))[0].fingerprint] });
  await fixture.advance(MINUTE_MS);
  expect(fixture.locate("Rescued")).toBe("INBOX good");
});

test("mail that undo restored from Junk is not moved there again after it was filed", async () => {
  const fixture = await startSortingFixture();
  const [message] = await fixture.receive(fixture.createSpam("Restored"));
  await fixture.request("undoMoves", { fingerprints: [(await fixture.searchLog("Restored"))[0].fingerprint] });
  await fixture.waitUntilIdle();
  await fixture.request("fileMessages", { messageIds: [message.id], folderId: TRAVEL });
  await fixture.waitUntilIdle();
  await fixture.classifyFolder(TRAVEL);
  expect(message.folderId).toBe(TRAVEL);
});

test("the folder list follows new, renamed and deleted folders", async () => {
  const fixture = await startSortingFixture();
  await setModes(fixture, { [RECEIPTS]: "move" });
  fixture.mail.renameFolder(RECEIPTS, "a://Travel/Bills");
  fixture.mail.addFolder("a", "Club");
  fixture.emit("onFolderCreated");
  await fixture.waitUntilIdle();
  const [bill] = await fixture.receive(fixture.createTopic("receipts"));
  expect(bill.folderId).toBe("a://Travel/Bills");

  // Another device fills the new folder.
  fixture.mail.append("a://Club", [fixture.createHam("Minutes")], READ);
  fixture.mail.renameFolder(SPORT, "a://Trash/Sport");
  await fixture.advance(20 * MINUTE_MS);
  expect((await getSortingFolders(fixture))["a://Club"]).toMatchObject({ mode: "offer", exampleCount: 1 });
  appendTopic(fixture, TRAVEL, "travel", 2);
  await fixture.skipTime(DAY_MS);
  await fixture.skipTime(DAY_MS);
  expect((await getSortingFolders(fixture))[TRAVEL].exampleCount).toBe(42);
  expect(new Set((await getSortingLabels(fixture)).values())).toEqual(
    new Set(["/Receipts", "/Travel", "/Club", "none"]),
  );
});

test("sorting survives export and import, stays empty after deleting all data, and can be turned off", async () => {
  const fixture = await startSortingFixture();
  await setModes(fixture, { [RECEIPTS]: "move" });
  const { sortingSets } = await fixture.request("getSettings");
  const file = await fixture.request("exportData");
  await fixture.request("disableSorting", { accountId: "a" });
  await fixture.waitUntilIdle();
  expect((await fixture.getStoredLabels(sortingSets[0].id)).size).toBe(0);

  await fixture.request("importData", { file, mode: "merge" });
  await fixture.waitUntilIdle();
  const [bill] = await fixture.receive(fixture.createTopic("receipts"));
  expect([(await fixture.request("getSettings")).sortingSets, bill.folderId]).toEqual([sortingSets, RECEIPTS]);

  await fixture.request("deleteAllData");
  await fixture.skipTime(2 * DAY_MS);
  expect((await getSortingLabels(fixture)).size).toBe(0);
});

test("mail is filed into Local Folders only while the user chooses that", async () => {
  const fixture = await startSortingFixture({
    prepare(fixture) {
      fixture.mail.addAccount("local", { Club: "" });
      fixture.mail.accounts.at(-1).type = "local";
      appendTopic(fixture, "local://Club", "sport", 30);
    },
  });
  const [match] = await fixture.receive(fixture.createTopic("sport"));
  for (const includesLocalFolders of [false, true, false]) {
    await fixture.request("enableSorting", { accountId: "a", includesLocalFolders });
    await fixture.waitUntilIdle();
    expect((await suggestNames(fixture, match)).includes("Club")).toBe(includesLocalFolders);
  }
});
