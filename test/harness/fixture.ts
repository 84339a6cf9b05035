import { setTimeout as sleep } from "node:timers/promises";
import type { Mailbox } from "../../tools/thunderbird-driver/mailbox.ts";
import { DEFAULT_TIMEOUT_MS, waitUntil } from "../../tools/thunderbird-driver/wait-until.ts";
import { createHamMessage, createList, createSpamMessage } from "./samples.ts";
import { type MailServer, type ServerOptions, startServer } from "./server.ts";
import { startThunderbird, type Thunderbird, type ThunderbirdOptions } from "./thunderbird.ts";

export const SEEN = { flags: ["\\Seen"] };
export const SEED_COUNTS = { ham: 80, spam: 40 };

/** Thunderbird emits events asynchronously, and the add-on debounces message updates. */
const EVENT_LATENCY_MS = 400;

/** Painting takes a sixth of Thunderbird's CPU time at the default frame rate. */
const REDUCED_RENDERING = { "layout.frame_rate": 10, "ui.prefersReducedMotion": 1 };

const getFolderPath = (folderId: string) => folderId.replace(/^.*?:\/\//, "");

/** Adds enough read ham and spam for the add-on to start moving mail. The sample indexes start at 1000. */
export async function seedMailbox(mailbox: Mailbox): Promise<void> {
  await mailbox.append("INBOX", createList(SEED_COUNTS.ham, createHamMessage, 1000), SEEN);
  await mailbox.append("Junk", createList(SEED_COUNTS.spam, createSpamMessage, 1000), SEEN);
}

/** A mail server, and a Thunderbird with an IMAP account on that server: by default its first account. */
export class TestFixture {
  readonly mailbox: Mailbox;
  readonly inbox: string;
  readonly junk: string;

  constructor(
    readonly server: MailServer,
    readonly thunderbird: Thunderbird,
    { userName, junkPath = "Junk" }: { userName?: string; junkPath?: string } = {},
  ) {
    this.mailbox = server.getMailbox(userName);
    this.inbox = thunderbird.getFolderId("INBOX", userName);
    this.junk = thunderbird.getFolderId(junkPath, userName);
  }

  /** Starts Thunderbird without the add-on. */
  static async start(server: MailServer, options: ThunderbirdOptions = {}): Promise<TestFixture> {
    const preferences = { ...REDUCED_RENDERING, ...options.preferences };
    const accounts = [server.getImapAccount()];
    return new TestFixture(server, await startThunderbird({ accounts, ...options, preferences }));
  }

  get addon() {
    return this.thunderbird.addon;
  }

  get user() {
    return this.thunderbird.user;
  }

  async installAddon(minExampleCounts: Partial<typeof SEED_COUNTS> = SEED_COUNTS): Promise<void> {
    await this.addon.install();
    await this.addon.waitUntilTrained(minExampleCounts);
    await this.waitUntilWatched(this.inbox, ...(minExampleCounts.spam ? [this.junk] : []));
  }

  /** Waits until the add-on considers the first sync of `folderIds` complete, and so treats further mail as new. */
  async waitUntilWatched(...folderIds: string[]): Promise<void> {
    for (const folderId of folderIds) {
      await waitUntil(`the index of ${folderId} to settle`, async () => {
        const indexes = await this.addon.readStore("state", "isWatchedSinceInstall");
        const index = indexes.map((value) => JSON.stringify(value)).find((json) => json.includes(`"${folderId}"`));
        return index && !index.includes("lastCountChangeAt");
      });
    }
  }

  /**
   * Syncs the Inbox and `folderIds`, waits for the add-on's queued events, and then until the server has the resulting
   * changes. It starts no reconciliation, so a test that uses it depends on the add-on's listeners.
   */
  async waitForSync(...folderIds: string[]): Promise<void> {
    await this.#syncAround(folderIds, () => this.addon.waitForEventQueue());
  }

  /** Like `waitForSync`, but also runs the periodic maintenance. Use it before asserting that nothing has happened. */
  async runMaintenance(...folderIds: string[]): Promise<void> {
    await this.#syncAround(folderIds, async () => {
      await sleep(EVENT_LATENCY_MS);
      await this.addon.sendRequest("runMaintenance");
    });
  }

  /** Delivers `messages` to the Inbox, and waits until the add-on has a record of each and has applied its verdict. */
  async deliverAndSync(...messages: string[]): Promise<void> {
    await this.mailbox.deliver(messages);
    await this.thunderbird.syncFolder(this.inbox);
    // Encrypted mail is not scored, and gets no record.
    const scorable = messages.filter((message) => !message.includes("BEGIN PGP MESSAGE"));
    for (const messageId of scorable.flatMap((message) => /^Message-ID: <(.*)>/m.exec(message)?.[1] ?? [])) {
      await waitUntil(`a record of <${messageId}>`, async () => (await this.addon.readStore("records", messageId))[0]);
    }
    await this.addon.waitForEventQueue();
    await this.#syncUntilConsistent(this.inbox);
  }

  async #syncAround(folderIds: string[], waitForAddon: () => Promise<void>): Promise<void> {
    const syncAll = async () => {
      for (const folderId of [this.inbox, ...folderIds]) await this.#syncUntilConsistent(folderId);
    };
    await syncAll();
    await waitForAddon();
    await syncAll();
  }

  /**
   * Syncs until Thunderbird and the server have the same UIDs. One sync is not enough after a move: Thunderbird sends it
   * to the server later, shows a placeholder until then, and can lack the message for minutes afterwards.
   */
  async #syncUntilConsistent(folderId: string): Promise<void> {
    await waitUntil(`${folderId} to match the server`, async () => {
      await this.thunderbird.syncFolder(folderId);
      const localUids = await this.thunderbird.runInChrome(
        ({ getFolder }, id) =>
          [...getFolder(id).messages].map((header) => (header.getUint32Property("pseudoHdr") ? 0 : header.messageKey)),
        folderId,
      );
      // The server is read last. Otherwise both lists could be from before a move.
      const serverUids = await this.mailbox.listUids(getFolderPath(folderId));
      return localUids.sort().join() === serverUids.sort().join();
    });
  }

  /** Returns the folder and the add-on's tags of each copy on the server, as in "INBOX, Junk spam". */
  async getLocations(subject: string): Promise<string> {
    const copies = await this.mailbox.findCopies(subject);
    const getTags = (flags: string[]) => flags.flatMap((flag) => /^lzspam-(.*)/.exec(flag)?.[1] ?? []).sort();
    return copies.map(({ folder, flags }) => [folder, ...getTags(flags)].join(" ")).join(", ");
  }

  async explainMessage(subject: string, folderId = this.inbox) {
    return this.addon.sendRequest("explainMessage", { messageId: await this.addon.findMessageId(folderId, subject) });
  }

  async listLogEntries(search: string, view: "log" | "review" = "log") {
    return (await this.addon.sendRequest("listLogEntries", { view, search, limit: 1_000 })).entries;
  }

  /** Returns the label of the message's stored example, with "!" appended for a user label, or "" if it has none. */
  async getStoredLabel(subject: string, labelSetId = "junk"): Promise<string> {
    type Example = { set: string; label: string; explicit: boolean };
    const extracts = await this.addon.readStore<{ fingerprint: string; subject: string }>("extracts", subject);
    const examples: Example[] = [];
    for (const { fingerprint } of extracts.filter((extract) => extract.subject === subject)) {
      examples.push(...(await this.addon.readStore<Example>("examples", fingerprint)));
    }
    return examples
      .filter(({ set }) => set === labelSetId)
      .map(({ label, explicit }) => label + (explicit ? "!" : ""))
      .join();
  }

  /** Displays the message, and waits until Thunderbird has marked it as read. */
  async displayMessage(subject: string, folderId = this.inbox): Promise<void> {
    await this.user.selectMessages(folderId, subject);
    const id = await this.addon.findMessageId(folderId, subject);
    const isRead = async (messageId: number) => (await messenger.messages.get(messageId)).read;
    await waitUntil(`${subject} to be read`, () => this.addon.run("hidden", isRead, id));
  }

  /**
   * Displays a message in Junk, runs `move`, and waits until the server has moved it. On a loaded machine, the move of a
   * message that was displayed just before sometimes never reaches the server, and is then repeated with `retry`.
   */
  async moveOutOfJunk(
    subject: string,
    move: () => Promise<void>,
    retry = () => this.user.dragTo(this.inbox),
  ): Promise<void> {
    let attempt = move;
    await waitUntil(
      `${subject} to leave Junk`,
      async () => {
        await this.displayMessage(subject, this.junk);
        await attempt();
        attempt = retry;
        await this.waitForSync(this.junk);
        return !(await this.mailbox.listSubjects(getFolderPath(this.junk))).includes(subject);
      },
      3 * DEFAULT_TIMEOUT_MS,
    );
  }

  async stop(): Promise<void> {
    await this.thunderbird.stop();
    await this.server.stop();
  }
}

interface FixtureOptions extends ThunderbirdOptions, ServerOptions {
  /** Adds to the seeded mailbox before Thunderbird starts. */
  prepare?(mailbox: Mailbox): Promise<unknown>;
}

/** Starts a fixture with a seeded mailbox, and waits until the add-on has trained on it. */
export async function startFixture({ prepare, ...options }: FixtureOptions = {}): Promise<TestFixture> {
  const server = await startServer(options);
  await seedMailbox(server.getMailbox());
  await prepare?.(server.getMailbox());
  const fixture = await TestFixture.start(server, options);
  await fixture.installAddon();
  return fixture;
}
