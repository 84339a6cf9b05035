import { openDB } from "idb";
import { expect, onTestFinished, vi } from "vitest";
import { createHamMessage, createList, createSpamMessage, createTopicMessage } from "../harness/samples.ts";
import { FakeThunderbird } from "./fake-thunderbird.ts";

export const INBOX = "a://INBOX";
export const JUNK = "a://Junk";
export const TRASH = "a://Trash";
export const ARCHIVE = "a://Archives";
export const SENT = "a://Sent";
export const READ = { read: true };
export const SEED_COUNTS = { ham: 60, spam: 30 };

export const STANDARD_FOLDERS = { INBOX: "inbox", Junk: "junk", Trash: "trash", Archives: "archives", Sent: "sent" };

/** Longer than the debounce intervals, a first sync, and the wait for the server's confirmation. */
const SETTLE_MS = 20_000;

/** A `FakeThunderbird` with the account "a", and the actions and queries that tests share. */
export class Fixture extends FakeThunderbird {
  loggedErrors = [];
  private messageCount = 0;

  ignoreLoggedErrors(pattern) {
    this.loggedErrors = this.loggedErrors.filter((error) => !pattern.test(String(error)));
  }

  /** Gives each message its own number and Message-ID, and the current virtual time. */
  private createRaw(create, subject, fields, number = ++this.messageCount) {
    const defaults = { date: new Date(this.clock.time), messageId: `${++this.messageCount}@mail.example` };
    return create(number, { ...defaults, ...(subject && { subject }), ...fields });
  }

  createSpam = (subject?, fields?, number?) => this.createRaw(createSpamMessage, subject, fields, number);
  createHam = (subject?, fields?, number?) => this.createRaw(createHamMessage, subject, fields, number);
  createTopic = (topic, subject?, fields?) => this.createRaw(createTopicMessage.bind(null, topic), subject, fields);

  seedMailbox({ ham, spam } = SEED_COUNTS) {
    this.mail.append(
      INBOX,
      createList(ham, (number) => this.createHam("", {}, number), 1000),
      READ,
    );
    this.mail.append(
      JUNK,
      createList(spam, (number) => this.createSpam("", {}, number), 1000),
      READ,
    );
  }

  /** Lets the add-on react. It sends no request, so a listener that does nothing is noticed. */
  waitUntilIdle() {
    return this.advance(SETTLE_MS);
  }

  async restart() {
    await this.kill();
    await this.start();
    await this.waitUntilIdle();
  }

  /** Like a computer that sleeps: each overdue alarm fires once. */
  async skipTime(durationMs) {
    this.clock.time += durationMs;
    await this.waitUntilIdle();
  }

  request(name, params?) {
    return this.waitFor(this.startRequest(name, params));
  }

  async updateSettings(changes) {
    await this.request("updateSettings", changes);
    await this.waitUntilIdle();
  }

  /** Delivers to the Inbox. */
  async receive(...raws) {
    const messages = this.mail.deliver(INBOX, raws);
    await this.waitUntilIdle();
    return messages;
  }

  /** The user opens the message. */
  async open(message) {
    this.mail.select([message]);
    this.ui.displayedMessage = message;
    this.mail.setProperties(message, READ);
    this.emit("onMessagesDisplayed", { id: 1 });
    await this.advance(1_000);
  }

  /** The user opens the message and drags it to a folder. */
  async drag(message, folderId) {
    await this.open(message);
    this.mail.move([message], folderId);
    await this.waitUntilIdle();
  }

  /** The user opens the message and changes its junk flag or tags. */
  async edit(message, properties) {
    await this.open(message);
    this.mail.setProperties(message, properties);
    await this.waitUntilIdle();
  }

  async correct(label, ...messages) {
    const response = await this.request("correctMessages", { label, messageIds: messages.map(({ id }) => id) });
    await this.waitUntilIdle();
    return response;
  }

  /** Runs a dry run and then moves the spam that it found. Returns the dry run's result. */
  async classifyFolder(folderId) {
    await this.request("startDryRun", { folderId });
    await this.waitUntilIdle();
    const dryRun = structuredClone(await this.request("getDryRun"));
    await this.request("endDryRun", { shouldMove: true });
    await this.waitUntilIdle();
    return dryRun;
  }

  explain({ id }) {
    return this.request("explainMessage", { messageId: id });
  }

  async searchLog(search) {
    return (await this.request("listLogEntries", { view: "log", search, limit: 999 })).entries;
  }

  /** The folder and the tags of each copy, such as "Junk spam". */
  locate(subject) {
    const describe = ({ folderId, tags }) =>
      [folderId.replace("a://", ""), ...tags.map((tag) => tag.replace("lzspam-", "")).sort()].join(" ");
    return this.mail.messages
      .filter((message) => message.subject === subject)
      .map(describe)
      .join(", ");
  }

  async withDatabase(work) {
    const database = await openDB("lz-spam-filter");
    return work(database).finally(() => database.close());
  }

  readStore(name) {
    return this.withDatabase((database) => database.getAll(name));
  }

  /** The labels in one label set by subject. A user label ends in "!". */
  async getStoredLabels(labelSetId = "junk") {
    const subjects = new Map(
      (await this.readStore("extracts")).map(({ fingerprint, subject }) => [fingerprint, subject]),
    );
    const examples = (await this.readStore("examples")).filter(({ set }) => set === labelSetId);
    return new Map(
      examples.map(({ fingerprint, label, explicit }) => [subjects.get(fingerprint), explicit ? `${label}!` : label]),
    );
  }

  async getStoredLabel(subject, labelSetId?) {
    return (await this.getStoredLabels(labelSetId)).get(subject);
  }
}

/** Creates a fixture whose add-on has not started. The test fails if the add-on logs an error that the test does not ignore. */
export function createFixture(folders = {}) {
  const fixture = new Fixture();
  fixture.mail.addAccount("a", { ...STANDARD_FOLDERS, ...folders });
  vi.spyOn(console, "warn").mockImplementation(() => {});
  vi.spyOn(console, "error").mockImplementation((error) => fixture.loggedErrors.push(error));
  onTestFinished(async () => {
    await fixture.kill();
    expect(fixture.loggedErrors).toEqual([]);
  });
  return fixture;
}

/** Creates a fixture whose add-on has completed its initial training. */
export async function startFixture({ folders = {}, seedCounts = SEED_COUNTS, prepare = (_: Fixture) => {} } = {}) {
  const fixture = createFixture(folders);
  fixture.seedMailbox(seedCounts);
  prepare(fixture);
  await fixture.start();
  await fixture.advance(65_000);
  return fixture;
}
