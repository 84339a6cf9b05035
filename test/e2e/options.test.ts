import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { METHOD_NAMES } from "../../src/evaluation/baselines/registry.ts";
import {
  createHamMessage,
  createList,
  createSpamMessage,
  OPTIONS_SECTIONS,
  SEED_COUNTS,
  SEEN,
  startFixture,
} from "../harness/index.ts";

const MARKUP = '<img src="http://127.0.0.1:9/pixel"><script>document.title=1</script>';

let fixture;
let page;
const expectText = (selector) => expect.poll(() => page.getText(selector));
const expectSettings = () => expect.poll(() => fixture.addon.sendRequest("getSettings"));
const expectLocations = (subject) => expect.poll(() => fixture.getLocations(subject));

beforeAll(async () => {
  fixture = await startFixture({
    prepare: (mailbox) => mailbox.append("INBOX", createSpamMessage(9, { subject: "Strayed" }), SEEN),
  });
  page = fixture.addon.options;
  await fixture.deliverAndSync(
    createSpamMessage(1, { subject: MARKUP }),
    ...["Filed twice", "Filed again", "Filed last"].map((subject, index) => createSpamMessage(index + 2, { subject })),
  );
});
afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
afterAll(() => fixture.stop());

test.each(["light", "dark"])(
  "in the %s theme, no section has a serious violation or loads anything remote",
  async (theme) => {
    await fixture.user.setTheme(theme);
    for (const section of OPTIONS_SECTIONS) {
      await page.showSection(section);
      // A theme changes only colors.
      const ruleIds = theme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
      expect(await page.findSeriousViolations(ruleIds), section).toEqual([]);
    }
    const resourceUrls = await fixture.addon.run("options.html", () =>
      performance.getEntriesByType("resource").map((resource) => resource.name),
    );
    expect(resourceUrls.filter((url) => !url.startsWith("moz-extension:"))).toEqual([]);
  },
);

test("the overview shows the status and the counts, and sets the strictness", async () => {
  await page.showSection("overview");
  await expectText().toMatch(/Enable adaptive spam controls.*The filter is working.*Spam: 4.*Spam caught: [\d.]+%/);
  await page.click("Careful");
  await expectSettings().toMatchObject({ strictness: "careful" });
});

test("the review shows a subject as text, is searchable, and accepts commands by button and by key", async () => {
  await page.showSection("review");
  await expectText("tbody").toContain(MARKUP);
  expect(await page.getText("main img, main script")).toBe("");
  await page.enter("Search", "filed twice");
  await expect
    .poll(async () => (await page.getText("tbody tr")).split("\n"))
    .toEqual([expect.stringContaining("Filed twice")]);
  await page.click("Select all");
  await page.click("Undo move");
  await expectLocations("Filed twice").toBe("INBOX likely");

  await page.enter("Search", "filed again");
  await expectText("tbody").toMatch(/^Filed again/);
  await page.click("Filed again");
  await fixture.addon.run("options.html", () => {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "s", bubbles: true }));
  });
  await expect.poll(() => fixture.getStoredLabel("Filed again")).toBe("spam!");
});

test("an example that looks mislabelled is listed, and can be relabelled", async () => {
  await page.showSection("training");
  await expectText().toMatch(/look mislabelled.*Strayed/);
  await page.click("Spam");
  await expect.poll(() => fixture.getStoredLabel("Strayed")).toBe("spam!");
});

test("Test on my mail can be cancelled, lists the good mail that would be lost, and compares every method", async () => {
  const [{ fingerprint }] = await fixture.listLogEntries("Filed last");
  await fixture.addon.sendRequest("correctMessages", { label: "ham", fingerprints: [fingerprint] });
  await fixture.waitForSync(fixture.junk);
  await page.showSection("test");
  await page.click("Start the test");
  await page.click("Cancel");
  await page.click("Start the test");
  await expectText().toContain(`would have been lost: 1 of ${SEED_COUNTS.ham + 1}`);
  expect(await page.getText()).not.toMatch(/Precision|ROCA/);
  await page.click("Filed last");
  const listOpenSubjects = async () => {
    const [tab] = await messenger.tabs.query({ type: "messageDisplay" });
    const { messages = [] } = tab ? await messenger.messageDisplay.getDisplayedMessages(tab.id) : {};
    if (messages.length > 0) await messenger.tabs.remove(tab.id);
    return messages.map(({ subject }) => subject);
  };
  await expect.poll(() => fixture.addon.run("options.html", listOpenSubjects)).toEqual(["Filed last"]);
  await page.click("Compare the methods");
  await expect.poll(() => page.getText(), { timeout: 240_000 }).toMatch(/Precision.*Recall/);
  for (const method of METHOD_NAMES) await expectText("tbody").toContain(`(${method})`);
  expect(await fixture.addon.run("options.html", () => document.querySelectorAll("canvas").length)).toBe(2);
  expect(await page.findSeriousViolations()).toEqual([]);
});

