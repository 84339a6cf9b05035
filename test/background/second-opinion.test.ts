import { expect, test } from "vitest";
import { HOUR_MS } from "../../src/lib/duration.ts";
import { INBOX, JUNK, READ, SEED_COUNTS, startFixture, TRASH } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

const listEntries = async (fixture) =>
  (await fixture.request("listLogEntries", { view: "probablyHam", search: "", limit: 999 })).entries;
const listSubjects = async (fixture) => (await listEntries(fixture)).map(({ subject }) => subject).sort();
const findMessage = (fixture, subject) => fixture.mail.messages.find((message) => message.subject === subject);

function expungeMessage({ mail }, subject) {
  mail.messages = mail.messages.filter((message) => message.subject !== subject);
  mail.emit(
    "onFolderInfoChanged",
    mail.folders.find(({ id }) => id === JUNK),
    { totalMessageCount: 0 },
  );
}

async function deliverToJunk(fixture, ...raws) {
  fixture.mail.deliver(JUNK, raws);
  await fixture.waitUntilIdle();
}

test("ham that was in Junk before the first run is listed, counted and not learned, also by retraining", async () => {
  const subjects = createList(6, (number) => `Planted ${number}`);
  const fixture = await startFixture({
    prepare: (fixture) =>
      fixture.mail.append(
        JUNK,
        subjects.map((subject) => fixture.createHam(subject)),
      ),
  });
  const expected = { ham: SEED_COUNTS.ham, spam: SEED_COUNTS.spam };
  expect(await listSubjects(fixture)).toEqual(subjects);
  expect(fixture.ui.reviewBadge).toBe(6);
  expect((await fixture.request("getTrainingStatus")).exampleCounts).toEqual(expected);
  await fixture.request("retrain", { spamFolderIds: [JUNK], hamFolderIds: [INBOX] });
  await fixture.restart();
  expect((await fixture.request("getTrainingStatus")).exampleCounts).toEqual(expected);
  expect(subjects.map((subject) => fixture.locate(subject))).toEqual(subjects.map(() => "Junk"));
});

test("ham that the server junks later is listed until it is rescued, confirmed, trashed or expunged", async () => {
  const fixture = await startFixture();
  const subjects = ["Confirmed", "Expunged", "Rescued", "Trashed"];
  await deliverToJunk(fixture, fixture.createSpam("Spam"), ...subjects.map((subject) => fixture.createHam(subject)));
  expect([await listSubjects(fixture), fixture.ui.reviewBadge]).toEqual([subjects, 4]);
  expect(await fixture.getStoredLabel("Rescued")).toBeUndefined();

  for (const [subject, label] of Object.entries({ Rescued: "ham", Confirmed: "spam" })) {
    const { fingerprint } = (await listEntries(fixture)).find((entry) => entry.subject === subject);
    await fixture.request("runReviewCommand", { kind: "label", label, fingerprints: [fingerprint] });
    expect(await fixture.getStoredLabel(subject)).toBe(`${label}!`);
  }
  await fixture.drag(findMessage(fixture, "Trashed"), TRASH);
  expungeMessage(fixture, "Expunged");
  await fixture.waitUntilIdle();
  expect([fixture.locate("Rescued"), fixture.locate("Confirmed")]).toEqual(["INBOX good", "Junk"]);
  expect([await listSubjects(fixture), fixture.ui.reviewBadge]).toEqual([[], 0]);
});

test("a large junk folder keeps its old entries until they are expunged", async () => {
  const fixture = await startFixture({
    prepare: (fixture) => {
      const date = new Date(fixture.clock.time - 500 * HOUR_MS);
      const ownSpam = createList(1_000, () => fixture.createSpam("", { date }));
      fixture.mail.append(JUNK, ownSpam, { tags: ["lzspam-spam"] });
      fixture.mail.append(JUNK, [fixture.createHam("Old 1", { date }), fixture.createHam("Old 2", { date })], READ);
    },
  });
  await deliverToJunk(fixture, fixture.createHam("New"));
  expect(await listSubjects(fixture)).toEqual(["New", "Old 1", "Old 2"]);
  expungeMessage(fixture, "Old 1");
  await fixture.waitUntilIdle();
  expect(await listSubjects(fixture)).toEqual(["New", "Old 2"]);
});

test("what the user or the add-on junked, and mail from a blocked sender, gets no second opinion", async () => {
  const fixture = await startFixture();
  await fixture.updateSettings({ block: ["blocked@fernhill.example"] });
  const [dragged] = await fixture.receive(fixture.createHam("Dragged"), fixture.createSpam("Moved"));
  await fixture.drag(dragged, JUNK);
  await deliverToJunk(fixture, fixture.createHam("Blocked", { from: "blocked@fernhill.example" }));
  await fixture.updateSettings({ rescueTrustedSenders: true });
  expect(await listSubjects(fixture)).toEqual([]);
});

test("the option rescues contacts and allowed senders without a label, but nothing that may be forged", async () => {
  const from = "Nils Berg <nils@harbour.example>";
  const fixture = await startFixture({ prepare: ({ mail }) => mail.contactAddresses.push("nils@harbour.example") });
  await fixture.updateSettings({ allow: ["orchard.example"] });
  const withResults = (results) => ({ from, headers: { "Authentication-Results": `mx.example.org; ${results}` } });
  await deliverToJunk(fixture, fixture.createHam("Earlier", { from }));
  expect([fixture.locate("Earlier"), await listSubjects(fixture)]).toEqual(["Junk", ["Earlier"]]);

  await fixture.updateSettings({ rescueTrustedSenders: true });
  await deliverToJunk(
    fixture,
    fixture.createHam("Allowed", { from: "lena@orchard.example" }),
    fixture.createHam("Stranger"),
    fixture.createHam("Warned", { from, html: '<a href="http://192.0.2.7/login">https://www.harbour.com/login</a>' }),
    fixture.createHam("Fails DMARC", withResults("dmarc=fail header.from=harbour.example")),
    fixture.createHam("Fails SPF", withResults("spf=fail smtp.mailfrom=harbour.example")),
    fixture.createSpam("Spam with the address", { from }),
  );
  expect(["Earlier", "Allowed"].map((subject) => fixture.locate(subject))).toEqual(["INBOX", "INBOX"]);
  for (const subject of ["Stranger", "Warned", "Fails DMARC", "Fails SPF", "Spam with the address"]) {
    expect(fixture.locate(subject), subject).toBe("Junk");
  }
  expect(await listSubjects(fixture)).toEqual(["Stranger"]);
  expect(await fixture.getStoredLabel("Allowed")).toBeUndefined();

  const [{ fingerprint }] = await fixture.searchLog("Allowed");
  await fixture.request("undoMoves", { fingerprints: [fingerprint] });
  await fixture.updateSettings({ rescueTrustedSenders: true });
  expect(fixture.locate("Allowed")).toBe("Junk");
});
