import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import {
  createHamMessage,
  createList,
  createSpamMessage,
  SEEN,
  seedMailbox,
  startServer,
  TestFixture,
} from "../harness/index.ts";

const UNOPENED_PATHS = ["Bills", "Club", "Family", "Travel", "Work"];

let fixture;
const getFolderId = (path) => fixture.thunderbird.getFolderId(path);
const getBadge = async () => (await fixture.addon.getBadges()).review;

beforeAll(async () => {
  const folders = { Junk: "\\Junk", Trash: "\\Trash", ...Object.fromEntries(UNOPENED_PATHS.map((path) => [path, ""])) };
  const server = await startServer({ folders, latencyMs: 20 });
  await seedMailbox(server.getMailbox());
  for (const [index, path] of UNOPENED_PATHS.entries()) {
    await server.getMailbox().append(path, createList(4, createHamMessage, 10 * index), SEEN);
  }
  fixture = await TestFixture.start(server);
  await fixture.thunderbird.runInChrome(({ window }) => {
    const tabmail = window.document.getElementById("tabmail");
    window.maxMailTabCount = 1;
    tabmail.tabContainer.addEventListener("TabOpen", () => {
      const count = tabmail.tabInfo.filter(({ mode }) => mode.name === "mail3PaneTab").length;
      window.maxMailTabCount = Math.max(window.maxMailTabCount, count);
    });
  });
  await fixture.installAddon({ ham: 100, spam: 40 });
});
afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
afterAll(() => fixture.stop());

test("the first run syncs every unopened folder in one extra tab", async () => {
  expect(await fixture.thunderbird.runInChrome(({ window }) => window.maxMailTabCount)).toBe(2);
});

test("a read-only Junk folder is shown on the Overview and the toolbar button until a move succeeds", async () => {
  await fixture.server.setReadOnly("Junk", true);
  await fixture.deliverAndSync(createSpamMessage(1, { subject: "Refused" }));
  await expect.poll(getBadge).toBe("!");
  expect(await fixture.listLogEntries("Refused")).toMatchObject([{ hold: "moveFailed" }]);
  await expect.poll(() => fixture.addon.options.getText(".notice.danger")).toContain("Spam cannot be moved to");
  await fixture.server.setReadOnly("Junk", false);
  await fixture.runMaintenance();
  await expect.poll(() => fixture.getLocations("Refused")).toBe("Junk spam");
  await expect.poll(getBadge).not.toBe("!");
});

test("settings follow a folder that is moved in Thunderbird", async () => {
  await fixture.addon.sendRequest("updateSettings", { filteredFolderIds: [getFolderId("Bills")] });
  await fixture.addon.run(
    "hidden",
    (...ids) => messenger.folders.move(...ids),
    getFolderId("Bills"),
    getFolderId("Work"),
  );
  await expect
    .poll(async () => (await fixture.addon.sendRequest("getSettings")).filteredFolderIds)
    .toEqual([getFolderId("Work/Bills")]);
});

test("a bulk sync of contacts reaches a suspended page, and Collected Addresses is not an address book", async () => {
  await fixture.addon.sendRequest("updateSettings", { trustCorrespondents: false });
  await fixture.addon.closeTabs();
  await fixture.addon.suspend();
  await fixture.thunderbird.runInChrome(async ({ MailServices, Cc, Ci }) => {
    const createCard = (primaryEmail) =>
      Object.assign(Cc["@mozilla.org/addressbook/cardproperty;1"].createInstance(Ci.nsIAbCard), { primaryEmail });
    const getBook = (name) => MailServices.ab.getDirectory(`jsaddrbook://${name}.sqlite`).wrappedJSObject;
    await getBook("abook").bulkAddCards(
      Array.from({ length: 30 }, (_, index) => createCard(`${index}@synced.example`)),
    );
  });
  await fixture.deliverAndSync(createSpamMessage(2, { subject: "Synced", from: "7@synced.example" }));
  expect((await fixture.explainMessage("Synced")).reason).toEqual({ kind: "contact" });

  await fixture.thunderbird.runInChrome(({ MailServices, Cc, Ci }) => {
    const card = Cc["@mozilla.org/addressbook/cardproperty;1"].createInstance(Ci.nsIAbCard);
    card.primaryEmail = "once@collected.example";
    MailServices.ab.getDirectory("jsaddrbook://history.sqlite").addCard(card);
  });
  await fixture.deliverAndSync(createSpamMessage(3, { subject: "Collected", from: "once@collected.example" }));
  await expect.poll(() => fixture.getLocations("Collected")).toBe("Junk spam");
});
