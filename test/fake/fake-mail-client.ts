import { type Clock, sleep } from "../../src/lib/clock.ts";
import type { Account, MailClient, TagDefinition } from "../../src/thunderbird/mail-client.ts";
import type { Folder, MessageHeader, MessageList, MessageQuery } from "../../src/thunderbird/message-header.ts";

/** One copy of a message. It keeps its identity through moves, unlike its `id`. */
export interface FakeMessage {
  id: number;
  folderId: string;
  raw: string;
  subject: string;
  tags: string[];
  junk: boolean;
  read: boolean;
  new: boolean;
  flagged: boolean;
  headersOnly: boolean;
}

type Properties = Partial<Pick<FakeMessage, "tags" | "junk" | "read">>;

/** Applies to the calls of `method` that `when` accepts. They are delayed, or else fail. */
export interface Fault {
  method: keyof MailClient;
  when?(...args: never[]): boolean;
  delayMs?: number;
}

const PAGE_SIZE = 100;

function getHeaderValue(raw: string, name: string): string {
  return new RegExp(`^${name}: (.*)`, "im").exec(raw.split("\n\n", 1)[0] ?? "")?.[1] ?? "";
}

/**
 * An in-memory Thunderbird. The `MailClient` methods are what the add-on calls. The others are actions of the server, the
 * user and other devices, and emit the events that Thunderbird emits for them.
 */
export class FakeMailClient implements MailClient {
  accounts: Account[] = [];
  folders: Folder[] = [];
  messages: FakeMessage[] = [];
  contactAddresses: string[] = [];
  collectedAddresses: string[] = [];
  selection: FakeMessage[] = [];
  /** These list as empty until `syncFolder` is called. */
  readonly unopenedFolderIds = new Set<string>();
  /** The add-on's moves. */
  readonly moveLog: { message: FakeMessage; from: string; to: string; time: number }[] = [];
  emit: (listenerName: string, ...args: unknown[]) => void = () => {};
  private readonly faults = new Set<Fault>();
  private lastId = 0;

  constructor(public clock: Pick<Clock, "now" | "setTimer">) {}

  /** Returns a function that removes the fault. */
  injectFault(fault: Fault): () => void {
    this.faults.add(fault);
    return () => this.faults.delete(fault);
  }

  private async applyFaults(method: keyof MailClient, ...args: unknown[]): Promise<void> {
    for (const { when, delayMs } of [...this.faults].filter((fault) => fault.method === method)) {
      if (when && !when(...(args as never[]))) continue;
      if (delayMs === undefined) throw new Error(`Injected failure of ${method}`);
      await sleep(this.clock as Clock, delayMs);
    }
  }

  // The server, the user and other devices

  /** `specialUses` is by folder path. "" is an ordinary folder. */
  addAccount(id: string, specialUses: Record<string, string>): void {
    this.accounts.push({ id, name: id, type: "imap", addresses: [`${id}@example.org`] });
    for (const [path, specialUse] of Object.entries(specialUses)) this.addFolder(id, path, specialUse);
  }

  addFolder(accountId: string, path: string, specialUse = ""): Folder {
    const name = path.split("/").at(-1) as string;
    const folder = {
      id: `${accountId}://${path}`,
      accountId,
      name,
      path: `/${path}`,
      specialUse: specialUse ? [specialUse] : [],
    };
    this.folders.push(folder);
    return folder;
  }

  renameFolder(oldId: string, newId: string): void {
    const oldFolder = this.findFolder(oldId);
    const mapId = (id: string) => (`${id}/`.startsWith(`${oldId}/`) ? newId + id.slice(oldId.length) : id);
    this.folders = this.folders.map((folder) => {
      const id = mapId(folder.id);
      return { ...folder, id, path: id.slice(id.indexOf(":/") + 2) };
    });
    for (const message of this.messages) message.folderId = mapId(message.folderId);
    this.emit("onFolderRenamed", oldFolder, this.findFolder(newId));
  }

  /** Stores messages without a Received header. */
  append(folderId: string, raws: readonly string[], properties: Partial<FakeMessage> = {}): FakeMessage[] {
    const defaults = { folderId, junk: false, read: false, new: !properties.read, flagged: false, headersOnly: false };
    const messages = raws.map((raw) => {
      const tags = getHeaderValue(raw, "X-Mozilla-Keys").split(" ").filter(Boolean);
      return { ...defaults, id: ++this.lastId, raw, subject: getHeaderValue(raw, "Subject"), tags, ...properties };
    });
    this.messages.push(...messages);
    this.emitArrival(folderId, messages);
    return messages;
  }

