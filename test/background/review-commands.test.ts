import fc from "fast-check";
import { expect, test } from "vitest";
import { JUNK, startFixture } from "../fake/fixture.ts";
import { RECEIPTS, startCategoryFixture } from "./categories-fixture.ts";

const SUBJECTS = ["Junked", "Held", "Planted"];

async function startWithEntries() {
  const fixture = await startFixture();
  fixture.mail.deliver(JUNK, [fixture.createHam("Planted")]);
  await fixture.receive(fixture.createSpam("Junked"), fixture.createSpam("Held"));
  const [held] = await fixture.searchLog("Held");
  await fixture.request("undoMoves", { fingerprints: [held.fingerprint] });
  const listEntries = async () => {
    const list = async (view) => (await fixture.request("listLogEntries", { view, search: "", limit: 99 })).entries;
    return [...(await list("probablyHam")), ...(await list("review"))];
  };
  const entries = await listEntries();
  expect(entries.map(({ subject }) => subject).sort()).toEqual(SUBJECTS.toSorted());
  return { fixture, listEntries, fingerprints: entries.map(({ fingerprint }) => fingerprint) };
}

test("reverting commands in reverse order restores each earlier folder, flag, tag, label and list", async () => {
  const { fixture, listEntries, fingerprints } = await startWithEntries();
  const readState = async () => {
    await fixture.waitUntilIdle();
    const labels = await fixture.getStoredLabels();
    const isFlagged = (subject) => fixture.mail.messages.find((message) => message.subject === subject).junk;
    return {
      messages: SUBJECTS.map((subject) => [fixture.locate(subject), isFlagged(subject), labels.get(subject)]),
      entries: await listEntries(),
      extractCount: (await fixture.readStore("extracts")).length,
      badge: fixture.ui.reviewBadge,
    };
  };
  const targets = fc.subarray(fingerprints, { minLength: 1 });
  const command = fc.oneof(
    fc.record({ kind: fc.constant("label"), label: fc.constantFrom("spam", "ham"), fingerprints: targets }),
    fc.record({ kind: fc.constant("undoMoves"), target: fc.record({ fingerprints: targets }) }),
  );
  const property = fc.asyncProperty(fc.array(command, { minLength: 2, maxLength: 3 }), async (commands) => {
    const history = [];
    for (const next of commands) {
      history.unshift({ before: await readState(), ...(await fixture.request("runReviewCommand", next)) });
    }
    for (const { before, undoPoints } of history) {
      expect(await fixture.request("revertReviewCommand", { undoPoints })).toMatchObject({ missingCount: 0 });
      expect(await readState()).toEqual(before);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 6, endOnFailure: true });
});

test("reverting a rescue also takes back the category move and the tag that followed it", async () => {
  const fixture = await startCategoryFixture();
  const [message] = await fixture.receive(fixture.createTopic("receipts", "Bill"));
  await fixture.correct("spam", message);
  const [{ fingerprint }] = await fixture.searchLog("Bill");
  const { undoPoints } = await fixture.request("runReviewCommand", {
    kind: "label",
    label: "ham",
    fingerprints: [fingerprint],
  });
  await fixture.waitUntilIdle();
  expect([message.folderId, message.tags.length]).toEqual([RECEIPTS, 2]);
  await fixture.request("revertReviewCommand", { undoPoints });
  await fixture.waitUntilIdle();
  expect([fixture.locate("Bill"), await fixture.getStoredLabel("Bill")]).toEqual(["Junk", "spam!"]);
});

test("each row has its sender's name, a snippet and an explanation", async () => {
  const { fixture, fingerprints } = await startWithEntries();
  const details = await fixture.request("getRowDetails", { fingerprints: [...fingerprints, "unknown"] });
  expect(Object.keys(details).sort()).toEqual(fingerprints.toSorted());
  for (const { senderName, snippet, scoreExplanation } of Object.values(details)) {
    expect(senderName).toMatch(/^\w+ \w+$/);
    expect(snippet).toMatch(/^.{40,161}$/);
    expect(scoreExplanation.matchSpans).not.toEqual([]);
  }
});
