import { uniqueBy } from "../../lib/collections.ts";
import { DAY_MS, HOUR_MS } from "../../lib/duration.ts";
import { applyListing, createFolderIndex, type FolderIndex, getRemainingSettleMs } from "../../policy/folder-index.ts";
import { getAccountMode, type Settings } from "../../policy/settings.ts";
import { isSyncedAccount } from "../../thunderbird/mail-client.ts";
import { collectPages, type Folder, type MessageHeader, type MessageQuery } from "../../thunderbird/message-header.ts";
import { getOwnKind } from "../folder-service.ts";
import type { Dependencies } from "../services.ts";
import { getEntryKey } from "./folder-indexes.ts";

/** Listing takes 1 ms per header, so of a larger folder only the recent mail is listed. */
const MAX_FULL_LISTING_COUNT = 1_000;
const RECENT_MAIL_MS = 7 * DAY_MS;
/** Listing a page blocks the window. */
const PAGE_SIZE = 40;
/** An unchanged count can hide one added and one removed message. */
const RELIST_INTERVAL_MS = 6 * HOUR_MS;

function shouldWatch(folder: Folder, settings: Settings): boolean {
  const kind = getOwnKind(folder, settings);
  if (getAccountMode(settings, folder.accountId) === "off" || kind === "outgoing" || kind === "trash") return false;
  return kind === "inbox" || kind === "junk" || settings.filteredFolderIds.includes(folder.id);
}

/** Keeps the folder indexes consistent with the folders. All methods must run in the event queue. */
export class FolderWatcher {
  constructor(
    private readonly services: Dependencies<
      "clock" | "mailClient" | "scheduler" | "settingsService" | "folderIndexes" | "discoveryProcessor"
    >,
  ) {}

  /** Creates and deletes indexes to match the accounts and settings. Returns the watched folders. */
  async updateWatchedFolders(): Promise<Folder[]> {
    const { clock, mailClient, settingsService, folderIndexes } = this.services;
    const [settings, indexes, allFolders] = await Promise.all([
      settingsService.getSettings(),
      folderIndexes.getAll(),
      mailClient.listFolders(),
    ]);
    const folders = allFolders.filter((folder) => shouldWatch(folder, settings));
    const isInstall = indexes.size === 0;
    const now = clock.now();
    for (const [folderId, { kind }] of indexes) {
      const isCurrent = folders.some((folder) => folder.id === folderId && getOwnKind(folder, settings) === kind);
      if (!isCurrent) await folderIndexes.set(folderId, undefined);
    }
    for (const folder of folders.filter(({ id }) => !indexes.has(id))) {
      const kind = getOwnKind(folder, settings);
      const isSynced = isSyncedAccount((await mailClient.listAccounts()).find(({ id }) => id === folder.accountId));
      // Only a folder on a server or an Inbox can be waiting for its first sync.
      const index = createFolderIndex(kind, now, isInstall || (!isSynced && kind !== "inbox"));
      const messageCount = await mailClient.getMessageCount(folder.id);
      index.isLarge = messageCount > MAX_FULL_LISTING_COUNT;
      const headers = await this.listIndexedRange(folder, index, messageCount);
      applyListing(index, headers.map(getEntryKey), now, { shouldAddUnseen: true });
      await folderIndexes.set(folder.id, { ...index, messageCount });
    }
    await folderIndexes.save();
    return folders;
  }

  /** Processes the messages that a new-mail event has reported. */
  async processNewMail(folder: Folder, headers: readonly MessageHeader[]): Promise<void> {
    const { folderIndexes, discoveryProcessor } = this.services;
    if (!(await folderIndexes.isWatched(folder.id))) await this.updateWatchedFolders();
    const index = (await folderIndexes.getAll()).get(folder.id);
    if (!index) return;
    // Only a listing shows whether an empty folder is being synced for the first time.
    if (index.messageCount === 0) await this.scanFolder(folder);
    const unseen = headers.filter(
      (header) => header.folder.id === folder.id && !index.entries.has(getEntryKey(header)),
    );
    await discoveryProcessor.processUnseenMessages(unseen, index);
    this.scheduleSettleCheck(index);
  }

  /**
   * Compares a folder with its index, and processes the messages that no event has reported.
   * Returns how many were unavailable.
   */
  async scanFolder(folder: Folder): Promise<number> {
    const { clock, mailClient, folderIndexes, discoveryProcessor } = this.services;
    const index = (await folderIndexes.getAll()).get(folder.id);
    if (!index) return 0;
    const messageCount = await mailClient.getMessageCount(folder.id);
    let unavailableCount = 0;
    if (messageCount !== index.messageCount || clock.now() - index.listedAt > RELIST_INTERVAL_MS) {
      await folderIndexes.getForUpdate(folder.id);
      const wasEmpty = index.messageCount === 0 && !index.isLarge;
      // A folder stays large. Otherwise its old mail would enter the listing, and look new.
      index.isLarge ||= messageCount > MAX_FULL_LISTING_COUNT;
      const headers = await this.listIndexedRange(folder, index, messageCount);
      const unseenPositions = applyListing(index, headers.map(getEntryKey), clock.now());
      const unseen = unseenPositions.map((position) => headers[position] as MessageHeader);
      // An empty folder that fills with read mail had not been synced.
      const isFirstSync = wasEmpty && messageCount > 1 && unseen.some(({ read }) => read);
      if (isFirstSync || index.lastCountChangeAt !== undefined) index.lastCountChangeAt = clock.now();
      index.messageCount = messageCount - unseen.length;
      unavailableCount = await discoveryProcessor.processUnseenMessages(unseen, index);
    } else if (getRemainingSettleMs(index, clock.now()) === 0) {
      await folderIndexes.getForUpdate(folder.id);
      index.lastCountChangeAt = undefined;
    }
    if (index.latestDelivery && index.latestDelivery.isScanned !== (unavailableCount === 0)) {
      await folderIndexes.getForUpdate(folder.id);
      index.latestDelivery.isScanned = unavailableCount === 0;
    }
    await folderIndexes.save();
    this.scheduleSettleCheck(index);
    return unavailableCount;
  }

  private scheduleSettleCheck(index: FolderIndex): void {
    const remainingMs = getRemainingSettleMs(index, this.services.clock.now());
    if (remainingMs !== undefined) this.services.scheduler.schedule("reconcile", remainingMs);
  }

  private async listIndexedRange({ id }: Folder, index: FolderIndex, messageCount: number): Promise<MessageHeader[]> {
    const { clock, mailClient } = this.services;
    if (messageCount === 0) return [];
    const runQuery = (query: MessageQuery) =>
      collectPages(mailClient.queryMessages({ ...query, folderId: id, messagesPerPage: PAGE_SIZE }));
    if (!index.isLarge) return runQuery({});
    const recent = await runQuery({ fromDate: new Date(clock.now() - RECENT_MAIL_MS) });
    // The sender controls the date, so backdated mail is found by its "new" state.
    return uniqueBy([...recent, ...(await runQuery({ new: true }))], (header) => header.id);
  }
}
