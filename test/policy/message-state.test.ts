import fc from "fast-check";
import { expect, it } from "vitest";
import { HOUR_MS } from "../../src/lib/duration.ts";
import { interpretEvent } from "../../src/policy/message-state/interpret-event.ts";
import { getTaskKey, isApplyTask, reduceTasks } from "../../src/policy/message-state/outbox.ts";
import { findCopy, getUserLabel } from "../../src/policy/message-state/record.ts";
import { reduceMessageState } from "../../src/policy/message-state/reducer.ts";

const INBOX = { folderId: "inbox", kind: "inbox" };
const JUNK = { folderId: "junk", kind: "junk" };
const TRASH = { folderId: "trash", kind: "trash" };
const SPAM = { decision: { verdict: "spam", reason: { kind: "score" }, score: 9 }, destination: JUNK };
const OPENED = { read: true, isNew: false };

/** One copy of a message. Its tasks stay in the outbox, as after a crash, until `confirmUpdate` is called. */
class MessageSimulator {
  now = 0;
  tasks = [];
  labels = [];
  state = {
    identity: { fingerprint: "f" },
    accountId: "a",
    folder: INBOX,
    receivedAt: 1,
    isParsed: true,
    junk: false,
    read: false,
    isNew: true,
  };

  /** `outcome` is whether the resulting update is applied, fails, or sets only the tag and the flag. */
  dispatch(event, stateChanges = {}, outcome = "applied") {
    Object.assign(this.state, stateChanges);
    const { record, tasks, now } = this;
    const state = { ...this.state };
    const copy =
      event.kind === "retried"
        ? record.copies.find(({ id }) => id === event.task.copyId)
        : findCopy(record?.copies ?? [], state, event, tasks.filter(isApplyTask));
    const pendingUpdate = tasks.find((task) => isApplyTask(task) && task.copyId === copy?.id);
    const context = { record, copy, state, pendingUpdate, now, batchId: "batch" };
    const command = interpretEvent(event, context);
    if (!command) return this;
    const transition = reduceMessageState(command, context);
    this.record = transition.record;
    this.tasks = reduceTasks(tasks, { event, command, transition }, now);
    for (const { type, label, isUserLabel, update } of transition.effects) {
      if (type === "train") this.labels.push(isUserLabel ? `${label}!` : label);
      if (type !== "apply" || outcome === "failed") continue;
      const { statusTag = state.statusTag, junk = state.junk, moveTo = state.folder } = update;
      Object.assign(this.state, { statusTag: statusTag === "none" ? undefined : statusTag, junk });
      if (outcome === "applied") this.state.folder = moveTo;
    }
    return this;
  }

  retry(type, stateChanges?, outcome?) {
    const task = this.tasks.find(({ action }) => action.type === type);
    return task ? this.dispatch({ kind: "retried", task }, stateChanges, outcome) : this;
  }

  confirmUpdate() {
    this.tasks = this.tasks.filter((task) => !isApplyTask(task));
    return this;
  }
}

const createJunked = (outcome?) =>
  new MessageSimulator().dispatch({ kind: "discovered", disposition: SPAM }, {}, outcome);
const createLabeledHam = () => createJunked().dispatch({ kind: "moved", from: JUNK }, { folder: INBOX, ...OPENED });
const createUndone = () => createJunked().dispatch({ kind: "undoRequested", destination: INBOX });

it("moves spam and logs the move, and trains nothing when it is then deleted", () => {
  const message = createJunked();
  expect(message.state).toMatchObject({ folder: JUNK, junk: true, statusTag: "autoJunked" });
  expect(message.record.copies).toMatchObject([{ move: { from: INBOX, to: JUNK } }]);
  expect(message.dispatch({ kind: "moved", from: JUNK }, { folder: TRASH }).labels).toEqual([]);
});

it("attributes a junk flag on new mail to another filter, and on read mail to the user", () => {
  const flag = (changes) =>
    new MessageSimulator()
      .dispatch({ kind: "discovered" })
      .dispatch({ kind: "junkFlagChanged", isIsolated: true }, { junk: true, ...changes });
  expect([flag({}).labels, flag(OPENED).labels]).toEqual([[], ["spam!"]]);
});

it("attributes the move that follows another filter's flag to that filter", () => {
  const message = new MessageSimulator().dispatch({ kind: "junkFlagChanged" }, { junk: true });
  expect(
    message.dispatch({ kind: "moved", from: INBOX, isIsolated: true }, { folder: JUNK, ...OPENED }).labels,
  ).toEqual([]);
});

it("tracks a copy to the folder of its category correction, but leaves a copy in Junk where it is", () => {
  const travel = { folderId: "travel", kind: "other" };
  const correct = (message, wasMoved) =>
    message
      .dispatch(
        { kind: "categoryCorrected", correction: { labels: { topic: "trips" }, tagReplacements: [] }, wasMoved },
        { folder: travel, statusTag: undefined },
      )
      .record.copies.map(({ folder }) => folder);
  const createDiscovered = () => new MessageSimulator().dispatch({ kind: "discovered" });
  expect(correct(createDiscovered(), true)).toEqual([travel]);
  expect(correct(createDiscovered(), false)).toEqual([INBOX]);
  expect(correct(createJunked(), true)).toEqual([JUNK, travel]);
});

