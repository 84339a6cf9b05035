import { sleep } from "../../lib/clock.ts";
import { chunk } from "../../lib/collections.ts";
import { getFolderRole } from "../../policy/folder-roles.ts";
import type { FolderRef, MailEvent, MessageUpdate } from "../../policy/message-state/types.ts";
import { applyTagUpdate, areSameTags, getStatusTag } from "../../policy/tags.ts";
import {
  collectPages,
  compareNewestFirst,
  type Folder,
  getHeaderKey,
  type MessageHeader,
  type MessageList,
} from "../../thunderbird/message-header.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import { collectFlagHints, collectMoveHints, type FlagChange } from "./actor-hints.ts";
import { findCategoryCorrections, verifyReplacedTags } from "./category-corrections.ts";
import type { HeaderEvent } from "./event-batch.ts";
import { type ChangeKind, listTagChangeKinds } from "./self-event-filter.ts";

/** A bulk move to the archive or out of a junk folder says little about each message, so only the newest are labeled. */
const MAX_HAM_PER_MOVE = 200;
/** One change on the server causes several events, and a tag explains the flag that comes with it. */
const UPDATE_DEBOUNCE_MS = 150;
/** If more messages become read at once, they were marked as read, not opened. */
const MAX_READ_PER_BATCH = 20;
/** The new-mail event follows the user's own filters, and should be processed before the folder is scanned. */
const SCAN_DELAY_MS = 2_000;

interface MessageProperties {
  junk?: boolean;
  read?: boolean;
  tags?: string[];
}

/** The changes to one message within the debounce interval. */
interface DebouncedUpdate {
  header: MessageHeader;
  flagChange?: FlagChange;
  previousTags?: string[];
  wasRead?: boolean;
}

/** Converts Thunderbird's message events to `MailEvent`s. */
export class EventListeners {
  /** By message id. */
  private debouncedUpdates = new Map<number, DebouncedUpdate>();

  constructor(
    private readonly services: Dependencies<
      | "clock"
      | "eventPage"
      | "mailClient"
      | "parser"
      | "scheduler"
      | "eventQueue"
      | "settingsService"
      | "folderService"
      | "scoringService"
      | "selfEventFilter"
      | "folderIndexes"
      | "selectionHistory"
      | "junkKeywordScanner"
      | "messageLoader"
      | "messageUpdater"
      | "eventProcessor"
      | "folderWatcher"
      | "reconciler"
      | "newMailAnnouncer"
    >,
  ) {}

  readonly onNewMail = (folder: Folder, list: MessageList): Promise<void> => {
    const { scoringService, eventQueue, folderWatcher, newMailAnnouncer } = this.services;
    if (folder.specialUse?.includes("inbox")) {
      this.services.parser.start();
      scoringService.preloadModel();
    }
    return eventQueue.add(async () => {
      const headers = await this.readList(list);
      await folderWatcher.processNewMail(folder, headers);
      await newMailAnnouncer.announceHam(folder, headers);
    });
  };

  /** Mail that was read on another device causes no event but this one. */
  readonly onFolderInfoChanged = async (folder: Folder, info: { totalMessageCount?: number }): Promise<void> => {
    const { folderIndexes, scheduler } = this.services;
    if (info.totalMessageCount === undefined) return;
    const isRelevant =
      (await folderIndexes.isWatched(folder.id)) ||
      getFolderRole(folder, await this.services.settingsService.getSettings()) === "sent";
    if (isRelevant) scheduler.schedule("reconcile", SCAN_DELAY_MS);
  };

  readonly onDeleted = async (list: MessageList): Promise<void> => {
    const { eventPage, eventQueue, folderIndexes, reconciler } = this.services;
    const headers = await eventQueue.add(async () => {
      const deleted = await this.readList(list);
      await folderIndexes.recordMove(deleted);
      await folderIndexes.save();
      return deleted;
    });
    const inboxHeaders = headers.filter(({ folder }) => folder.specialUse?.includes("inbox"));
    for (const accountId of new Set(inboxHeaders.map(({ folder }) => folder.accountId))) {
      await eventPage.withKeepAlive(() => reconciler.syncJunkFolderThrottled(accountId));
    }
  };

