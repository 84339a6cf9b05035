import { expect, test } from "vitest";
import { JUNK, READ, startFixture } from "../fake/fixture.ts";
import { RECEIPTS, startCategoryFixture } from "./categories-fixture.ts";

test("a filtered folder stays filtered when its parent is renamed, and undo finds it", async () => {
  const fixture = await startFixture({
    folders: { Lists: "", "Lists/News": "", ListsOld: "" },
    prepare: ({ mail, createSpam }) => mail.append("a://Lists/News", [createSpam("Old")]),
  });
  await fixture.updateSettings({ filteredFolderIds: ["a://Lists/News", "a://ListsOld"] });
  fixture.mail.deliver("a://Lists/News", [fixture.createSpam("Before")]);
  await fixture.waitUntilIdle();

  fixture.mail.renameFolder("a://Lists", "a://Groups");
  await fixture.waitUntilIdle();
  fixture.mail.deliver("a://Groups/News", [fixture.createSpam("After")]);
  await fixture.waitUntilIdle();
  expect([fixture.locate("After"), fixture.locate("Old")]).toEqual(["Junk spam", "Groups/News"]);
  expect((await fixture.request("getSettings")).filteredFolderIds).toEqual(["a://Groups/News", "a://ListsOld"]);
  const [{ fingerprint }] = await fixture.searchLog("Before");
  await fixture.request("undoMoves", { fingerprints: [fingerprint] });
  expect(fixture.locate("Before")).toBe("Groups/News likely");
});

test("an excluded folder stays excluded when it is renamed", async () => {
  const fixture = await startFixture({ folders: { "Archives/Health": "" } });
  await fixture.updateSettings({ trainingExcludedFolderIds: ["a://Archives/Health"] });
  fixture.mail.renameFolder("a://Archives/Health", "a://Archives/Medical");
  const [message] = await fixture.receive(fixture.createHam("Private"));
  await fixture.drag(message, "a://Archives/Medical");
  expect(await fixture.getStoredLabel("Private")).toBeUndefined();
});

test("excluding a renamed folder deletes the examples from before the rename", async () => {
  const fixture = await startFixture({
    folders: { Health: "" },
    prepare: ({ mail, createHam }) => mail.append("a://Health", [createHam("Private")], READ),
  });
  fixture.mail.renameFolder("a://Health", "a://Medical");
  await fixture.waitUntilIdle();
  expect(await fixture.getStoredLabel("Private")).toBe("ham");
  await fixture.updateSettings({ trainingExcludedFolderIds: ["a://Medical"] });
  expect(await fixture.getStoredLabel("Private")).toBeUndefined();
});

test("a category keeps its examples and its destination when its folder is renamed", async () => {
  const fixture = await startCategoryFixture();
  const labelsBefore = await fixture.getStoredLabels("topic");
  fixture.mail.renameFolder(RECEIPTS, "a://Invoices");
  // Collecting the examples again would now find none.
  fixture.mail.messages = fixture.mail.messages.filter(({ folderId }) => folderId !== "a://Invoices");
  await fixture.waitUntilIdle();
  await fixture.restart();
  await fixture.receive(fixture.createTopic("receipts", "A bill"));
  expect(fixture.locate("A bill")).toMatch(/^Invoices /);
  expect(await fixture.getStoredLabels("topic")).toEqual(labelsBefore);
});

test("the selected junk folder follows a rename, but not into the Trash", async () => {
  const fixture = await startFixture({ folders: { Bulk: "" } });
  await fixture.updateSettings({ accounts: { a: { mode: "move", junkFolderId: "a://Bulk" } } });
  fixture.mail.renameFolder("a://Bulk", "a://Spam");
  await fixture.waitUntilIdle();
  await fixture.receive(fixture.createSpam("First"));
  expect(fixture.locate("First")).toBe("Spam spam");
  fixture.mail.renameFolder("a://Spam", "a://Trash/Spam");
  await fixture.waitUntilIdle();
  const [second] = await fixture.receive(fixture.createSpam("Second"));
  expect(second.folderId).toBe(JUNK);
});
