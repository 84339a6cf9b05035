import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createHamMessage, createList, createSpamMessage, startFixture } from "../harness/index.ts";

const [ALT, SHIFT] = ["\uE00A", "\uE008"];

let fixture;
const expectLocations = (subject) => expect.poll(() => fixture.getLocations(subject));
const expectNotification = () => expect.poll(() => fixture.user.getLastNotification());

async function pickMenuItem(title, ...subjects) {
  await fixture.user.selectMessages(fixture.inbox, ...subjects);
  await fixture.user.pickFromMenu("messages", title);
}

beforeAll(async () => {
  const existingMessages = [
    ...createList(6, (index) => createSpamMessage(index, { subject: `Old spam ${index}` })),
    ...createList(3, (index) => createHamMessage(index, { subject: `Old good ${index}` })),
    createHamMessage(4, { subject: "From a provider", from: "someone@gmail.com" }),
  ];
  fixture = await startFixture({ screen: true, prepare: (mailbox) => mailbox.append("INBOX", existingMessages) });
});
afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
afterAll(() => fixture.stop());

test("Classify selected moves the spam, and reports the counts", async () => {
  await pickMenuItem("Classify selected", "Old spam 0", "Old spam 1", "Old good 0");
  await expectNotification().toBe("Spam: 2. Unsure: 0. Not spam: 1. Not scored: 0. Moved to Spam: 2.");
  await expectLocations("Old spam 1").toBe("Junk spam");
  expect(await fixture.getLocations("Old good 0")).toBe("INBOX");
});

test("the keyboard shortcut classifies the selection", async () => {
  await fixture.user.selectMessages(fixture.inbox, "Old spam 2");
  await fixture.user.pressKeys(ALT, SHIFT, "j");
  await expectLocations("Old spam 2").toBe("Junk spam");
});

test("Learn as spam and Learn as not spam store user labels", async () => {
  await pickMenuItem("Learn as not spam", "Old good 1");
  await expect.poll(() => fixture.getStoredLabel("Old good 1")).toBe("ham!");
  await pickMenuItem("Learn as spam", "Old spam 3");
  await expectLocations("Old spam 3").toBe("Junk");
  expect(await fixture.getStoredLabel("Old spam 3")).toBe("spam!");
});

test("a domain is allowed with one click, but allowing or blocking a public provider asks first", async () => {
  await pickMenuItem("Allow this domain", "Old good 2");
  await expectNotification().toBe("Allowed: larchlab.example");
  await pickMenuItem("Allow this domain", "From a provider");
  await expect.poll(() => fixture.addon.options.getText("dialog")).toContain("Allow everyone at gmail.com?");
  await fixture.addon.options.click("Cancel");
  expect((await fixture.addon.sendRequest("getSettings")).allow).toEqual(["larchlab.example"]);
  await pickMenuItem("Block this domain", "From a provider");
  await expect.poll(() => fixture.addon.options.getText("dialog")).toContain("Block everyone at gmail.com?");
  expect((await fixture.addon.sendRequest("getSettings")).block).toEqual([]);
  await fixture.addon.options.click("Block them all");
  await expect.poll(async () => (await fixture.addon.sendRequest("getSettings")).block).toEqual(["gmail.com"]);
  await fixture.addon.sendRequest("updateSettings", { block: [] });
});

test("new good mail is announced with its sender, and spam is not", async () => {
  await fixture.addon.sendRequest("updateSettings", { announceHam: true });
  const ham = createHamMessage(7, { subject: "Lunch <b>today</b>", from: "Priya Raman <priya@larchlab.example>" });
  await fixture.deliverAndSync(ham, createSpamMessage(7, { subject: "New spam" }));
  await expectLocations("New spam").toBe("Junk spam");
  await expectNotification().toBe("Priya Raman: Lunch <b>today</b>");
});

test("Classify this folder shows the counts, and moves mail only after confirmation", async () => {
  await fixture.user.selectMessages(fixture.inbox, "Old good 0");
  await fixture.user.pickFromMenu("folder", "Classify this folder…");
  await expect.poll(() => fixture.addon.options.getText()).toMatch(/Spam: 2\..*Would move: 2.*Old spam 4/);
  expect(await fixture.getLocations("Old spam 4")).toBe("INBOX");
  await fixture.addon.options.click("Move to Spam");
  await expectLocations("Old spam 4").toBe("Junk spam");
  await expect.poll(() => fixture.addon.options.getText()).toContain("Moved to Spam: 2.");
});
