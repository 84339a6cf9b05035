// npm run screenshots: every page in light, dark, a narrow window and Chinese, in dist/screenshots. The mail is model-written.
import { copyFileSync, mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { BANK_DOMAIN, createStatement } from "../../test/harness/bank-samples.ts";
import {
  appendTopicFolders,
  createHamMessage,
  createList,
  createMessage,
  createSpamMessage,
  OPTIONS_SECTIONS,
  startFixture,
  TOPIC_FOLDERS,
  waitUntil,
} from "../../test/harness/index.ts";
import { ensureSystemPackages } from "../thunderbird-driver/system-packages.ts";

const OUTPUT_DIRECTORY = "dist/screenshots";
const LONG_SECTIONS = ["overview", "accounts"];
const README_IMAGES = { "light-popup": "popup", "light-sorting": "sorting", "dark-review": "review" };
const PHISHING_MESSAGE = {
  subject: "Your parcel is waiting: confirm your identity today",
  from: "Parcel Desk <notice@parcel-desk.example>",
  body: [
    "Hello,\n\nSorry for the slow reply. We tried to bring your parcel on Thursday afternoon.",
    "Your account will be suspended unless you verify your password and credit card immediately.",
    "Click here NOW to claim it before this limited time offer expires!\n\nhttp://parcel-desk.example/confirm",
  ].join("\n"),
};
const IMITATION_SUBJECT = "Your new statement is ready";
const SPAM_WORDS = "Lowest prices ever, order today! Click here for this limited time offer.".split(" ");
/** Each has more spam words than the last, so that one is unsure regardless of the exact scores. */
const OFFERS = ["Seed list", "Spring list", "Club prices", "Spring offer", "Club offer", "Last offer"].map(
  (title, index) => ({
    subject: `${title} for the garden club`,
    from: `Larch Seeds <shop@larchseeds${index}.example>`,
    body: `The beans and tomatoes are ready in the greenhouse.\n${SPAM_WORDS.slice(0, 2 * index + 2).join(" ")}`,
  }),
);

ensureSystemPackages(["thunderbird", "dovecot-imapd", "dovecot-pop3d", "xvfb", "imagemagick", "fonts-noto-cjk"]);
mkdirSync(OUTPUT_DIRECTORY, { recursive: true });
const fixture = await startFixture({
  screen: true,
  folders: { Junk: "\\Junk", Trash: "\\Trash", ...TOPIC_FOLDERS },
  async prepare(mailbox) {
    await mailbox.append("Junk", createList(2, createHamMessage, 500));
    await mailbox.append("INBOX", [createStatement(BANK_DOMAIN, { date: new Date(2020, 0) })]);
    await appendTopicFolders(mailbox);
  },
});
const { addon, user, thunderbird } = fixture;

async function takeScreenshot(name: string): Promise<void> {
  await sleep(700);
  await thunderbird.saveScreenshot(`${OUTPUT_DIRECTORY}/${name}.png`);
}

async function findUnsureSubject(): Promise<string> {
  for (const { subject } of OFFERS) if ((await fixture.getLocations(subject)) === "INBOX unsure") return subject;
  throw new Error("None of the sample offers is unsure, so there is no banner to show.");
}

async function captureAllPages(variant: string): Promise<void> {
  await addon.closeTabs();
  await addon.openTab("options.html");
  for (const section of OPTIONS_SECTIONS) {
    await addon.options.showSection(section);
    if (section === "test") {
      await addon.run("options.html", () => document.querySelector<HTMLElement>("button.primary")?.click());
      await waitUntil("the test's result", () => addon.options.getText(".notice"));
    }
    await takeScreenshot(`${variant}-${section}`);
    if (!LONG_SECTIONS.includes(section)) continue;
    await addon.run("options.html", () => scrollTo(0, document.body.scrollHeight));
    await takeScreenshot(`${variant}-${section}-end`);
    await addon.run("options.html", () => scrollTo(0, 0));
  }
  await fixture.displayMessage(await findUnsureSubject());
  await takeScreenshot(`${variant}-banner`);
  await fixture.displayMessage(IMITATION_SUBJECT);
  await takeScreenshot(`${variant}-warning`);
  await addon.openPopup();
  await takeScreenshot(`${variant}-warning-popup`);
  await addon.closePopup();
  await fixture.displayMessage(PHISHING_MESSAGE.subject, fixture.junk);
  await addon.openPopup();
  await takeScreenshot(`${variant}-popup`);
  await addon.closePopup();
}

try {
  await fixture.deliverAndSync(
    ...createList(5, createSpamMessage),
    ...createList(4, createHamMessage),
    createMessage(PHISHING_MESSAGE),
    createStatement("notices.net", { subject: IMITATION_SUBJECT }),
    ...OFFERS.map(createMessage),
  );
  await fixture.waitForSync(fixture.junk);
  await addon.sendRequest("updateSettings", {
    allow: ["fernhill.example", "priya@larchlab.example"],
    block: ["192.0.2.0/24"],
    rules: [{ field: "subject", phrase: "gift card", label: "spam" }],
    categorySets: [
      { id: "topic", name: "Topic", categories: [{ id: "work", name: "Work", examples: { tag: "$label2" } }] },
    ],
  });
  await addon.options.showSection("sorting");
  for (const name of ["Learn my folders", "Accept the suggestion", "Move by itself: Receipts"])
    await addon.options.click(name);
  // Closing the tab would discard the queued request.
  await waitUntil("the suggestion to disappear", async () => !(await addon.options.getText(".notice")));
  await captureAllPages("light");
  await user.setTheme("dark");
  await captureAllPages("dark");
  await user.setTheme("light");
  await user.setLocale("zh-CN");
  await captureAllPages("chinese");
  await user.setLocale("de");
  await user.resizeWindow(560, 900);
  await captureAllPages("narrow");
  for (const [screenshotName, name] of Object.entries(README_IMAGES))
    copyFileSync(`${OUTPUT_DIRECTORY}/${screenshotName}.png`, `docs/images/${name}.png`);
} finally {
  await fixture.stop();
}