  /** A copy that the user puts into a watched folder is not new mail. */
  readonly onCopied = (_originals: MessageList, copies: MessageList): Promise<void> => {
    const { eventQueue, folderIndexes } = this.services;
    return eventQueue.add(async () => {
      await folderIndexes.addHeaders(await this.readList(copies));
      await folderIndexes.save();
    });
  };

  /** A move in this Thunderbird, by the user, a filter or the add-on. */
  readonly onMoved = (originals: MessageList, copies: MessageList): Promise<void> => {
    const { clock, eventQueue, selfEventFilter } = this.services;
    const eventAt = clock.now();
    const ownUpdates = new Map<string, MessageUpdate>();
    for (const header of originals.messages as MessageHeader[]) {
      const update = selfEventFilter.consumeExpectedEvent(header.id, "move");
      if (update) ownUpdates.set(getHeaderKey(header), update);
    }
    return eventQueue.add(async () => {
      const [before, after] = await Promise.all([this.readList(originals), this.readList(copies)]);
      await (ownUpdates.size > 0 ? this.restoreTags(after, ownUpdates) : this.processMove(before, after, eventAt));
    });
  };

  readonly onUpdated = (header: MessageHeader, changed: MessageProperties, previous: MessageProperties = {}): void => {
    const { clock, eventQueue, selfEventFilter, junkKeywordScanner } = this.services;
    if (!header.folder) return;
    if (changed.junk !== undefined) junkKeywordScanner.ignoreFlag(header);
    else if (changed.read && header.junk) this.scanFlagOfReadMessage(header).catch(console.error);
    const isExternal = (kind: ChangeKind) => !selfEventFilter.consumeExpectedEvent(header.id, kind);
    const hasFlagChanged = changed.junk !== undefined && isExternal(changed.junk ? "junk" : "notJunk");
    const haveTagsChanged =
      changed.tags && listTagChangeKinds(previous.tags ?? [], changed.tags).filter(isExternal).length > 0;
    const earlier = this.debouncedUpdates.get(header.id);
    if (!earlier && !hasFlagChanged && !haveTagsChanged && !changed.read) return;
    // The interval elapses inside the queue, so that a move which follows the update is processed after it.
    if (this.debouncedUpdates.size === 0) eventQueue.add(() => this.processUpdates()).catch(console.error);
    this.debouncedUpdates.set(header.id, {
      header,
      flagChange: hasFlagChanged ? { header, eventAt: clock.now() } : earlier?.flagChange,
      previousTags: earlier?.previousTags ?? (haveTagsChanged ? (previous.tags ?? []) : undefined),
      wasRead: changed.read || earlier?.wasRead,
    });
  };

  /** If the user has opened it here, it had the flag while unread. Otherwise another device has reported both. */
  private async scanFlagOfReadMessage(header: MessageHeader): Promise<void> {
    const { clock, scheduler, selectionHistory, junkKeywordScanner } = this.services;
    if (await selectionHistory.wereSelected([header], "move", clock.now())) junkKeywordScanner.ignoreFlag(header);
    scheduler.schedule("reconcile", SCAN_DELAY_MS);
  }

  private readList(list: MessageList): Promise<MessageHeader[]> {
    return collectPages(this.services.mailClient.iteratePages(list));
  }

  private async processHeaderEvents(headerEvents: readonly HeaderEvent[]): Promise<void> {
    const { messageLoader, eventProcessor } = this.services;
    for (const batch of chunk(headerEvents, BATCH_SIZE)) {
      const copies = await messageLoader.loadCopies(batch.map(({ header }) => header));
      await eventProcessor.processEvents(
        copies.map((copy, index) => ({ copy, event: batch[index]?.event as MailEvent })),
      );
    }
  }

  /** The add-on's move can reach the server before the tags that it set earlier, which are then lost. */
  private async restoreTags(moved: readonly MessageHeader[], updatesByHeaderKey: Map<string, MessageUpdate>) {
    const requests = moved
      .map((header) => ({ header, update: { ...updatesByHeaderKey.get(getHeaderKey(header)), moveTo: undefined } }))
      .filter(({ header, update }) => !areSameTags(applyTagUpdate(update, header.tags), header.tags));
    await this.services.messageUpdater.applyUpdates(requests);
  }