it.each([
  [1_000, { folder: JUNK, statusTag: "autoJunked" }],
  [HOUR_MS, { folder: INBOX, statusTag: "suspected" }],
])("retrying an interrupted move after %i ms gives %j", (now, expected) => {
  expect(Object.assign(createJunked("failed"), { now }).retry("apply").state).toMatchObject(expected);
});

it("ignores the ham tag of one copy once the user has labeled another copy spam", () => {
  const message = createLabeledHam().confirmUpdate();
  const firstCopy = { ...message.state };
  message.dispatch(
    { kind: "corrected", label: "spam", destination: JUNK },
    { accountId: "b", receivedAt: 2, statusTag: undefined },
  );
  expect(getUserLabel(message.dispatch({ kind: "classified", disposition: SPAM }, firstCopy).record)).toBe("spam");
});

it("keeps at most 50 copies, among them the one whose move was undone", () => {
  const message = createUndone();
  for (let receivedAt = 2; receivedAt < 100; receivedAt++) {
    message.dispatch({ kind: "discovered", disposition: SPAM }, { receivedAt, statusTag: undefined });
  }
  expect([message.record.copies.length, message.state.folder]).toEqual([50, INBOX]);
});

const outcome = fc.constantFrom("applied", "failed", "notMoved");
const delayMs = fc.oneof(fc.nat(60_000), fc.nat(200 * HOUR_MS));

/** Steps that the user does not cause. */
const automaticStep = fc.record({
  event: fc.constantFrom(
    { kind: "discovered", disposition: SPAM, isStillInJunk: true },
    { kind: "discovered", disposition: SPAM, lastIndexedKind: "junk", isStillInJunk: true },
    { kind: "classified", disposition: SPAM },
    { kind: "holdReleased", destination: JUNK },
    { kind: "read" },
    ...["apply", "train", "verifyTag", "trainIfRetained", "confirmUpdate"],
  ),
  outcome,
  delayMs,
});

function runStep(message, { event, outcome, delayMs }, stateChanges = {}) {
  message.now += delayMs;
  if (event === "confirmUpdate") message.confirmUpdate();
  else if (typeof event === "string") message.retry(event, stateChanges, outcome);
  else message.dispatch(event, stateChanges, outcome);
}

it.each([
  ["labeled ham", createLabeledHam],
  ["restored by undo", createUndone],
])("never moves a message to Junk that was %s, whatever events and failures follow", (_, createMessage) => {
  const stateChanges = fc.record(
    { statusTag: fc.constantFrom(undefined, "suspected"), read: fc.boolean(), isNew: fc.boolean() },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(automaticStep, stateChanges)), (steps) => {
      const message = createMessage();
      for (const [step, changes] of steps) {
        runStep(message, step, changes);
        expect(message.state.folder).toEqual(INBOX);
      }
      expect(message.labels.join()).not.toContain("spam");
    }),
    { seed: 8, numRuns: 500 },
  );
});

it("derives no user label from its own updates, whichever of them fail", () => {
  fc.assert(
    fc.property(outcome, fc.array(automaticStep), (firstOutcome, steps) => {
      const message = createJunked(firstOutcome);
      for (const step of steps) {
        // Only an update that Thunderbird has accepted is confirmed.
        if (step.event !== "confirmUpdate" || message.state.folder === JUNK) runStep(message, step);
      }
      expect(message.labels.filter((label) => label !== "ham")).toEqual([]);
    }),
    { seed: 8, numRuns: 500 },
  );
});

it("ends with the user's last label in the record, the outbox and the folder, whichever updates fail", () => {
  const correction = fc.record({
    event: fc.constantFrom(
      { kind: "corrected", label: "spam", destination: JUNK },
      { kind: "corrected", label: "ham", destination: INBOX },
    ),
    outcome,
    delayMs,
  });
  const retry = fc.record({ event: fc.constantFrom("apply", "train", "trainIfRetained"), outcome, delayMs });
  fc.assert(
    fc.property(
      outcome,
      fc.array(fc.oneof(correction, retry)),
      correction,
      fc.array(retry),
      (first, before, last, after) => {
        const message = createJunked(first);
        for (const step of [...before, last, ...after]) {
          runStep(message, step);
          expect(new Set(message.tasks.map(getTaskKey)).size).toBe(message.tasks.length);
        }
        const { label, destination } = last.event;
        message.retry("apply").retry("train");
        expect([getUserLabel(message.record), message.labels.at(-1), message.state.folder]).toEqual([
          label,
          `${label}!`,
          destination,
        ]);
      },
    ),
    { seed: 8, numRuns: 500 },
  );
});
