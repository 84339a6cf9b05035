import type { Address } from "../mail/extract.ts";
import type { Folder, MessageHeader, MessageList, MessageQuery } from "./message-header.ts";

export interface Account {
  id: string;
  name: string;
  type: string;
  /** Of its identities, in lower case, the default first. */
  addresses: string[];
}

/** Accounts whose folders are on a server, and are synced on demand. Thunderbird 140 hides those of Exchange. */
const SYNCED_ACCOUNT_TYPES = ["imap", "ews", "extension:graph"];

export function isSyncedAccount(account: Pick<Account, "type"> | null | undefined): boolean {
  return SYNCED_ACCOUNT_TYPES.includes(account?.type ?? "");
}

export interface TagDefinition {
  key: string;
  name: string;
  color: string;
}

/** All that the background does with accounts, folders, messages and contacts. Tests use an in-memory implementation. */
export interface MailClient {
  isOnline(): boolean;
  /** Omits feeds and news groups. */
  listAccounts(): Promise<Account[]>;
  /** In lower case. */
  listOwnAddresses(): Promise<string[]>;
  listOwnIdentities(): Promise<Address[]>;
  /** Omits directory servers. Collected Addresses is last, apart from address books that were created just now. */
  listAddressBookIds(): Promise<string[]>;
  /** One element for each address of a card. Takes seconds for a large address book. */
  listContacts(addressBookId: string): Promise<Address[]>;

  /** The folders of `listAccounts()`, without roots and saved searches. */
  listFolders(): Promise<Folder[]>;
  /** Returns undefined if the folder was deleted or renamed. */
  getFolder(folderId: string): Promise<Folder | undefined>;
  listParentFolders(folderId: string): Promise<Folder[]>;
  createTopLevelFolder(accountId: string, name: string): Promise<Folder>;
  getMessageCount(folderId: string): Promise<number>;
  /** Brings an IMAP folder up to date, which shows a tab for a few seconds. Does nothing for other folders. */
  syncFolder(folder: Folder): Promise<void>;

  /** Yields the pages of a list that an event delivered. Ending the iteration aborts the list. */
  iteratePages(list: MessageList): AsyncIterable<MessageHeader[]>;
  listMessages(folderId: string): AsyncIterable<MessageHeader[]>;
  /** Thunderbird scans the whole folder quickly, and takes about 1 ms for each match. */
  queryMessages(query: MessageQuery): AsyncIterable<MessageHeader[]>;
  /** Rejects if the id is no longer valid. Ids change with every move and restart. */
  getMessage(messageId: number): Promise<MessageHeader>;
  /** Returns the undecrypted source as a binary string, or undefined if it is not available now. */
  getRawMessage(messageId: number): Promise<string | undefined>;
  updateMessage(messageId: number, properties: { tags?: string[]; junk?: boolean }): Promise<void>;
  /** One invalid id rejects the whole call. */
  moveMessages(messageIds: number[], folderId: string): Promise<void>;
  /** The selection in all mail tabs. */
  listSelectedMessageIds(): Promise<number[]>;

  /** These create the tags that do not exist yet. */
  ensureTags(tags: readonly TagDefinition[]): Promise<void>;
  ensureStatusTags(): Promise<void>;
  ensureLanguageTag(languageCode: string): Promise<void>;
}