  private async processMove(
    before: readonly MessageHeader[],
    after: readonly MessageHeader[],
    eventAt: number,
  ): Promise<void> {
    const { folderService, folderIndexes, messageLoader, eventProcessor } = this.services;
    const [source, destination] = [before[0]?.folder, after[0]?.folder];
    if (!source || !destination) return;
    const hints = await collectMoveHints(this.services, before, eventAt);
    await folderIndexes.recordMove(before, destination.id);
    await folderIndexes.save();

    const [from, to] = await Promise.all([
      folderService.resolveFolderRef(source),
      folderService.resolveFolderRef(destination),
    ]);
    const labeled = new Set(selectLabeledByMove(after, from, to));
    await this.processHeaderEvents(
      [...labeled].map((header) => ({ header, event: { kind: "moved", from, ...hints } })),
    );

    const unlabeled = after.filter((header) => !labeled.has(header));
    const tracked = await messageLoader.loadRecordedCopies(unlabeled, to);
    await eventProcessor.processEvents(tracked.map((copy) => ({ copy, event: { kind: "relocated", from } })));

    // A message filter's move is no correction.
    if (!hints.isSelected && !(hints.isIsolated && before[0]?.read)) return;
    const changes = after.map((header) => ({ header, before: { folderId: source.id, tags: header.tags } }));
    const corrections = await findCategoryCorrections(this.services, changes);
    await this.processHeaderEvents(corrections);
    verifyReplacedTags(this.services, corrections).catch(console.error);
  }

  private async processUpdates(): Promise<void> {
    const { clock, folderIndexes } = this.services;
    await sleep(clock, UPDATE_DEBOUNCE_MS);
    const updates = [...this.debouncedUpdates.values()];
    this.debouncedUpdates = new Map();
    const indexes = await folderIndexes.getAll();
    const hints = await collectFlagHints(
      this.services,
      updates.flatMap(({ flagChange }) => flagChange ?? []),
    );
    const isBulkRead = updates.filter(({ wasRead }) => wasRead).length > MAX_READ_PER_BATCH;
    const createEvent = ({ header, flagChange, previousTags, wasRead }: DebouncedUpdate): MailEvent | undefined => {
      if (previousTags && getStatusTag(header.tags) === "userHam" && getStatusTag(previousTags) !== "userHam") {
        return { kind: "remoteHamTagAdded" };
      }
      if (flagChange) return { kind: "junkFlagChanged", ...hints };
      return wasRead && !isBulkRead && indexes.has(header.folder.id) && !header.junk ? { kind: "read" } : undefined;
    };
    await this.processHeaderEvents(
      updates.flatMap((update) => {
        const [event, { header, flagChange }] = [createEvent(update), update];
        const { read, new: isNew } = flagChange?.header ?? header;
        return event ? { event, header: { ...header, read, new: isNew } } : [];
      }),
    );
    const tagChanges = updates.flatMap(({ header, previousTags: tags }) =>
      tags ? { header, before: { folderId: header.folder.id, tags } } : [],
    );
    await this.processHeaderEvents(await findCategoryCorrections(this.services, tagChanges));
  }
}

/** Returns the moved messages that may get a junk label. Only these are read. */
function selectLabeledByMove(
  headers: readonly MessageHeader[],
  from: FolderRef,
  to: FolderRef,
): readonly MessageHeader[] {
  if (to.kind === "trash") return [];
  if (to.kind === "junk") return headers;
  const selectNewest = (candidates: readonly MessageHeader[]) =>
    candidates.toSorted(compareNewestFirst).slice(0, MAX_HAM_PER_MOVE);
  if (from.kind === "unsure" && to.kind === "inbox") return selectNewest(headers);
  const unjunked = headers.filter(({ tags }) => from.kind === "junk" || getStatusTag(tags) === "autoJunked");
  // Moving the add-on's own spam back to the Inbox corrects each message, however many there are.
  const corrected = to.kind === "inbox" ? unjunked.filter(({ tags }) => getStatusTag(tags) === "autoJunked") : [];
  return [
    ...new Set([...corrected, ...selectNewest(unjunked), ...(to.kind === "archive" ? selectNewest(headers) : [])]),
  ];
}
