import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { createList, createMessage, createTopicMessage, SEEN, startFixture, waitUntil } from "../harness/index.ts";

const CLASSIFY_SELECTED = ["\uE00A", "\uE008", "j"];

let fixture;
let page;
const getFolderId = (path) => fixture.thunderbird.getFolderId(path);

/** Polls the message's folder name and tag names, as Thunderbird shows them. */
function expectFolderAndTags(subject) {
  const describeCopies = async (expected) => {
    const [names, { messages }] = [
      await messenger.messages.tags.list(),
      await messenger.messages.query({ subject: expected }),
    ];
    const getTagName = (key) => names.find((tag) => tag.key === key).tag;
    return messages.map(({ folder, tags }) => [folder.name, ...tags.map(getTagName).sort()].join(" ")).join();
  };
  return expect.poll(() => fixture.addon.run("hidden", describeCopies, subject));
}

const expectCategory = (subject, folderId) =>
  expect.poll(async () => (await fixture.explainMessage(subject, folderId)).categories[0].category);

async function addCategory(name, examples, set) {
  await page.enter("Name", name);
  await page.enter("Examples", examples);
  if (set) {
    await page.enter("Set", "A new set");
    await page.enter("The set’s name", set);
  }
  await page.click("Add");
  await waitUntil(`the examples of ${name}`, async () =>
    new RegExp(`${name}.*\\(\\d\\d\\)`).test(await page.getText("tbody tr")),
  );
  await fixture.addon.waitUntilTrained({});
}

beforeAll(async () => {
  const from = "Clerk <clerk@town-hall.example>";
  fixture = await startFixture({
    folders: { Junk: "\\Junk", Trash: "\\Trash", Receipts: "", Travel: "" },
    async prepare(mailbox) {
      await mailbox.append(
        "Receipts",
        createList(30, (index) => createTopicMessage("receipts", index)),
        SEEN,
      );
      await mailbox.append(
        "Travel",
        createList(30, (index) => createTopicMessage("travel", index)),
        SEEN,
      );
      const fromClerk = createList(20, (index) => createTopicMessage("sport", index, { from }));
      await mailbox.append("INBOX", fromClerk, { flags: ["\\Seen", "$label2"] });
      await mailbox.append("INBOX", createTopicMessage("travel", 99, { subject: "From before" }));
    },
  });
  page = fixture.addon.options;
  await page.showSection("categories");
  await addCategory("Bills", "Receipts");
  await addCategory("Trips", "Travel");
});
afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));
afterAll(() => fixture.stop());

test("ham gets the tag of its category, and mail below the rejection threshold gets none", async () => {
  await fixture.deliverAndSync(
    createTopicMessage("receipts", 40, { subject: "A bill" }),
    createTopicMessage("travel", 41, { subject: "A trip" }),
    createMessage({
      subject: "Neither",
      body: "Rehearsal starts at seven. Could we move the meeting to Thursday afternoon?",
    }),
  );
  await expectFolderAndTags("A bill").toBe("Inbox Bills");
  await expectFolderAndTags("A trip").toBe("Inbox Trips");
  await expectFolderAndTags("Neither").toBe("Inbox");
  expect((await fixture.explainMessage("A trip")).categories).toEqual([
    { set: "Topic", category: "Trips", runnerUp: "Bills" },
  ]);
});

test("a category with a destination moves its mail, and the move can be undone", async () => {
  await page.enter("Move its mail to: Bills", "Receipts");
  await fixture.deliverAndSync(createTopicMessage("receipts", 42, { subject: "To be moved" }));
  await expectFolderAndTags("To be moved").toBe("Receipts Bills");
  const { entries } = await fixture.addon.sendRequest("listLogEntries", {
    view: "log",
    search: "To be moved",
    limit: 1,
  });
  await fixture.addon.sendRequest("undoMoves", { fingerprints: [entries[0].fingerprint] });
  await expect.poll(() => fixture.getLocations("To be moved")).toMatch(/^INBOX/);
});

// It precedes the corrections, which give near copies of this message other labels.
test("Classify selected applies categories to older mail", async () => {
  await expectFolderAndTags("From before").toBe("Inbox");
  await fixture.user.selectMessages(fixture.inbox, "From before");
  await fixture.user.pressKeys(...CLASSIFY_SELECTED);
  await expectFolderAndTags("From before").toBe("Inbox Trips");
});

test("moving a message or removing its tag corrects its category", async () => {
  await fixture.displayMessage("Neither");
  await fixture.user.dragTo(getFolderId("Travel"));
  await fixture.waitForSync(getFolderId("Travel"));
  await expectCategory("Neither", getFolderId("Travel")).toBe("Trips");
  await fixture.displayMessage("A trip");
  await fixture.user.runCommand("cmd_removeTags");
  await expectCategory("A trip").toBeUndefined();
});

test("a message that is moved to another category's folder loses its old tag on the server", async () => {
  await fixture.deliverAndSync(createTopicMessage("travel", 44, { subject: "Misfiled" }));
  await fixture.displayMessage("Misfiled");
  await fixture.user.dragTo(getFolderId("Receipts"));
  const billLocation = (await fixture.getLocations("A bill")).replace("INBOX", "Receipts");
  await expect.poll(() => fixture.getLocations("Misfiled")).toBe(billLocation);
});

test("a second set, trained from a tag, is independent of the first", async () => {
  await fixture.addon.closeTabs();
  await fixture.addon.openTab("options.html#categories");
  await addCategory("Clerk", "Tag: Work", "Author");
  await fixture.deliverAndSync(
    createTopicMessage("sport", 43, { subject: "From the clerk", from: "Clerk <clerk@town-hall.example>" }),
  );
  await expectFolderAndTags("From the clerk").toBe("Inbox Work");
});

test("mail can be tagged by its language, with no training", async () => {
  await fixture.addon.closeTabs();
  await fixture.addon.openTab("options.html#categories");
  await page.click("Tag good mail with its language");
  await fixture.addon.sendRequest("updateSettings", { allow: ["fernhill.example"] });
  const body =
    "Olá, obrigado pela mensagem. Não posso ir à reunião de quinta-feira, mas podemos falar na próxima semana.";
  await fixture.deliverAndSync(createMessage({ subject: "Ensaio", body }));
  await expectFolderAndTags("Ensaio").toBe("Inbox Portuguese");
});

test("Test on my mail shows the categories' confusion matrix", async () => {
  await page.showSection("test");
  await page.enter("Set", "Topic");
  await page.click("Start the test");
  await page.click("Compare the methods");
  await expect
    .poll(() => page.getText("thead"), { timeout: 120_000 })
    .toMatch(/(BillsTrips|TripsBills)PrecisionRecall/);
});
