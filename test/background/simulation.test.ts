// Random deliveries, user actions, actions on a second device, duplicate copies, failing calls and crashes.
import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/lib/duration.ts";
import { createSeededRandom } from "../../src/lib/random.ts";
import { STANDARD_FOLDERS, startFixture } from "../fake/fixture.ts";

const SEED_COUNT = Number(process.env.LZSPAM_SIMULATION_SEEDS ?? 4);
const STEP_COUNT = 80;
const FAULTY_METHODS = ["getRawMessage", "getMessage", "updateMessage", "moveMessages", "queryMessages"];

const isIn = (message, path) => message.folderId.endsWith(`://${path}`);
const getSibling = (message, path) => message.folderId.replace(/:\/\/.*/, `://${path}`);
const hasSpamTag = ({ tags }) => tags.includes("lzspam-spam");

/** Performs random actions, and records what the user has done. */
class Simulation {
  /** Each distinct message, with its copies and the user's actions. */
  messages = [];
  /** The copies that the user or a second device moved, with the length of the add-on's move log at that time. */
  userMoves = new Map();
  removeFaults = [];
  trace = [];

  constructor(fixture, seed) {
    Object.assign(this, { fixture, mail: fixture.mail, random: createSeededRandom(seed) });
  }

  pick(items) {
    return items[Math.floor(this.random() * items.length)];
  }

  /** The user opens a random copy that `accepts`. Returns undefined if there is none. */
  async openCopy(accepts) {
    const candidates = this.messages.flatMap((message) => message.copies.map((copy) => ({ message, copy })));
    const choice = this.pick(candidates.filter(({ copy, message }) => !isIn(copy, "Trash") && accepts(copy, message)));
    if (!choice) return undefined;
    this.mail.selection = [choice.copy];
    this.mail.setProperties(choice.copy, { read: true });
    await this.waitForEvents();
    this.trace.push(`  ${choice.message.subject} in ${choice.copy.folderId} [${choice.copy.tags}]`);
    return accepts(choice.copy, choice.message) ? choice : undefined;
  }

  /** An event that a crash precedes is lost, so the user's actions are given time to be processed. */
  waitForEvents() {
    return this.fixture.waitFor(this.fixture.wakeUp().services.eventQueue.add(async () => {}));
  }

  async recordLabel(message, label) {
    await this.waitForEvents();
    message.labels.push({ label, moveLogLength: this.mail.moveLog.length });
  }

  moveCopy(method, copy, path) {
    this.userMoves.set(copy, this.mail.moveLog.length);
    this.mail[method]([copy], getSibling(copy, path));
  }

  clearFaults() {
    for (const removeFault of this.removeFaults.splice(0)) removeFault();
  }

  /** Lets all retries finish. Until then, a second device's move cannot be told from a move that the server lost. */
  async recover() {
    this.clearFaults();
    await this.fixture.advance(16 * MINUTE_MS);
  }

  actions = {
    deliver: async ({ mayDuplicate = true } = {}) => {
      const [subject, isSpam] = [`Message ${this.messages.length}`, this.random() < 0.6];
      const raw = isSpam
        ? this.fixture.createSpam(subject, { from: "x@blocked.example" })
        : this.fixture.createHam(subject, { from: "y@allowed.example" });
      const isDuplicated = mayDuplicate && this.random() < 0.2;
      // Copies with the same content and Received time are told apart only if they are processed in one batch.
      if (isDuplicated) this.clearFaults();
      const properties = { read: !isDuplicated && this.random() < 0.2 };
      const copies = this.mail.deliver(
        this.pick(["a://INBOX", "b://INBOX"]),
        isDuplicated ? [raw, raw] : [raw],
        properties,
      );
      this.messages.push({ subject, isSpam, raw, copies, labels: [], isArchived: false });
      if (isDuplicated) await this.waitForEvents();
    },
    deliverDuplicate: async () => {
      const message = this.pick(this.messages);
      // A Received time has a resolution of one second.
      await this.fixture.advance(1_000);
      message?.copies.push(...this.mail.deliver(this.pick(["a://INBOX", "b://INBOX"]), [message.raw]));
    },
    drag: async () => {
      const { message, copy } = (await this.openCopy((copy) => isIn(copy, "Junk") || !hasSpamTag(copy))) ?? {};
      if (!copy) return;
      const label = isIn(copy, "Junk") ? "ham" : "spam";
      this.moveCopy("move", copy, label === "ham" ? "INBOX" : "Junk");
      await this.recordLabel(message, label);
    },
    toggleJunkFlag: async () => {
      const { message, copy } = (await this.openCopy((copy) => !isIn(copy, "Junk") && !hasSpamTag(copy))) ?? {};
      if (!copy) return;
      const junk = !copy.junk;
      this.mail.setProperties(copy, { junk });
      await this.recordLabel(message, junk ? "spam" : "ham");
    },
    correct: async () => {
      const { message, copy } = (await this.openCopy(() => true)) ?? {};
      if (!copy) return;
      const label = this.pick(["spam", "ham"]);
      const { missingCount } = await this.fixture.request("correctMessages", { label, messageIds: [copy.id] });
      if (missingCount === 0) await this.recordLabel(message, label);
    },
    archiveOrDelete: async () => {
      const { message, copy } = (await this.openCopy((copy) => isIn(copy, "INBOX") && !hasSpamTag(copy))) ?? {};
      if (!copy) return;
      const path = this.pick(["Archives", "Trash"]);
      message.isArchived ||= path === "Archives";
      this.moveCopy("move", copy, path);
      await this.waitForEvents();
    },
    undo: async () => {
      this.clearFaults();
      const message = this.pick(this.messages);
      if (message && (await this.undoMoves(message)) > 0 && message.labels.length > 0)
        await this.recordLabel(message, "ham");
    },
    moveOnSecondDevice: async () => {
      await this.recover();
      const { message, copy } =
        (await this.openCopy((copy, { copies }) => copies.length === 1 && !isIn(copy, "Archives"))) ?? {};
      if (!copy) return;
      const label = isIn(copy, "Junk") ? "ham" : "spam";
      this.moveCopy("moveOnOtherDevice", copy, label === "ham" ? "INBOX" : "Junk");
      await this.fixture.waitUntilIdle();
      await this.recordLabel(message, label);
    },
    injectFault: async () => {
      const [method, probability] = [this.pick(FAULTY_METHODS), this.pick([0.5, 1])];
      const delayMs = this.pick([undefined, undefined, 700]);
      this.trace.push(`  ${method} ${probability} ${delayMs}`);
      this.removeFaults.push(this.mail.injectFault({ method, delayMs, when: () => this.random() < probability }));
    },
    clearFaults: async () => this.clearFaults(),
    crash: async () => {
      await this.actions.deliver();
      await this.fixture.advance(this.random() * 3_000);
      await this.fixture.kill();
      await this.actions.deliver({ mayDuplicate: false });
      await this.fixture.start();
    },
  };

