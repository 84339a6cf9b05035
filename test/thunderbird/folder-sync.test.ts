import { afterEach, expect, test, vi } from "vitest";
import { FolderSync } from "../../src/thunderbird/folder-sync.ts";

afterEach(() => vi.unstubAllGlobals());

test.each([
  ["imap", true],
  ["ews", true],
  ["extension:graph", true],
  ["pop3", false],
  ["local", false],
])("syncing a folder of an account of type %s displays it: %s", async (type, isDisplayed) => {
  const create = vi.fn(async () => ({ tabId: 2 }));
  vi.stubGlobal("navigator", { onLine: true });
  vi.stubGlobal("messenger", {
    accounts: { get: async () => ({ type }) },
    folders: { getFolderInfo: async () => ({ totalMessageCount: 1 }) },
    mailTabs: { create },
    tabs: { query: async () => [], remove: async () => {} },
  });
  let time = 0;
  const setTimer = (callback, delayMs) => {
    time += delayMs;
    queueMicrotask(callback);
    return () => {};
  };
  await new FolderSync({ now: () => time, setTimer }).syncFolder({ id: "a://Junk", accountId: "a" });
  expect(create.mock.calls).toEqual(isDisplayed ? [[{ displayedFolderId: "a://Junk" }]] : []);
});
