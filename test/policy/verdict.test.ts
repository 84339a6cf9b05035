import { expect, it } from "vitest";
import { addBreakerEvents, isBreakerTripped } from "../../src/policy/circuit-breaker.ts";
import { createFolderIndex } from "../../src/policy/folder-index.ts";
import { isNewDelivery } from "../../src/policy/new-delivery.ts";
import { decideVerdict, findHoldReason } from "../../src/policy/verdict.ts";

const STRANGER = { isOwnAddress: false, failsDmarc: false, isContact: false, isCorrespondent: false };
const scored = { score: 9, verdict: "spam", spamThreshold: 1.5 };

it("gives precedence to the user, the lists, contacts, rules and the score, in that order", () => {
  const inputs = [
    { userLabel: "ham" },
    { listMatch: { list: "block", entry: "a.example" } },
    { sender: { ...STRANGER, isContact: true } },
    { rule: { field: "subject", phrase: "free", label: "spam" } },
    {},
  ];
  const reasons = inputs.map(
    (_, first) => decideVerdict(Object.assign({ sender: STRANGER, scored }, ...inputs.slice(first))).reason.kind,
  );
  expect(reasons).toEqual(["user", "list", "contact", "rule", "score"]);
});

it.each([{ isOwnAddress: true }, { failsDmarc: true }])("does not trust a contact with %o", (senderInfo) => {
  expect(
    decideVerdict({ sender: { ...STRANGER, isContact: true, isCorrespondent: true, ...senderInfo }, scored }).verdict,
  ).toBe("spam");
});

const hamHistory = { hamCount: 3, spamCount: 0, isLatestUserLabelHam: false };
it.each([
  [{}, undefined],
  [{ isStarred: true }, "starred"],
  [{ isReplyToOwnMessage: true }, "reply"],
  [{ isAuthenticated: true, history: hamHistory }, "trustedSender"],
  [{ history: hamHistory }, undefined],
  [{ isAuthenticated: true, history: { ...hamHistory, spamCount: 1 } }, undefined],
  [{ history: { ...hamHistory, isLatestUserLabelHam: true } }, "trustedSender"],
  [{ history: { ...hamHistory, isLatestUserLabelHam: true }, reusesMessageId: true }, undefined],
  [{ history: { hamCount: 1, spamCount: 2, isLatestUserLabelHam: true } }, "trustedSender"],
  [{ modelHold: "learning" }, "learning"],
  [{ mayMove: false }, "tagOnly"],
])("spam by its score with %j is held as %s", (overrides, hold) => {
  const holdInput = {
    mayMove: true,
    history: { hamCount: 0, spamCount: 0, isLatestUserLabelHam: false },
    ...overrides,
  };
  expect(findHoldReason(decideVerdict({ sender: STRANGER, scored }), STRANGER, holdInput)).toBe(hold);
});

it("trips the breaker for five senders within an hour, but not for one sender or over a day", () => {
  expect(isBreakerTripped(addBreakerEvents([], [..."abcde"], 0))).toBe(true);
  expect(isBreakerTripped(addBreakerEvents([], [..."aaaaaaa"], 0))).toBe(false);
  expect(isBreakerTripped(addBreakerEvents(addBreakerEvents([], [..."abcd"], 0), ["e"], 86_400_000))).toBe(false);
});

it("during a folder's first sync, treats only mail with a later Received time as new", () => {
  const index = createFolderIndex("inbox", 1e12, true);
  const isNew = (receivedAt) => isNewDelivery(index, { receivedAt, sentAt: 1e12, read: false }, 1e12 + 10_000);
  expect([1e12 + 5_000, 1e12 - 5_000, undefined].map(isNew)).toEqual([true, false, false]);
});
