import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createHamMessage, createSpamMessage, SEEN, startFixture } from "../harness/index.ts";

let fixture;
let page;
const expectText = (selector) => expect.poll(() => page.getText(selector));
const expectState = (subject) =>
  expect.poll(async () => [await fixture.getLocations(subject), await fixture.getStoredLabel(subject)]);
const expectBadge = () => expect.poll(async () => (await fixture.addon.getBadges()).review);
const pressKeys = (...keys) =>
  fixture.addon.run(
    "options.html",
    (inits) => {
      for (const init of inits)
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true }));
    },
    keys,
  );
const getRowPositions = () =>
  fixture.addon.run("options.html", () =>
    [...document.querySelectorAll("tbody tr")].map((row) => row.getBoundingClientRect().top + scrollY),
  );

beforeAll(async () => {
  fixture = await startFixture({
    prepare: (mailbox) => mailbox.append("Junk", createHamMessage(9, { subject: "Planted" }), SEEN),
  });
  page = fixture.addon.options;
});
afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
afterAll(() => fixture.stop());

test("ham in Junk is counted and listed, one click rescues it, and Undo takes that back", async () => {
  await expectBadge().toBe("1");
  await fixture.mailbox.append("Junk", [createHamMessage(8, { subject: "Later" }), createSpamMessage(8)]);
  await fixture.waitForSync(fixture.junk);
  await expectBadge().toBe("2");
  await fixture.deliverAndSync(createSpamMessage(1, { subject: "First" }), createSpamMessage(2, { subject: "Second" }));
  await fixture.waitForSync(fixture.junk);
  await page.showSection("review");
  await expectText().toMatch(/Probably not spam.*PlantedPriya Nair <priya@larchlab.example>\w+/);
  await expectState("Planted").toEqual(["Junk", ""]);
  expect(await page.findSeriousViolations()).toEqual([]);

  const positions = await getRowPositions();
  await fixture.addon.run("options.html", () => {
    const row = [...document.querySelectorAll("tbody tr")].find(({ textContent }) => textContent.includes("Planted"));
    row.querySelector("button.compact").click();
  });
  await expectState("Planted").toEqual(["INBOX good", "ham!"]);
  await expectBadge().toBe("1");
  expect(await getRowPositions()).toEqual(positions);
  await page.click("Undo last action");
  await expectState("Planted").toEqual(["Junk", ""]);
  await expectBadge().toBe("2");
});

test("U and Ctrl+Z revert the last key's command at once, on the same row", async () => {
  const positions = await getRowPositions();
  await page.click("First");
  await pressKeys({ key: "s" }, { key: "u" });
  await page.click("Second");
  await pressKeys({ key: "g" });
  await expectState("Second").toEqual(["INBOX good", "ham!"]);
  await pressKeys({ key: "z", ctrlKey: true });
  await expectState("Second").toEqual(["Junk spam", ""]);
  await expectState("First").toEqual(["Junk spam", ""]);
  expect(await getRowPositions()).toEqual(positions);
});