  deliver(folderId: string, raws: readonly string[], properties?: Partial<FakeMessage>): FakeMessage[] {
    const received = `Received: by mx.example.org; ${new Date(this.clock.now()).toUTCString()}\n`;
    return this.append(
      folderId,
      raws.map((raw) => received + raw),
      properties,
    );
  }

  /** The user selects messages in the first tab. */
  select(messages: readonly FakeMessage[]): void {
    this.selection = [...messages];
    this.emit("onSelectionChanged", { id: 1 }, this.createList(messages));
  }

  /** A move in this Thunderbird. */
  move(messages: readonly FakeMessage[], folderId: string): void {
    const originals = this.createList(messages);
    const sourceIds = this.relocate(messages, folderId);
    this.emit("onMoved", originals, this.createList(messages));
    for (const id of [...sourceIds, folderId]) this.emitCountChange(id);
  }

  moveOnOtherDevice(messages: readonly FakeMessage[], folderId: string): void {
    this.emit("onDeleted", this.createList(messages));
    for (const id of this.relocate(messages, folderId)) this.emitCountChange(id);
    this.emitArrival(folderId, messages);
  }

  /** A change by anyone. Thunderbird reports each property separately. */
  setProperties(message: FakeMessage, properties: Properties): void {
    for (const [name, value] of Object.entries(properties)) {
      const previous = { [name]: message[name as keyof Properties] };
      if (String(previous[name]) === String(value)) continue;
      Object.assign(message, { [name]: value }, name === "read" && { new: false });
      this.emit("onUpdated", this.createHeader(message), { [name]: value }, previous);
    }
  }

  /** Thunderbird reuses ids after a restart. */
  reassignIds(): void {
    this.lastId = 0;
    for (const message of this.messages.toReversed()) message.id = ++this.lastId;
  }

  createHeader({ raw, folderId, tags, ...properties }: FakeMessage): MessageHeader {
    return {
      ...properties,
      tags: [...tags],
      folder: this.findFolder(folderId),
      author: getHeaderValue(raw, "From"),
      recipients: [getHeaderValue(raw, "To")],
      ccList: [],
      bccList: [],
      date: new Date(getHeaderValue(raw, "Date") || 0),
      headerMessageId: getHeaderValue(raw, "Message-ID").slice(1, -1),
      size: raw.length,
      external: false,
    };
  }

  private createList(messages: readonly FakeMessage[]): MessageList {
    return { messages: messages.map((message) => this.createHeader(message)) } as MessageList;
  }

  /** Returns the ids of the source folders. */
  private relocate(messages: readonly FakeMessage[], folderId: string): Set<string> {
    const sourceIds = new Set(messages.map((message) => message.folderId));
    for (const message of messages) Object.assign(message, { folderId, id: ++this.lastId });
    return sourceIds;
  }

  /** The new-mail event omits mail that is read or flagged as junk. */
  private emitArrival(folderId: string, messages: readonly FakeMessage[]): void {
    if (this.unopenedFolderIds.has(folderId)) return;
    const reported = messages.filter(({ read, junk }) => !read && !junk);
    if (reported.length > 0) this.emit("onNewMail", this.findFolder(folderId), this.createList(reported));
    this.emitCountChange(folderId);
  }

  private emitCountChange(folderId: string): void {
    this.emit("onFolderInfoChanged", this.findFolder(folderId), {
      totalMessageCount: this.listVisible([folderId]).length,
    });
  }

  private findFolder(folderId: string): Folder {
    const folder = this.folders.find(({ id }) => id === folderId);
    if (!folder) throw new Error(`Folder not found: ${folderId}`);
    return folder;
  }

  private findMessage(messageId: number): FakeMessage {
    const message = this.messages.find(({ id }) => id === messageId);
    if (!message) throw new Error(`Message not found: ${messageId}`);
    return message;
  }

  private listVisible(folderIds: readonly string[]): FakeMessage[] {
    const openedIds = folderIds.filter((id) => !this.unopenedFolderIds.has(this.findFolder(id).id));
    return this.messages.filter(({ folderId }) => openedIds.includes(folderId));
  }

