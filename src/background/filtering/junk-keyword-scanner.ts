import { DAY_MS } from "../../lib/duration.ts";
import { lazyAsync } from "../../lib/lazy.ts";
import { type FolderIndex, getEntryTime } from "../../policy/folder-index.ts";
import type { State } from "../../storage/state-store.ts";
import { isSyncedAccount } from "../../thunderbird/mail-client.ts";
import { collectPages, type Folder, type MessageHeader, type MessageQuery } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import { getEntryKey } from "./folder-indexes.ts";

/** Of a large folder, only mail with a date this recent is compared. */
const RECENT_MAIL_MS = 30 * DAY_MS;
/** Listing takes 1 ms per header, so a folder with more flagged mail is scanned only by the periodic maintenance. */
const MAX_QUICK_SCAN_COUNT = 200;
/** Listing a page blocks the window. */
const PAGE_SIZE = 40;

/** A NotJunk keyword that was there before, as on Yahoo, reverts a local flag once the server has answered. */
const SERVER_RESPONSE_MS = 5_000;

type FlagSnapshot = State["junkFlagSnapshots"][string];

/**
 * Finds the junk flags that another client has changed. Thunderbird applies the IMAP keywords Junk, $Junk, NotJunk,
 * $NotJunk and NonJunk to the flag without any event, so the flagged mail is compared with that of the previous scan.
 */
export class JunkKeywordScanner {
  private readonly getSnapshots = lazyAsync(
    async () => (await this.services.stateStore.get("junkFlagSnapshots")) ?? {},
  );
  /** By folder id and entry key, when an event reported the flag. */
  private readonly reportTimes = new Map<string, Map<string, number>>();

  constructor(
    private readonly services: Dependencies<
      "clock" | "mailClient" | "stateStore" | "folderIndexes" | "messageLoader" | "eventProcessor"
    >,
  ) {}

  /** The next scan takes the flag of `header` as it is. Call it at once, as the event may be queued behind that scan. */
  ignoreFlag(header: MessageHeader): void {
    const times = this.reportTimes.get(header.folder.id) ?? new Map();
    this.reportTimes.set(header.folder.id, times.set(getEntryKey(header), this.services.clock.now()));
  }

  /** `folders` are all watched folders. Must run in the event queue, after their indexes have been updated. */
  async scanFolders(folders: readonly Folder[], { isPeriodic }: { isPeriodic: boolean }): Promise<void> {
    const { mailClient, stateStore, folderIndexes } = this.services;
    const [snapshots, indexes, accounts] = await Promise.all([
      this.getSnapshots(),
      folderIndexes.getAll(),
      mailClient.listAccounts(),
    ]);
    const syncedIds = accounts.filter(isSyncedAccount).map(({ id }) => id);
    for (const id of Object.keys(snapshots)) if (!indexes.has(id)) delete snapshots[id];
    for (const { id } of folders.filter(({ accountId }) => syncedIds.includes(accountId))) {
      const [index, previous] = [indexes.get(id), snapshots[id]];
      // The flags of a first sync are no changes.
      if (
        !index ||
        index.lastCountChangeAt !== undefined ||
        (!isPeriodic && (previous?.keys.size ?? 0) > MAX_QUICK_SCAN_COUNT)
      )
        continue;
      snapshots[id] = await this.scanFolder(id, index, previous);
    }
    if (syncedIds.length > 0) await stateStore.put("junkFlagSnapshots", snapshots);
  }

  private async scanFolder(folderId: string, index: FolderIndex, previous?: FlagSnapshot): Promise<FlagSnapshot> {
    const { clock, mailClient, messageLoader, eventProcessor } = this.services;
    const scannedAt = clock.now();
    const range = index.isLarge ? { fromDate: new Date(scannedAt - RECENT_MAIL_MS) } : {};
    const flagged = index.messageCount === 0 ? [] : await this.listHeaders({ folderId, junk: true, ...range });
    const keys = new Set(flagged.map(getEntryKey));
    const changed = previous ? await this.findChanged(folderId, index, flagged, keys, previous) : [];
    const reportTimes = [...(this.reportTimes.get(folderId) ?? [])];
    const unconfirmed = reportTimes.filter(
      ([, time]) => scannedAt - time < SERVER_RESPONSE_MS || !mailClient.isOnline(),
    );
    this.reportTimes.set(folderId, new Map(unconfirmed));
    const ignoredKeys = new Set([...reportTimes.map(([key]) => key), ...(previous?.unconfirmedKeys ?? [])]);
    const unreported = changed.filter((header) => !ignoredKeys.has(getEntryKey(header)));
    for (const loadBatch of messageLoader.createBatchLoaders(unreported)) {
      const event = { kind: "junkKeywordChanged", unchangedAt: previous?.scannedAt ?? 0 } as const;
      await eventProcessor.processEvents((await loadBatch()).map((copy) => ({ copy, event })));
    }
    return { keys, unconfirmedKeys: unconfirmed.map(([key]) => key), scannedAt: clock.now() };
  }

  private async findChanged(
    folderId: string,
    index: FolderIndex,
    flagged: readonly MessageHeader[],
    flaggedKeys: ReadonlySet<string>,
    previous: FlagSnapshot,
  ): Promise<MessageHeader[]> {
    // The index of a large folder lacks its older mail.
    const wasPresent = (key: string) =>
      (index.entries.get(key)?.[1] ?? (index.isLarge ? 0 : Number.NaN)) <= previous.scannedAt;
    // A flag on mail that is in a junk folder says nothing new.
    const set =
      index.kind === "junk"
        ? []
        : flagged.filter((header) => {
            const key = getEntryKey(header);
            return !previous.keys.has(key) && wasPresent(key);
          });
    const clearedKeys = new Set([...previous.keys].filter((key) => !flaggedKeys.has(key) && wasPresent(key)));
    if (clearedKeys.size === 0) return set;
    const times = [...clearedKeys].map(getEntryTime).sort((a, b) => a - b);
    const [fromDate, toDate] = [new Date((times[0] as number) - 1_000), new Date((times.at(-1) as number) + 1_000)];
    const unflagged = await this.listHeaders({ folderId, junk: false, fromDate, toDate });
    return [...set, ...unflagged.filter((header) => clearedKeys.has(getEntryKey(header)))];
  }

  private listHeaders(query: MessageQuery): Promise<MessageHeader[]> {
    return collectPages(this.services.mailClient.queryMessages({ ...query, messagesPerPage: PAGE_SIZE }));
  }
}