test("cancelled retraining keeps the examples, and completed retraining uses the selected folders", async () => {
  // This spam has a ham label from the previous test, which raises the spam threshold until the model is rebuilt.
  const [{ fingerprint }] = await fixture.listLogEntries("Filed last");
  await fixture.addon.sendRequest("deleteMessageData", { fingerprints: [fingerprint] });
  const getMaxHamScore = async () => Math.max(...(await fixture.addon.sendRequest("getValidationScores")).ham);
  await expect.poll(getMaxHamScore).toBeLessThan(0);
  await fixture.addon.waitUntilTrained({});
  await fixture.mailbox.append("Archives", createList(600, createHamMessage, 5000), SEEN);
  await fixture.thunderbird.syncFolder(fixture.thunderbird.getFolderId("Archives"));
  const getExampleCounts = async () => (await fixture.addon.sendRequest("getTrainingStatus")).exampleCounts;
  const countsBefore = await getExampleCounts();
  await page.showSection("training");
  await page.click("Not spam: user@example.org: Inbox");
  await page.click("Retrain");
  await page.click("Cancel");
  await fixture.addon.waitUntilTrained({});
  expect(await getExampleCounts()).toEqual(countsBefore);

  await page.click("Retrain");
  await fixture.deliverAndSync(createSpamMessage(20, { subject: "While retraining" }));
  // The earlier tests' user labels on "Filed again" and "Strayed" remain.
  await expectText().toContain(`Retrained. Good messages: 600. Spam: ${SEED_COUNTS.spam + 2}.`);
  expect(await fixture.getLocations("While retraining")).toBe("Junk spam");
});

test("the dictionaries' words are ranked by the selected metric", async () => {
  await page.showSection("dictionaries");
  const readSpamRows = () =>
    fixture.addon.run("options.html", () =>
      [...document.querySelectorAll(".columns table")]
        .filter((table) => table.querySelector("th").textContent === "Spam")
        .flatMap((table) => [...table.tBodies[0].rows])
        .map(({ cells }) => ({ spamCount: Number(cells[1].textContent), hamCount: Number(cells[2].textContent) })),
    );
  const isCommonInHam = ({ spamCount, hamCount }) => hamCount > spamCount;
  await expectText(".columns").toMatch(/Spam.*prize/);
  expect((await readSpamRows()).filter(isCommonInHam)).toEqual([]);

  // Unlike chi-square, document frequency ignores the ham count.
  await page.enter("Rank by", "Document frequency");
  await expect.poll(async () => (await readSpamRows()).some(isCommonInHam)).toBe(true);
  const spamCounts = (await readSpamRows()).map(({ spamCount }) => spamCount);
  expect(new Set(spamCounts).size).toBeGreaterThan(1);
  expect(spamCounts).toEqual(spamCounts.toSorted((a, b) => b - a));
});

test("lists are pasted or read from a file, a bad line is named, and rules are added", async () => {
  await page.showSection("lists");
  await page.enter("allow", "Ann Lee <Ann@Fernhill.example>; BÜCHER.example\n\nno such thing");
  await page.click("Add");
  await expectSettings().toMatchObject({ allow: ["ann@fernhill.example", "xn--bcher-kva.example"] });
  await expectText().toContain("line 3, “no such thing”");
  await page.chooseFile("Add from a file", "\ufeffName;E-mail\r\nBo;bo@oak.example\r\n");
  await expectSettings().toMatchObject({ allow: expect.arrayContaining(["bo@oak.example"]) });
  await page.click("Remove: ann@fernhill.example");
  await expectSettings().toMatchObject({ allow: ["xn--bcher-kva.example", "bo@oak.example"] });

  await page.enter("Words", "gift card");
  await fixture.addon.run("options.html", () => document.activeElement.form.requestSubmit());
  await expectSettings().toMatchObject({ rules: [{ field: "subject", phrase: "gift card", label: "spam" }] });
});

test("an account's mode is chosen", async () => {
  await page.showSection("accounts");
  await page.enter("New spam", "Only tag it");
  await expectSettings().toMatchObject({ accounts: { [fixture.thunderbird.getAccountId()]: { mode: "tag" } } });
});

test("an export restores the examples after Forget everything, and a corrupt file changes nothing", async () => {
  await page.showSection("data");
  const countsBefore = (await fixture.addon.sendRequest("getTrainingStatus")).exampleCounts;
  const listExamples = async () =>
    (await fixture.addon.readStore("examples")).map(({ fingerprint, label, explicit }) => [
      fingerprint,
      label,
      explicit,
    ]);
  const examplesBefore = await listExamples();
  await page.click("Export to a file");
  const file = await fixture.user.waitForDownload();
  await expectText().toContain("The file holds text from your mail");
  await page.chooseFile("Merge a file", file.subarray(0, -100));
  await expectText().toContain("The file is damaged. Nothing was changed.");
  expect(await listExamples()).toEqual(examplesBefore);

  await page.click("Forget everything");
  await expectText("dialog").toContain("cannot be undone");
  await page.click("Forget");
  await expectText().toContain("Everything is forgotten.");
  for (const store of ["examples", "extracts", "records"]) expect(await fixture.addon.readStore(store)).toEqual([]);

  await page.chooseFile("Merge a file", file);
  await expectText().toContain(`Examples imported: ${countsBefore.spam + countsBefore.ham}.`);
  await fixture.addon.waitUntilTrained(countsBefore);
  expect(await listExamples()).toEqual(examplesBefore);
});

test("the pages use the user's locale", async () => {
  await fixture.user.setLocale("zh-CN");
  await fixture.addon.openTab("options.html");
  await expectText("h1").toBe("概览");
});