  async run() {
    const names = [...Object.keys(this.actions), "deliver", "drag"];
    for (let step = 0; step < STEP_COUNT; step++) {
      const name = this.pick(names);
      this.trace.push(`${step} ${name} (${this.messages.length} messages)`);
      await this.actions[name]();
      await this.fixture.advance(this.pick([0, 0, 200, 3_000, 10_000, 60_000]));
    }
    await this.recover();
  }

  /** Returns how many copies were restored. */
  async undoMoves({ subject }) {
    const entry = (await this.fixture.searchLog(subject)).find((other) => other.subject === subject);
    return entry ? (await this.fixture.request("undoMoves", { fingerprints: [entry.fingerprint] })).restoredCount : 0;
  }

  /** Whether the add-on moved `copy` to Junk, and nobody has moved it since. */
  isJunkedByAddOn(copy) {
    return (
      isIn(copy, "Junk") &&
      this.mail.moveLog.findLastIndex(({ message }) => message === copy) >= (this.userMoves.get(copy) ?? 0)
    );
  }
}

function expectNoMessageLost({ mail, messages }) {
  for (const [index, { message: copy, to }] of mail.moveLog.entries()) {
    const { subject, isSpam, labels } = messages.find(({ copies }) => copies.includes(copy));
    expect(to, subject).toMatch(/(Junk|INBOX|Archives)$/);
    // A label is recorded after the moves that it causes.
    const current = labels.findLast(({ moveLogLength }) => moveLogLength <= index)?.label ?? (isSpam ? "spam" : "ham");
    const next = labels.find(({ moveLogLength }) => moveLogLength > index)?.label;
    if (to.endsWith("Junk")) expect([current, next], `${subject} was moved to Junk`).toContain("spam");
  }
}

function expectOnlyUserActionsLearned({ messages }, storedLabels) {
  for (const { subject, labels, isArchived } of messages) {
    const expected = labels.length > 0 ? [`${labels.at(-1).label}!`] : [undefined, ...(isArchived ? ["ham"] : [])];
    expect(expected, subject).toContain(storedLabels.get(subject));
  }
}

function expectSpamFiltered({ messages, userMoves }) {
  for (const { subject, isSpam, labels, copies } of messages) {
    if (!isSpam || labels.length > 0 || copies.length > 1 || userMoves.has(copies[0])) continue;
    expect(isIn(copies[0], "Junk") || copies[0].tags.includes("lzspam-likely"), `${subject} was filtered`).toBe(true);
  }
}

async function expectMovesUndoable(simulation) {
  for (const message of simulation.messages) {
    const countInJunk = () => message.copies.filter((copy) => isIn(copy, "Junk")).length;
    const maxRemaining = countInJunk() - message.copies.filter((copy) => simulation.isJunkedByAddOn(copy)).length;
    await simulation.undoMoves(message);
    expect(countInJunk(), `copies of ${message.subject} in Junk after undo`).toBeLessThanOrEqual(maxRemaining);
  }
}

test.for(Array.from({ length: SEED_COUNT }, (_, seed) => seed))(
  "the invariants hold for seed %i",
  async (seed, { onTestFailed }) => {
    // Lists decide the verdicts, so that the result does not depend on scores.
    const fixture = await startFixture({
      seedCounts: { ham: 3, spam: 2 },
      prepare({ mail, createHam }) {
        mail.addAccount("b", STANDARD_FOLDERS);
        mail.append("b://INBOX", [createHam()], { read: true });
      },
    });
    await fixture.updateSettings({ allow: ["allowed.example"], block: ["blocked.example"] });
    // Rebuilds take most of the real time, and a slow worker makes them rarer.
    fixture.trainingDelayMs = 8 * MINUTE_MS;
    const simulation = new Simulation(fixture, seed);
    onTestFailed(() => console.log(simulation.trace.join("\n")));
    await simulation.run();
    fixture.ignoreLoggedErrors(/Injected failure/);

    expectNoMessageLost(simulation);
    expectOnlyUserActionsLearned(simulation, await fixture.getStoredLabels());
    expectSpamFiltered(simulation);
    expect(
      (await fixture.readStore("outbox")).filter(({ action }) => ["apply", "train"].includes(action.type)),
    ).toEqual([]);
    expect(fixture.mail.moveLog.length).toBeGreaterThan(5);
    await expectMovesUndoable(simulation);
  },
);
