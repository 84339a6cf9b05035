import { DAY_MS } from "../../lib/duration.ts";
import { addTombstone, type FolderIndex, findLastSeenKind } from "../../policy/folder-index.ts";
import { needsJunkFolderCheck } from "../../policy/message-state/interpret-event.ts";
import { isSameDelivery } from "../../policy/message-state/record.ts";
import { advanceDeliveredUntil, isNewDelivery, recordDelivery } from "../../policy/new-delivery.ts";
import { collectPages, getHeaderKey, type MessageHeader } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import type { CopyEvent } from "./event-batch.ts";
import { createBatchId } from "./event-processor.ts";
import { getEntryKey } from "./folder-indexes.ts";
import { isParsed, type MessageCopy } from "./message-loader.ts";

/** A first sync can deliver a whole mailbox. Of `minCount` or more messages, only those with a recent date are read. */
const LARGE_FIRST_SYNC = { minCount: 200, maxAgeMs: 2 * DAY_MS };

/** The same spam is often delivered to several accounts. */
function isFirstCopyInAccount({ record, state }: MessageCopy): boolean {
  const copies = record?.copies ?? [];
  return (
    copies.some(({ accountId }) => accountId !== state.accountId) && !copies.some((copy) => isSameDelivery(copy, state))
  );
}

/** The copy had its verdict, left for another folder such as the Trash, and is back. */
function isReturningCopy({ record, state }: MessageCopy): boolean {
  const copies = record?.copies.filter((copy) => isSameDelivery(copy, state)) ?? [];
  return copies.some(({ folder }) => folder.kind !== "junk" && folder.folderId !== state.folder.folderId);
}

/** Processes mail that a watched folder's index lacks: new mail, or mail that another device has moved. */
export class DiscoveryProcessor {
  constructor(
    private readonly services: Dependencies<
      | "clock"
      | "mailClient"
      | "folderService"
      | "scoringService"
      | "folderIndexes"
      | "messageLoader"
      | "eventProcessor"
      | "sentMailIndex"
      | "dispositionService"
      | "unscoredMailFilter"
      | "serverRescueDetector"
      | "rebuildBacklog"
    >,
  ) {}

  /**
   * `headers` are in the folder of `index`. Returns how many were unavailable. These are not indexed, so a later scan
   * finds them again.
   */
  async processUnseenMessages(headers: readonly MessageHeader[], index: FolderIndex): Promise<number> {
    if (headers.length === 0) return 0;
    const { clock, scoringService, folderIndexes, messageLoader, eventProcessor, sentMailIndex } = this.services;
    const indexes = [...(await folderIndexes.getAll()).values()];
    const isJunk = index.kind === "junk";
    advanceDeliveredUntil(index, clock.now());
    const needsReading = (header: MessageHeader) => {
      if (index.lastCountChangeAt === undefined) return true;
      if (isJunk) return findLastSeenKind(indexes, index, getEntryKey(header)) !== undefined;
      const { minCount, maxAgeMs } = LARGE_FIRST_SYNC;
      return headers.length < minCount || header.date.getTime() > index.watchedSince - maxAgeMs;
    };
    await folderIndexes.addHeaders(headers.filter((header) => !needsReading(header)));
    const batchLoaders = messageLoader.createBatchLoaders(headers.filter(needsReading));
    if (!isJunk && batchLoaders.length > 0) scoringService.preloadModel();

    const batchId = createBatchId();
    let unavailableCount = 0;
    for (const loadBatch of batchLoaders) {
      // The sent mail index must be current, as the new mail may be a reply.
      const [copies] = await Promise.all([loadBatch(), !isJunk && sentMailIndex.processReplies()]);
      const events = await this.createEvents(copies, index, indexes);
      const available = copies.filter(({ parseFailure }) => parseFailure !== "unavailable");
      const unavailable = copies.filter((copy) => !available.includes(copy));
      unavailableCount += unavailable.length;
      // Another device may have rescued them before they could be read.
      if (isJunk) for (const { header } of unavailable) addTombstone(index, getEntryKey(header), clock.now());
      const onCommitted = () => folderIndexes.addHeaders(available.map(({ header }) => header));
      await eventProcessor.processEvents(events, { batchId, onCommitted });
    }
    await folderIndexes.save();
    return unavailableCount;
  }

  private async createEvents(copies: MessageCopy[], index: FolderIndex, indexes: FolderIndex[]): Promise<CopyEvent[]> {
    const { clock, dispositionService, unscoredMailFilter, serverRescueDetector, rebuildBacklog } = this.services;
    const now = clock.now();
    const blocked = await unscoredMailFilter.findBlockedCopies(copies);
    const discoveries = copies
      .filter((copy) => isParsed(copy) || blocked.has(copy))
      .map((copy) => {
        const { read } = copy.state;
        const { receivedAt } = blocked.get(copy) ?? copy.state;
        const lastIndexedKind = findLastSeenKind(indexes, index, getEntryKey(copy.header), receivedAt);
        const mayBeDelivery = lastIndexedKind === undefined || lastIndexedKind === "junk" || isFirstCopyInAccount(copy);
        const arrival = { receivedAt, read, sentAt: copy.header.date.getTime() };
        const isNewMail =
          index.kind !== "junk" && mayBeDelivery && !isReturningCopy(copy) && isNewDelivery(index, arrival, now);
        if (isNewMail) recordDelivery(index, receivedAt, now);
        return { copy, lastIndexedKind, isNewMail };
      });
    const newMail = discoveries.filter(({ isNewMail }) => isNewMail).map(({ copy }) => copy);
    await rebuildBacklog.addIfRebuilding(newMail.filter(isParsed));
    const dispositions = await dispositionService.computeDispositions(newMail.filter(isParsed), {
      isUserRequest: false,
    });
    await unscoredMailFilter.addDispositions(dispositions, newMail, blocked, { isUserRequest: false });
    await serverRescueDetector.holdRescuedMail(dispositions);
    // Mail that is read or has a status tag may have been moved by another device, not filed by the server.
    const firstSeen = discoveries.find(
      ({ copy: { record, state }, lastIndexedKind }) => !record && !lastIndexedKind && !state.read && !state.statusTag,
    );
    if (index.kind === "junk" && firstSeen) await serverRescueDetector.observeJunkArrival(firstSeen.copy, index);
    const ambiguous = discoveries.filter(({ copy, lastIndexedKind }) =>
      needsJunkFolderCheck(copy.record, copy.state, lastIndexedKind),
    );
    const stillInJunk = await this.findStillInJunk(ambiguous.map(({ copy }) => copy));
    return discoveries.map(({ copy, lastIndexedKind }) => ({
      copy,
      event: {
        kind: "discovered",
        lastIndexedKind,
        disposition: dispositions.get(copy),
        isStillInJunk: stillInJunk.has(copy),
      },
    }));
  }

  private async findStillInJunk(copies: readonly MessageCopy[]): Promise<Set<MessageCopy>> {
    const { mailClient, folderService } = this.services;
    const found = new Set<MessageCopy>();
    const junkFolder = copies[0] && (await folderService.findJunkFolder(copies[0].state.accountId));
    if (!junkFolder) return found;
    await mailClient.syncFolder(junkFolder);
    for (const copy of copies) {
      const { messageId: headerMessageId, headerKey } = copy.state.identity;
      const headers = await collectPages(mailClient.queryMessages({ folderId: junkFolder.id, headerMessageId }));
      if (headers.some((header) => getHeaderKey(header) === headerKey)) found.add(copy);
    }
    return found;
  }
}
