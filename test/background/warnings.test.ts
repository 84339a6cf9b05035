import { expect, test } from "vitest";
import { DAY_MS } from "../../src/lib/duration.ts";
import { ARCHIVE, INBOX, READ, SENT, startFixture } from "../fake/fixture.ts";
import { BANK_DOMAIN, createAuthenticationHeader, createStatement } from "../harness/bank-samples.ts";
import { createList } from "../harness/samples.ts";

const BANK_FOLDER = "a://Bank";

const createDatedStatement = (fixture, domain, subject, amount?) =>
  createStatement(domain, { subject, date: new Date(fixture.clock.time) }, amount);

function startBankFixture() {
  return startFixture({
    folders: { Bank: "" },
    prepare(fixture) {
      const createStatements = (count, first) =>
        createList(
          count,
          (index) => createDatedStatement(fixture, BANK_DOMAIN, "Your statement is ready", index),
          first,
        );
      fixture.mail.append(INBOX, createStatements(4, 0), READ);
      fixture.mail.append(BANK_FOLDER, createStatements(20, 10), READ);
      fixture.mail.append(SENT, [fixture.createHam("Sent", { from: "user@example.org", to: "pal@far.example" })], READ);
      fixture.mail.contactAddresses.push("Greta Lindqvist <greta@northfield.se>");
    },
  });
}

test("a copy is tagged, is not filed, and is not learned from being read, kept, archived or retrained", async () => {
  const fixture = await startBankFixture();
  const category = { id: "bank", name: "Bank", examples: { folderId: BANK_FOLDER }, moveToFolderId: BANK_FOLDER };
  await fixture.updateSettings({ categorySets: [{ id: "topic", name: "Topic", categories: [category] }] });
  const [, kept, archived] = await fixture.receive(
    createDatedStatement(fixture, BANK_DOMAIN, "Real"),
    createDatedStatement(fixture, "notices.net", "Kept"),
    createDatedStatement(fixture, "notices.net", "Archived"),
  );
  expect(fixture.locate("Real")).toMatch(/^Bank/);
  expect(fixture.locate("Kept")).toBe("INBOX warning");
  const explanation = await fixture.explain(kept);
  expect(explanation).toMatchObject({
    verdict: "unsure",
    warnings: [{ kind: "copiedText", claimed: BANK_DOMAIN, actual: "notices.net" }],
  });
  expect(explanation.scoreExplanation.matchSpans.map(({ origin }) => origin)).toContain(BANK_DOMAIN);

  await fixture.open(kept);
  // As on a server that stores no tags.
  fixture.mail.setProperties(kept, { tags: [] });
  await fixture.drag(archived, ARCHIVE);
  await fixture.skipTime(8 * DAY_MS);
  await fixture.request("retrain", { spamFolderIds: [], hamFolderIds: [INBOX, ARCHIVE] });
  await fixture.advance(65_000);
  expect([await fixture.getStoredLabel("Kept"), await fixture.getStoredLabel("Archived")]).toEqual([
    undefined,
    undefined,
  ]);
});

test("a confirmation outlasts its example, is exported, and ends with a spam label", async () => {
  const fixture = await startBankFixture();
  const [first] = await fixture.receive(createDatedStatement(fixture, "notices.net", "First"));
  await fixture.request("confirmSender", { messageId: first.id });
  await fixture.waitUntilIdle();
  expect([fixture.locate("First"), await fixture.getStoredLabel("First")]).toEqual(["INBOX good", "ham!"]);

  const { message } = await fixture.explain(first);
  await fixture.request("deleteMessageData", { fingerprints: [message.fingerprint] });
  await fixture.advance(65_000);
  const file = await fixture.request("exportData");
  await fixture.updateSettings({ confirmedSenders: [] });
  await fixture.request("importData", { file, mode: "merge" });
  await fixture.advance(65_000);
  const [second] = await fixture.receive(createDatedStatement(fixture, "notices.net", "Second"));
  expect(fixture.locate("Second")).toBe("INBOX");

  await fixture.correct("spam", second);
  expect((await fixture.request("getSettings")).confirmedSenders).toEqual([]);
});

test("a forged correspondent, and the names of a contact and of the user, get warnings", async () => {
  const fixture = await startBankFixture();
  const messages = await fixture.receive(
    fixture.createHam("Forged", { from: "pal@far.example", headers: createAuthenticationHeader("spf=fail") }),
    ...["Greta Lindqvist", "Sam Whitlock"].map((name) =>
      fixture.createHam(name, { from: `${name} <a@zq.net>`, body: "Are you at your desk this afternoon?" }),
    ),
  );
  const kinds = [];
  for (const message of messages) kinds.push((await fixture.explain(message)).warnings.map(({ kind }) => kind));
  expect(kinds).toEqual([["failedAuthentication"], ["contactName"], ["ownName"]]);
  expect(fixture.locate("Forged")).toBe("INBOX warning");
});

test("blocking or allowing a sender acts on the message too, except for a whole public provider", async () => {
  const fixture = await startFixture();
  const [ham, spam, atProvider] = await fixture.receive(
    fixture.createHam("Blocked"),
    fixture.createSpam("Allowed"),
    fixture.createSpam("At a provider", { from: "a@gmail.com" }),
  );
  await fixture.request("addSenderToList", { messageId: ham.id, list: "block", by: "address" });
  await fixture.request("addSenderToList", { messageId: spam.id, list: "allow", by: "address" });
  const response = await fixture.request("addSenderToList", { messageId: atProvider.id, list: "allow", by: "domain" });
  await fixture.waitUntilIdle();
  expect(response).toEqual({ entry: "gmail.com", needsConfirmation: true });
  expect(["Blocked", "Allowed", "At a provider"].map((subject) => fixture.locate(subject))).toEqual([
    "Junk",
    "INBOX good",
    "Junk spam",
  ]);
});
