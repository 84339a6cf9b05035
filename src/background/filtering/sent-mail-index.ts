import { DAY_MS } from "../../lib/duration.ts";
import { computeSecureHash } from "../../lib/hash.ts";
import { lazyAsync } from "../../lib/lazy.ts";
import { getFolderRole } from "../../policy/folder-roles.ts";
import type { State } from "../../storage/state-store.ts";
import { queryNewestFirst } from "../../thunderbird/date-range-query.ts";
import { collectPages, type Folder, type MessageHeader, parseAddress } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";

const INITIAL_LISTING_COUNT = 2_000;
const MAX_HASH_COUNT = 20_000;
/** Mail that was written offline or on another device reaches the Sent folder late. */
const MAX_SYNC_DELAY_MS = 7 * DAY_MS;
/** More new messages than this are a folder's first sync, and the initial training covers the mail that they answer. */
const MAX_REPLY_COUNT = 200;

/** Adds `hash` as the most recent element, and evicts the oldest beyond the limit. */
function addRecent(hashes: Set<string>, hash: string): void {
  hashes.delete(hash);
  if (hashes.add(hash).size > MAX_HASH_COUNT) hashes.delete(hashes.values().next().value as string);
}

/** The recipients and Message-IDs of sent mail, as hashes. A header has no "replied" flag, so replies are found here. */
export class SentMailIndex {
  readonly getIndex = lazyAsync(async (): Promise<State["sentMailIndex"]> => {
    const stored = await this.services.stateStore.get("sentMailIndex");
    return stored ?? { recipientHashes: new Set(), messageIdHashes: new Set(), folders: {} };
  });

  constructor(
    private readonly services: Dependencies<
      | "clock"
      | "mailClient"
      | "stateStore"
      | "settingsService"
      | "folderService"
      | "messageReader"
      | "repliedMessageFinder"
      | "eventProcessor"
    >,
  ) {}

  /** A sync shows a tab for a moment, so an empty Sent folder is synced only once. */
  async syncNewSentFolders(): Promise<void> {
    const { mailClient, stateStore, folderService } = this.services;
    if (!mailClient.isOnline()) return;
    const [folders, syncedIds = []] = await Promise.all([this.listSentFolders(), stateStore.get("syncedSentFolders")]);
    const nonEmpty = await folderService.filterNonEmpty(folders);
    await folderService.syncUnopened(
      folders.filter((folder) => nonEmpty.includes(folder) || !syncedIds.includes(folder.id)),
    );
    const folderIds = folders.map(({ id }) => id);
    await stateStore.put("syncedSentFolders", folderIds);
  }

  /** Indexes newly sent mail, and trains the messages that it replies to as ham. Must run in the event queue. */
  async processReplies(): Promise<void> {
    const { messageReader, repliedMessageFinder, eventProcessor } = this.services;
    const sentHeaders = await this.scanSentFolders();
    const results = await messageReader.readMessages(sentHeaders);
    const accountIds = new Map<string, string>();
    for (const [index, result] of results.entries()) {
      const repliedId = "message" in result && result.message.references.at(-1);
      if (repliedId) accountIds.set(repliedId, (sentHeaders[index] as MessageHeader).folder.accountId);
    }
    for (const [messageId, accountId] of accountIds) {
      const copy = await repliedMessageFinder.findRepliedCopy(messageId, accountId);
      if (copy) await eventProcessor.processEvents([{ copy, event: { kind: "replied" } }]);
    }
  }

  private async listSentFolders(): Promise<Folder[]> {
    const { mailClient, settingsService } = this.services;
    const [settings, folders] = await Promise.all([settingsService.getSettings(), mailClient.listFolders()]);
    return folders.filter((folder) => getFolderRole(folder, settings) === "sent");
  }

  /** Returns the messages that were sent since the last scan. */
  private async scanSentFolders(): Promise<MessageHeader[]> {
    const newHeaders: MessageHeader[] = [];
    for (const folder of await this.listSentFolders()) {
      // A folder that cannot be listed must not block filtering.
      await this.scanFolder(folder).then((headers) => newHeaders.push(...headers), console.error);
    }
    return newHeaders.slice(-MAX_REPLY_COUNT);
  }

  private async scanFolder(folder: Folder): Promise<MessageHeader[]> {
    const { clock, mailClient, stateStore } = this.services;
    const index = await this.getIndex();
    const [count, now, lastScan] = [await mailClient.getMessageCount(folder.id), clock.now(), index.folders[folder.id]];
    if (count === (lastScan?.count ?? 0)) return [];
    const fromDate = new Date((lastScan?.listedAt ?? now) - MAX_SYNC_DELAY_MS);
    const newestFirst = () =>
      queryNewestFirst(mailClient, { folders: [folder], targetCount: INITIAL_LISTING_COUNT, now });
    const headers =
      lastScan && count - lastScan.count < MAX_REPLY_COUNT
        ? await collectPages(mailClient.queryMessages({ folderId: folder.id, fromDate }))
        : (await collectPages(newestFirst(), INITIAL_LISTING_COUNT - 1)).reverse();
    const newEntries = headers
      .map((header) => ({ header, hash: computeSecureHash(header.headerMessageId) }))
      .filter(({ hash }) => !index.messageIdHashes.has(hash));
    for (const { header, hash } of newEntries) {
      addRecent(index.messageIdHashes, hash);
      for (const recipient of [...header.recipients, ...header.ccList, ...header.bccList]) {
        addRecent(index.recipientHashes, computeSecureHash(parseAddress(recipient)));
      }
    }
    index.folders[folder.id] = { count, listedAt: now };
    await stateStore.put("sentMailIndex", index);
    return newEntries.map(({ header }) => header).filter(({ date }) => date > fromDate);
  }
}
