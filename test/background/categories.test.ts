import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/lib/duration.ts";
import { getCategoryTag } from "../../src/policy/categories.ts";
import { INBOX, JUNK, READ, STANDARD_FOLDERS, startFixture } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";
import { RECEIPTS, startCategoryFixture, TOPIC_SET, TRAVEL } from "./categories-fixture.ts";

const getCategory = async (fixture, message) => (await fixture.explain(message)).categories[0].category;

/** Drags `message` to Travel while it is unavailable. Afterwards it can be read, but no query finds it. */
async function correctWhileUnavailable(fixture, message) {
  const restoreReading = fixture.mail.injectFault({ method: "getRawMessage" });
  const restoreQueries = fixture.mail.injectFault({ method: "queryMessages", when: (query) => query.headerMessageId });
  await fixture.drag(message, TRAVEL);
  restoreReading();
  return restoreQueries;
}

test("ham is tagged or moved by its category, which can be undone and is not trained", async () => {
  const fixture = await startCategoryFixture();
  const [bill, trip] = await fixture.receive(
    fixture.createTopic("receipts", "Bill"),
    fixture.createTopic("travel", "Trip"),
    fixture.createHam("Neither"),
  );
  expect([bill.folderId, trip.folderId, trip.tags.length, fixture.locate("Neither")]).toEqual([
    RECEIPTS,
    INBOX,
    1,
    "INBOX",
  ]);
  expect((await fixture.explain(trip)).categories).toEqual([{ set: "Topic", category: "Trips", runnerUp: "Bills" }]);

  await fixture.request("undoMoves", { fingerprints: [(await fixture.searchLog("Bill"))[0].fingerprint] });
  await fixture.classifyFolder(INBOX);
  expect([bill.folderId, await fixture.getStoredLabel("Bill", "topic")]).toEqual([INBOX, undefined]);
});

test("a category moves mail out of another account only if the user chose that", async () => {
  const fixture = await startCategoryFixture({ prepare: ({ mail }) => mail.addAccount("work", STANDARD_FOLDERS) });
  const receiveBill = async () => {
    const [bill] = fixture.mail.deliver("work://INBOX", [fixture.createTopic("receipts")]);
    await fixture.waitUntilIdle();
    return bill;
  };
  const bill = await receiveBill();
  await fixture.classifyFolder("work://INBOX");
  expect([bill.folderId, bill.tags.length]).toEqual(["work://INBOX", 1]);

  const categories = TOPIC_SET.categories.map((category) => ({ ...category, movesAcrossAccounts: true }));
  await fixture.updateSettings({ categorySets: [{ ...TOPIC_SET, categories }] });
  expect((await receiveBill()).folderId).toBe(RECEIPTS);
});

test("mail that is rescued in an account without an Inbox stays in that account", async () => {
  const fixture = await startFixture({ prepare: ({ mail }) => mail.addAccount("local", { Junk: "junk" }) });
  const [message] = fixture.mail.append("local://Junk", [fixture.createHam()], READ);
  await fixture.correct("ham", message);
  expect(message.folderId).toBe("local://Inbox");
});

test("moving a message or removing its tag corrects its category", async () => {
  const fixture = await startCategoryFixture();
  const [trip, other] = await fixture.receive(fixture.createTopic("travel", "Trip"), fixture.createHam("Other"));
  await fixture.drag(other, TRAVEL);
  await fixture.edit(trip, { tags: [] });
  expect([await getCategory(fixture, other), await getCategory(fixture, trip)]).toEqual(["Trips", undefined]);
});

test("a message filter's move into a category's folder is no user label", async () => {
  const fixture = await startCategoryFixture();
  fixture.mail.move(await fixture.receive(fixture.createHam("Filtered")), TRAVEL);
  await fixture.waitUntilIdle();
  expect(await fixture.getStoredLabel("Filtered", "topic")).toBeUndefined();
});

