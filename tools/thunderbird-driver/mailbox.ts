import { type FetchQueryObject, ImapFlow, type SearchObject } from "imapflow";
import { LOOPBACK } from "./loopback.ts";
import { PASSWORD } from "./preferences.ts";

/** A string is encoded as UTF-8. */
export type RawMessage = string | Uint8Array;

export interface ServerMessage {
  uid: number;
  subject: string;
  messageId: string;
  flags: string[];
}

/** Converts line endings to CRLF and removes an mbox "From " line. */
export function toWireFormat(message: RawMessage): Buffer {
  const bytes = Buffer.from(message).toString("latin1");
  return Buffer.from(bytes.replace(/^From .*\r?\n/, "").replace(/\r?\n/g, "\r\n"), "latin1");
}

/** An IMAP client for one user's mailbox. It acts as a second device of that user. */
export class Mailbox {
  constructor(
    readonly port: number,
    readonly user: string,
  ) {}

  /** Appends `messages` to `folder` as unread, each with a Received header of the current time. */
  deliver(messages: RawMessage | readonly RawMessage[], folder = "INBOX"): Promise<void> {
    const received = Buffer.from(`Received: by mail.example.org; ${new Date().toUTCString()}\r\n`);
    return this.append(
      folder,
      [messages].flat().map((message) => Buffer.concat([received, toWireFormat(message)])),
    );
  }

  append(
    folder: string,
    messages: RawMessage | readonly RawMessage[],
    options: { flags?: string[]; received?: Date } = {},
  ) {
    return this.#withConnection(async (client) => {
      for (const message of [messages].flat())
        await client.append(folder, toWireFormat(message), options.flags, options.received);
    });
  }

  createFolder(folder: string): Promise<void> {
    return this.#withConnection(async (client) => void (await client.mailboxCreate(folder)));
  }

  list(folder = "INBOX"): Promise<ServerMessage[]> {
    return this.#withConnection((client) => listFolder(client, folder));
  }

  /** Lists only the last `count` messages of `folder`, which is much faster in a large folder. */
  listNewest(folder: string, count: number): Promise<ServerMessage[]> {
    return this.#withConnection(async (client) => {
      const { exists } = await client.mailboxOpen(folder, { readOnly: true });
      return listFolder(client, folder, { seq: `${Math.max(1, exists - count + 1)}:*` });
    });
  }

  listUids(folder: string): Promise<number[]> {
    return this.#withConnection(async (client) => (await fetchFolder(client, folder, {})).map(({ uid }) => uid));
  }

  async listSubjects(folder = "INBOX"): Promise<string[]> {
    return (await this.list(folder)).map(({ subject }) => subject);
  }

  /** Returns the source of each message in `folder`, decoded as Latin-1. */
  listSources(folder: string): Promise<string[]> {
    return this.#withConnection(async (client) =>
      (await fetchFolder(client, folder, { source: true })).map(({ source }) => source?.toString("latin1") ?? ""),
    );
  }

  /** Returns the messages of every folder that match `filter`, keyed by folder path. */
  listAllFolders(filter?: SearchObject): Promise<Record<string, ServerMessage[]>> {
    return this.#withConnection(async (client) => {
      const contents: Record<string, ServerMessage[]> = {};
      for (const { path, flags } of await client.list()) {
        if (!flags.has("\\Noselect")) contents[path] = await listFolder(client, path, filter);
      }
      return contents;
    });
  }

  /** Returns the messages with this `subject` in all folders. */
  async findCopies(subject: string): Promise<(ServerMessage & { folder: string })[]> {
    return Object.entries(await this.listAllFolders({ subject })).flatMap(([folder, messages]) =>
      messages.filter((message) => message.subject === subject).map((message) => ({ ...message, folder })),
    );
  }

  /** If `subjects` is empty, moves all messages of `from` with one command. */
  move(from: string, to: string, ...subjects: string[]): Promise<void> {
    return this.#modifyMessages(from, subjects, (client, uids) => client.messageMove(uids, to, { uid: true }));
  }

  addFlags(folder: string, flags: string[], ...subjects: string[]): Promise<void> {
    return this.#modifyMessages(folder, subjects, (client, uids) => client.messageFlagsAdd(uids, flags, { uid: true }));
  }

  removeFlags(folder: string, flags: string[], ...subjects: string[]): Promise<void> {
    return this.#modifyMessages(folder, subjects, (client, uids) =>
      client.messageFlagsRemove(uids, flags, { uid: true }),
    );
  }

  delete(folder: string, ...subjects: string[]): Promise<void> {
    return this.#modifyMessages(folder, subjects, (client, uids) => client.messageDelete(uids, { uid: true }));
  }

  #modifyMessages(
    folder: string,
    subjects: string[],
    runCommand: (client: ImapFlow, uids: string) => Promise<unknown>,
  ) {
    return this.#withConnection(async (client) => {
      const matches = subjects.length
        ? (await listFolder(client, folder)).filter(({ subject }) => subjects.includes(subject))
        : [];
      if (matches.length < subjects.length)
        throw new Error(`${folder} does not contain all of these subjects: ${subjects.join(", ")}`);
      await client.mailboxOpen(folder);
      const isAccepted = await runCommand(client, matches.map(({ uid }) => uid).join() || "1:*");
      if (!isAccepted) throw new Error(`The IMAP server rejected a command in ${folder}.`);
    });
  }

  async #withConnection<Result>(operation: (client: ImapFlow) => Promise<Result>): Promise<Result> {
    const auth = { user: this.user, pass: PASSWORD };
    const client = new ImapFlow({ host: LOOPBACK, port: this.port, secure: false, auth, logger: false });
    // The same error also rejects the command in progress.
    client.on("error", () => {});
    try {
      await client.connect();
      return await operation(client);
    } finally {
      client.close();
    }
  }
}

/** Omits messages flagged \Deleted: a client without MOVE leaves them in `folder` until an expunge. */
async function fetchFolder(client: ImapFlow, folder: string, query: FetchQueryObject, filter?: SearchObject) {
  const { exists } = await client.mailboxOpen(folder, { readOnly: true });
  const fetched = exists ? await client.fetchAll(filter ?? "1:*", { uid: true, flags: true, ...query }) : [];
  return fetched.filter(({ flags }) => flags && !flags.has("\\Deleted"));
}

async function listFolder(client: ImapFlow, folder: string, filter?: SearchObject): Promise<ServerMessage[]> {
  return (await fetchFolder(client, folder, { envelope: true }, filter)).map(({ uid, envelope, flags = [] }) => ({
    uid,
    subject: envelope?.subject ?? "",
    messageId: envelope?.messageId ?? "",
    flags: [...flags].filter((flag) => flag !== "\\Recent"),
  }));
}