  // MailClient

  isOnline = () => true;
  listAccounts = async () => [...this.accounts];
  listOwnAddresses = async () => ["user@example.org"];
  listAddressBookIds = async () => ["personal", "collected"];
  listOwnIdentities = async () => [{ name: "Sam Whitlock", address: "user@example.org" }];
  /** An element of the two arrays is an address, or "Name <address>". */
  listContacts = async (id: string) =>
    (id === "personal" ? this.contactAddresses : this.collectedAddresses).map((entry) => {
      const [, name = "", address = entry] = /^(.*) <(.*)>$/.exec(entry) ?? [];
      return { name, address };
    });
  listFolders = async () => [...this.folders];
  getFolder = async (folderId: string) => this.folders.find(({ id }) => id === folderId);
  listParentFolders = async (folderId: string) => this.folders.filter(({ id }) => folderId.startsWith(`${id}/`));
  listSelectedMessageIds = async () => this.selection.map(({ id }) => id);
  ensureTags = async (_tags: readonly TagDefinition[]) => {};
  ensureStatusTags = async () => {};
  ensureLanguageTag = async (_languageCode: string) => {};

  async createTopLevelFolder(accountId: string, name: string): Promise<Folder> {
    await this.applyFaults("createTopLevelFolder", accountId, name);
    return this.addFolder(accountId, name);
  }

  async getMessageCount(folderId: string): Promise<number> {
    await this.applyFaults("getMessageCount", folderId);
    return this.listVisible([folderId]).length;
  }

  async syncFolder({ id }: Folder): Promise<void> {
    await this.applyFaults("syncFolder", id);
    if (this.unopenedFolderIds.delete(id)) this.emitArrival(id, this.listVisible([id]));
  }

  async *iteratePages({ messages }: MessageList): AsyncGenerator<MessageHeader[]> {
    for (let start = 0; start < messages.length; start += PAGE_SIZE) {
      yield messages.slice(start, start + PAGE_SIZE) as MessageHeader[];
    }
  }

  listMessages(folderId: string): AsyncGenerator<MessageHeader[]> {
    return this.queryMessages({ folderId });
  }

  async *queryMessages(query: MessageQuery): AsyncGenerator<MessageHeader[]> {
    await this.applyFaults("queryMessages", query);
    const { folderId = [], headerMessageId, fromDate, toDate, tags } = query;
    const isMatch = (header: MessageHeader) =>
      (headerMessageId ?? header.headerMessageId) === header.headerMessageId &&
      (query.new ?? header.new) === header.new &&
      (query.junk ?? header.junk) === header.junk &&
      header.date >= (fromDate ?? header.date) &&
      header.date <= (toDate ?? header.date) &&
      (!tags || header.tags.some((tag) => tag in tags.tags));
    const headers = this.listVisible([folderId].flat()).map((message) => this.createHeader(message));
    yield* this.iteratePages({ messages: headers.filter(isMatch) } as MessageList);
  }

  async getMessage(messageId: number): Promise<MessageHeader> {
    await this.applyFaults("getMessage", messageId);
    return this.createHeader(this.findMessage(messageId));
  }

  async getRawMessage(messageId: number): Promise<string | undefined> {
    try {
      await this.applyFaults("getRawMessage", this.findMessage(messageId));
      return Buffer.from(this.findMessage(messageId).raw).toString("latin1");
    } catch {
      return undefined;
    }
  }

  async updateMessage(messageId: number, properties: Properties): Promise<void> {
    await this.applyFaults("updateMessage", this.findMessage(messageId));
    // Thunderbird removes the obsolete tags before it adds the missing ones.
    const retainedTags =
      properties.tags && this.findMessage(messageId).tags.filter((tag) => properties.tags?.includes(tag));
    if (retainedTags) this.setProperties(this.findMessage(messageId), { tags: retainedTags });
    this.setProperties(this.findMessage(messageId), properties);
  }

  async moveMessages(messageIds: number[], folderId: string): Promise<void> {
    await this.applyFaults("moveMessages", messageIds, folderId);
    const messages = messageIds.map((id) => this.findMessage(id));
    const to = this.findFolder(folderId).id;
    for (const message of messages) this.moveLog.push({ message, from: message.folderId, to, time: this.clock.now() });
    this.move(messages, to);
  }
}