test("a corrected message loses its old tag, and a rescued one gets its category", async () => {
  const fixture = await startCategoryFixture();
  const [billTag, tripTag] = TOPIC_SET.categories.map(getCategoryTag);
  const [moved, retagged, junked] = await fixture.receive(...createList(3, () => fixture.createTopic("travel")));
  await fixture.correct("spam", junked);
  expect([junked.folderId, junked.tags]).toEqual([JUNK, []]);
  await fixture.correct("ham", junked);
  expect([junked.folderId, junked.tags.includes(tripTag)]).toEqual([INBOX, true]);

  await fixture.drag(moved, RECEIPTS);
  await fixture.edit(retagged, { tags: [tripTag, billTag, "$label1"] });
  expect([moved.tags, retagged.tags]).toEqual([[billTag], [billTag, "$label1"]]);

  // A sync replaces the placeholder of a moved message, and with it the tags that were set on it.
  moved.tags = [tripTag];
  await fixture.advance(16 * MINUTE_MS);
  expect(moved.tags).toEqual([billTag]);
});

test.each(["with", "without"])(
  "a correction of an unavailable message %s a record holds at once, and is trained later",
  async (variant) => {
    const fixture = await startCategoryFixture();
    const [message] = fixture.mail.deliver(variant === "with" ? INBOX : RECEIPTS, [
      fixture.createTopic("receipts", "Bill"),
    ]);
    await fixture.waitUntilIdle();
    const restoreQueries = await correctWhileUnavailable(fixture, message);
    expect(await getCategory(fixture, message)).toBe("Trips");
    await fixture.waitFor(
      fixture.wakeUp().services.userCommands.classifyMessages([fixture.mail.createHeader(message)]),
    );
    expect([message.folderId, await fixture.getStoredLabel("Bill", "topic")]).toEqual([TRAVEL, undefined]);
    restoreQueries();
    await fixture.advance(MINUTE_MS);
    expect(await fixture.getStoredLabel("Bill", "topic")).toBe("trips!");
  },
);

test("a later correction replaces one that waits in the outbox", async () => {
  const fixture = await startCategoryFixture();
  const [message] = fixture.mail.append(RECEIPTS, [fixture.createTopic("receipts", "Bill")], READ);
  const restoreQueries = await correctWhileUnavailable(fixture, message);
  await fixture.drag(message, RECEIPTS);
  restoreQueries();
  await fixture.advance(20 * MINUTE_MS);
  expect([await fixture.getStoredLabel("Bill", "topic"), await getCategory(fixture, message)]).toEqual([
    "bills!",
    "Bills",
  ]);
});

test("a second set, defined by a tag, is independent of the first, and ignores the Trash", async () => {
  const from = "Clerk <clerk@town-hall.example>";
  const tagged = { ...READ, tags: ["$label2"] };
  const fixture = await startCategoryFixture({
    folders: { "Trash/Old": "" },
    prepare({ mail, createTopic }) {
      mail.append(
        INBOX,
        createList(20, () => createTopic("sport", "", { from })),
        tagged,
      );
      mail.append("a://Trash/Old", [createTopic("travel", "Deleted")], tagged);
    },
  });
  const deleted = fixture.mail.messages.at(-1);
  const authorSet = {
    id: "author",
    name: "Author",
    categories: [{ id: "clerk", name: "Clerk", examples: { tag: "$label2" } }],
  };
  await fixture.updateSettings({ categorySets: [TOPIC_SET, authorSet] });
  await fixture.receive(fixture.createTopic("sport", "From the clerk", { from }));
  await fixture.edit(deleted, { tags: [] });
  expect([fixture.locate("From the clerk"), await fixture.getStoredLabel("Deleted", "author")]).toEqual([
    "INBOX $label2",
    undefined,
  ]);

  await fixture.updateSettings({ categorySets: [TOPIC_SET] });
  expect((await fixture.getStoredLabels("author")).size).toBe(0);
});

test("ham is tagged with its language without training", async () => {
  const fixture = await startFixture();
  await fixture.updateSettings({ tagLanguage: true, allow: ["fernhill.example"] });
  const body =
    "Olá, obrigado pela mensagem. Não posso ir à reunião de quinta-feira, mas podemos falar na próxima semana.";
  await fixture.receive(fixture.createHam("Ensaio", { from: "ada@fernhill.example", body }));
  expect(fixture.locate("Ensaio")).toBe("INBOX language-pt");
});
