import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { BANK_DOMAIN, createStatement } from "../harness/bank-samples.ts";
import { createHamMessage, createMessage, createSpamMessage, startFixture } from "../harness/index.ts";

const MARKUP = '<img src="http://127.0.0.1:9/pixel" onerror="document.title=1"><b>WIN</b>';

let fixture;
const expectPopupText = (selector) => expect.poll(() => fixture.addon.popup.getText(selector));
const expectBanner = () => expect.poll(() => fixture.addon.getBannerText());
const expectBadge = () => expect.poll(async () => (await fixture.addon.getBadges()).verdict);

beforeAll(async () => {
  fixture = await startFixture({
    screen: true,
    prepare: (mailbox) => mailbox.append("INBOX", [createStatement(BANK_DOMAIN, { date: new Date(2020, 0) })]),
  });
  await fixture.deliverAndSync(
    createSpamMessage(1, { subject: MARKUP }),
    createSpamMessage(2, { subject: "False positive" }),
    createHamMessage(1, { subject: "Plainly good" }),
    createHamMessage(2, { subject: "False negative", from: "pest@fernhill.example" }),
    createStatement("notices.net", { subject: "A copy" }),
    createMessage({ subject: "Encrypted", body: "-----BEGIN PGP MESSAGE-----\n\nhQEMA0Fy\n-----END PGP MESSAGE-----" }),
  );
  await fixture.waitForSync(fixture.junk);
});
afterEach(async () => {
  await fixture.addon.closePopup();
  expect(fixture.addon.getErrors()).toEqual([]);
});
afterAll(() => fixture.stop());

test("junked spam gets a badge, no banner beside Thunderbird's own, and a popup that shows the score explanation as plain text", async () => {
  await fixture.displayMessage(MARKUP, fixture.junk);
  await expectBadge().toBe("✕");
  await fixture.addon.openPopup();
  await expectPopupText("header").toMatch(/Spam.*This filter found it/);
  expect(await fixture.addon.getBannerText()).toBe("");
  await expectPopupText(".reasons li").toMatch(/^It repeats passages of spam/);
  await expectPopupText(".subject").toBe(MARKUP);
  await expectPopupText("blockquote mark.spam").toContain("Click here NOW");
  expect(await fixture.addon.run("popup.html", () => document.querySelectorAll("img, b").length)).toBe(0);

  const contributions = (await fixture.addon.popup.getText("section:last-child .bar-value")).split("\n").map(Number);
  const total = contributions.pop();
  const { entry } = await fixture.explainMessage(MARKUP, fixture.junk);
  expect(total).toBeCloseTo(entry.score, 0);
  expect(contributions.reduce((sum, contribution) => sum + contribution)).toBeCloseTo(total, 0);
  expect(await fixture.addon.popup.findSeriousViolations()).toEqual([]);
});

test("ham gets no banner, and its sender is allowed with one click", async () => {
  await fixture.displayMessage("Plainly good");
  await expectBadge().toBe("✓");
  expect(await fixture.addon.getBannerText()).toBe("");
  await fixture.addon.openPopup();
  await expectPopupText("blockquote mark.ham").toMatch(/meeting|figures|notes|sister|patch/);
  await fixture.addon.popup.click("Allow sender");
  await expect
    .poll(async () => (await fixture.addon.sendRequest("getSettings")).allow)
    .toEqual(["tomas@fernhill.example"]);
});

test("the popup blocks a sender and moves the message", async () => {
  await fixture.displayMessage("False negative");
  await fixture.addon.openPopup();
  await fixture.addon.popup.click("Block sender");
  await expect.poll(() => fixture.getLocations("False negative")).toBe("Junk");
  expect(await fixture.getStoredLabel("False negative")).toBe("spam!");
  expect((await fixture.addon.sendRequest("getSettings")).block).toEqual(["pest@fernhill.example"]);
});

test("a copy of good mail gets a tag and a warning, which one click dismisses", async () => {
  const sentence = `This looks like your mail from ${BANK_DOMAIN}, but it comes from notices.net.`;
  await expect.poll(() => fixture.getLocations("A copy")).toBe("INBOX warning");
  await fixture.displayMessage("A copy");
  await expectBanner().toContain(sentence);
  await fixture.addon.openPopup();
  await expectPopupText(".warnings p").toBe(sentence);
  await expectPopupText(".legend .ham").toBe(`seen in your mail from ${BANK_DOMAIN}`);
  expect(await fixture.addon.popup.findSeriousViolations()).toEqual([]);
  await fixture.addon.closePopup();
  await fixture.addon.getBannerText("This really is them");
  await expect.poll(() => fixture.getLocations("A copy")).toBe("INBOX good");
  expect((await fixture.addon.sendRequest("getSettings")).confirmedSenders).toEqual(["notices.net imitation"]);
});

test("the popup marks a message as not spam, shows the user label and can delete it", async () => {
  await fixture.displayMessage("False positive", fixture.junk);
  await fixture.addon.openPopup();
  await fixture.addon.popup.click("Not spam");
  await expect.poll(() => fixture.getLocations("False positive")).toBe("INBOX good");
  await fixture.addon.closePopup();
  await fixture.waitForSync();
  await fixture.displayMessage("False positive");
  await fixture.addon.openPopup();
  await expectPopupText("header").toMatch(/You said that it is not spam/);
  expect(await fixture.getStoredLabel("False positive")).toBe("ham!");
  await fixture.addon.popup.click("Forget this message");
  await expect.poll(() => fixture.getStoredLabel("False positive")).toBe("");
});

test("the popup says why encrypted mail has no verdict", async () => {
  await fixture.displayMessage("Encrypted");
  await fixture.addon.openPopup();
  await expectPopupText("header").toMatch(/Not scored.*never decrypts/);
});
