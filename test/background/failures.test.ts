import { expect, test } from "vitest";
import { HOUR_MS, MINUTE_MS } from "../../src/lib/duration.ts";
import { INBOX, JUNK, READ, startFixture } from "../fake/fixture.ts";

async function listFailures(fixture) {
  const { failures } = await fixture.request("getAttentionItems");
  return failures.map(({ kind, subject }) => `${kind} ${subject}`.trim());
}

test("a refused move is not logged as made, and is shown until a move succeeds, also after a restart", async () => {
  const fixture = await startFixture();
  const restore = fixture.mail.injectFault({ method: "moveMessages" });
  await fixture.receive(fixture.createSpam("Refused"));
  for (const hasRestarted of [false, true]) {
    if (hasRestarted) await fixture.advance(HOUR_MS).then(() => fixture.restart());
    expect(await fixture.searchLog("Refused")).toMatchObject([{ hold: "moveFailed", move: undefined }]);
    expect([await listFailures(fixture), fixture.ui.reviewBadge]).toEqual([["junkMoveFailed a"], "failure"]);
  }
  restore();
  await fixture.classifyFolder(INBOX);
  expect(await fixture.searchLog("Refused")).toMatchObject([{ hold: undefined, move: { to: JUNK, undone: false } }]);
  expect([fixture.locate("Refused"), await listFailures(fixture)]).toEqual(["Junk spam", []]);
  expect(fixture.ui.reviewBadge).not.toBe("failure");
});

test("a move that succeeds on its first retry is logged, and is never shown as a failure", async () => {
  const fixture = await startFixture();
  const restore = fixture.mail.injectFault({ method: "moveMessages" });
  fixture.mail.deliver(INBOX, [fixture.createSpam("Retried")]);
  await fixture.advance(1_000);
  expect(await listFailures(fixture)).toEqual([]);
  restore();
  await fixture.waitUntilIdle();
  expect(await fixture.searchLog("Retried")).toMatchObject([{ hold: undefined, move: { to: JUNK } }]);
});

test.each([
  ["getRawMessage", `mailUnreadable ${INBOX}`],
  ["queryMessages", `filteringFailed ${INBOX}`],
])("a failure of %s is shown once it lasts, and ends by itself", async (method, expected) => {
  const fixture = await startFixture();
  const restore = fixture.mail.injectFault({ method });
  fixture.mail.deliver(INBOX, [fixture.createSpam("Delayed")], READ);
  await fixture.waitUntilIdle();
  expect(await listFailures(fixture)).toEqual([]);
  await fixture.advance(30 * MINUTE_MS);
  expect(await listFailures(fixture)).toEqual([expected]);
  restore();
  await fixture.advance(15 * MINUTE_MS);
  expect([await listFailures(fixture), fixture.locate("Delayed")]).toEqual([[], "Junk spam"]);
  fixture.ignoreLoggedErrors(/Injected failure/);
});

test("a junk folder that cannot be created, and a tag that cannot be set, are shown", async () => {
  const fixture = await startFixture({ prepare: ({ mail }) => mail.addAccount("b", { INBOX: "inbox" }) });
  for (const method of ["createTopLevelFolder", "updateMessage"]) fixture.mail.injectFault({ method });
  fixture.mail.deliver("b://INBOX", [fixture.createSpam()]);
  await fixture.waitUntilIdle();
  expect(await listFailures(fixture)).toEqual(["junkMoveFailed b", "updateFailed b"]);
});

test("settings follow a rename on another device, and a deleted folder is shown until it is dismissed", async () => {
  const fixture = await startFixture({
    folders: { Lists: "", Gone: "", Empty: "" },
    prepare({ mail, createHam }) {
      for (const path of ["Lists", "Gone"]) mail.append(`a://${path}`, [createHam(), createHam()], READ);
    },
  });
  await fixture.updateSettings({ filteredFolderIds: ["a://Lists", "a://Gone", "a://Empty"] });
  const { mail } = fixture;
  mail.folders = mail.folders.filter(({ name }) => !["Lists", "Gone", "Empty"].includes(name));
  for (const path of ["Unrelated", "News", "Old/Empty"]) mail.addFolder("a", path);
  mail.messages = mail.messages.filter(({ folderId }) => folderId !== "a://Gone");
  for (const message of mail.messages) if (message.folderId === "a://Lists") message.folderId = "a://News";
  fixture.emit("onFoldersChanged");
  await fixture.waitUntilIdle();
  expect((await fixture.request("getSettings")).filteredFolderIds).toEqual(["a://News", "a://Gone", "a://Old/Empty"]);
  expect(await listFailures(fixture)).toEqual(["folderMissing a://Gone"]);
  await fixture.request("dismissFailure", { kind: "folderMissing", subject: "a://Gone" });
  await fixture.restart();
  expect([await listFailures(fixture), fixture.ui.reviewBadge]).toEqual([[], 0]);
});

test("the advice to turn off the built-in filter returns when that filter acts, but not when the user does", async () => {
  const fixture = await startFixture();
  const getState = async () => (await fixture.request("getAttentionItems")).builtInFilter;
  await fixture.request("dismissBuiltInFilter");
  const [opened, unread] = await fixture.receive(fixture.createHam(), fixture.createHam(), fixture.createSpam());
  await fixture.edit(opened, { junk: true });
  expect(await getState()).toBe("dismissed");
  fixture.mail.setProperties(unread, { junk: true });
  await fixture.waitUntilIdle();
  expect(await getState()).toBe("detected");
});
