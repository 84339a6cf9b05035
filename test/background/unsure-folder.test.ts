import { expect, it, vi } from "vitest";
import { INBOX, JUNK, READ, SENT, startFixture } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

const UNSURE = "a://Maybe";
const SPAM_WORDS = "Lowest prices ever, order today! Click here for this limited time offer.".split(" ");

/** Delivers offers with more and more spam words, and returns the first that is unsure. */
async function receiveUnsure(fixture, flags?, messageOptions = {}) {
  for (let wordCount = 1; wordCount <= SPAM_WORDS.length; wordCount++) {
    const body = `The beans and tomatoes are ready in the greenhouse.\n${SPAM_WORDS.slice(0, wordCount).join(" ")}`;
    const subject = `Club offer ${wordCount}`;
    fixture.mail.deliver(
      INBOX,
      [fixture.createHam(subject, { from: `shop@seeds${wordCount}.example`, body, ...messageOptions })],
      flags,
    );
    await fixture.waitUntilIdle();
    if (fixture.locate(subject).endsWith("unsure"))
      return fixture.mail.messages.find((item) => item.subject === subject);
  }
  throw new Error("None of the offers is unsure.");
}

async function startWithUnsureFolder(settings = {}) {
  const fixture = await startFixture({ folders: { Maybe: undefined } });
  await fixture.updateSettings({ folderRoles: [{ folderId: UNSURE, role: "unsure" }], ...settings });
  return fixture;
}

it.each([
  ["a drag to the Inbox", (fixture, message) => fixture.drag(message, INBOX), "INBOX good", "ham!"],
  ["Not spam", (fixture, message) => fixture.correct("ham", message), "INBOX good", "ham!"],
  ["a drag to Junk", (fixture, message) => fixture.drag(message, JUNK), "Junk", "spam!"],
])("moves unsure mail to its folder, and learns from %s", async (_, act, location, label) => {
  const fixture = await startWithUnsureFolder();
  const message = await receiveUnsure(fixture);
  expect(fixture.locate(message.subject)).toBe("Maybe unsure");
  await act(fixture, message);
  await fixture.waitUntilIdle();
  expect(fixture.locate(message.subject)).toBe(location);
  expect(await fixture.getStoredLabel(message.subject)).toBe(label);
});

it("can undo the move, learns nothing from that, and does not repeat it", async () => {
  const fixture = await startWithUnsureFolder();
  const { subject } = await receiveUnsure(fixture);
  const [{ fingerprint }] = await fixture.searchLog(subject);
  await fixture.request("undoMoves", { fingerprints: [fingerprint] });
  await fixture.restart();
  expect(fixture.locate(subject)).toBe("INBOX unsure");
  expect(await fixture.getStoredLabel(subject)).toBeUndefined();
});

it("leaves unsure mail in place if it is starred", async () => {
  const starred = await receiveUnsure(await startWithUnsureFolder(), { flagged: true });
  expect(starred.folderId).toBe(INBOX);
});

it("does not move an unsure reply to the user's own message", async () => {
  const fixture = await startFixture({
    folders: { Maybe: undefined },
    prepare: ({ mail, createHam }) =>
      mail.append(SENT, [createHam("Question", { messageId: "question@example.org" })], READ),
  });
  await fixture.updateSettings({ folderRoles: [{ folderId: UNSURE, role: "unsure" }] });
  const reply = await receiveUnsure(fixture, undefined, { headers: { "In-Reply-To": "<question@example.org>" } });
  expect(reply.folderId).toBe(INBOX);
});

it("lists the folders as often for a batch of unsure mail as for one message", async () => {
  const fixture = await startWithUnsureFolder();
  const { subject } = await receiveUnsure(fixture);
  const wordCount = Number(subject.split(" ").at(-1));
  const body = `The beans and tomatoes are ready in the greenhouse.\n${SPAM_WORDS.slice(0, wordCount).join(" ")}`;
  const listFolders = vi.spyOn(fixture.mail, "listFolders");
  const countCalls = async (messageCount) => {
    listFolders.mockClear();
    const from = `shop@seeds${wordCount}.example`;
    const messages = await fixture.receive(
      ...createList(messageCount, () => fixture.createHam(subject, { from, body })),
    );
    expect(messages.filter(({ folderId }) => folderId === UNSURE).length).toBeGreaterThan(messageCount / 2);
    return listFolders.mock.calls.length;
  };
  const singleCallCount = await countCalls(1);
  expect(await countCalls(12)).toBeLessThanOrEqual(singleCallCount);
});

it("leaves unsure mail in place in an account that only tags", async () => {
  const fixture = await startWithUnsureFolder({ accounts: { a: { mode: "tag" } } });
  expect((await receiveUnsure(fixture)).folderId).toBe(INBOX);
});
