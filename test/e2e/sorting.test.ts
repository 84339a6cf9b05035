import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { appendTopicFolders, createTopicMessage, startFixture, TOPIC_FOLDERS, waitUntil } from "../harness/index.ts";

const FILE_SELECTED = ["\uE00A", "\uE008", "s"];

let fixture;
const getFolderId = (path) => fixture.thunderbird.getFolderId(path);
const expectLocations = (subject) => expect.poll(() => fixture.getLocations(subject));

beforeAll(async () => {
  fixture = await startFixture({
    screen: true,
    folders: { Junk: "\\Junk", Trash: "\\Trash", ...TOPIC_FOLDERS },
    prepare: appendTopicFolders,
  });
  const page = fixture.addon.options;
  await page.showSection("sorting");
  await page.click("Learn my folders");
  await page.click("Accept the suggestion");
  await page.click("Move by itself: Receipts");
  const getAutomaticFolders = () => page.getText("tr:has(td:last-child :checked) th");
  expect(await waitUntil("a folder in the mode move", getAutomaticFolders)).toBe("Receipts");
  expect(await page.findSeriousViolations()).toEqual([]);
  await fixture.deliverAndSync(
    createTopicMessage("receipts", 100, { subject: "A bill" }),
    createTopicMessage("travel", 101, { subject: "A trip" }),
    createTopicMessage("travel", 102, { subject: "A flight" }),
    createTopicMessage("sport", 103, { subject: "A match" }),
    createTopicMessage("sport", 104, { subject: "A race" }),
  );
});
afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
afterAll(() => fixture.stop());

test("only the folder that the user chose gets mail by itself", async () => {
  await expectLocations("A bill").toBe("Receipts");
  expect(await fixture.getLocations("A trip")).toBe("INBOX");
});

test("the shortcut files each selected message, and the menu undoes that", async () => {
  await fixture.user.selectMessages(fixture.inbox, "A trip", "A match");
  await fixture.user.pressKeys(...FILE_SELECTED);
  await expectLocations("A trip").toBe("Travel");
  await expectLocations("A match").toBe("Sport");
  await fixture.waitForSync(getFolderId("Travel"), getFolderId("Sport"));
  await fixture.user.selectMessages(fixture.inbox, "A flight");
  await fixture.user.pickFromMenu("messages", "Undo the last filing");
  await expectLocations("A trip").toBe("INBOX");
  await expectLocations("A match").toBe("INBOX");
});

test("the menu and the popup offer the likeliest folders", async () => {
  await fixture.user.selectMessages(fixture.inbox, "A flight");
  await fixture.user.pickFromMenu("messages", "File into Travel");
  await expectLocations("A flight").toBe("Travel");

  await fixture.displayMessage("A race");
  await fixture.addon.openPopup();
  await expect.poll(() => fixture.addon.popup.getText(".folder-buttons button")).toMatch(/^Sport\n\w+\n\w+$/);
  await fixture.addon.popup.click("Sport");
  await expectLocations("A race").toBe("Sport");
});
