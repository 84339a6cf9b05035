import type { JunkLabel } from "../../classifier/types.ts";
import { chunk, groupBy } from "../../lib/collections.ts";
import { getSenderEntry } from "../../policy/lists/entry.ts";
import { addListEntries } from "../../policy/lists/matcher.ts";
import { isPublicProvider } from "../../policy/lists/public-providers.ts";
import { isMoveConfirmed } from "../../policy/message-state/record.ts";
import type { FolderRef, Move } from "../../policy/message-state/types.ts";
import type { FilteringRequests, VerdictCounts } from "../../protocol/filtering.ts";
import type { MessageHeader } from "../../thunderbird/message-header.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import type { CopyEvent } from "./event-batch.ts";
import { createBatchId } from "./event-processor.ts";
import { isIncoming, isParsed } from "./message-loader.ts";
import { requestAllCopies, requestAnyDeliveries } from "./message-locator.ts";

type Params<Name extends keyof FilteringRequests> = Parameters<FilteringRequests[Name]>[0];
type Response<Name extends keyof FilteringRequests> = Promise<ReturnType<FilteringRequests[Name]>>;
type CopyTarget = Omit<CopyEvent, "event">;
/** Runs in the event queue, before `events` are processed. */
type EventObserver = (events: readonly CopyEvent[]) => Promise<void>;

/** The commands of the menus and pages. A long one queues each batch separately, so that new mail need not wait. */
export class UserCommands {
  private abortController = new AbortController();

  constructor(
    private readonly services: Dependencies<
      | "mailClient"
      | "recordStore"
      | "eventQueue"
      | "settingsService"
      | "folderService"
      | "folderIndexes"
      | "messageLoader"
      | "messageLocator"
      | "eventProcessor"
      | "dispositionService"
      | "unscoredMailFilter"
    >,
  ) {}

  /** The running commands skip their remaining batches. */
  cancelRunning(): void {
    this.abortController.abort();
    this.abortController = new AbortController();
  }

  async classifyMessages(
    headers: readonly MessageHeader[],
    batchId = createBatchId(),
  ): Promise<VerdictCounts & { moved: number; sorted: number }> {
    const { eventQueue, messageLoader, dispositionService, unscoredMailFilter, eventProcessor } = this.services;
    const { signal } = this.abortController;
    const counts = { spam: 0, unsure: 0, ham: 0, notScored: headers.length, moved: 0, sorted: 0 };
    for (const loadBatch of messageLoader.createBatchLoaders(headers)) {
      if (signal.aborted) break;
      await eventQueue.add(async () => {
        const copies = (await loadBatch()).filter(isIncoming);
        const dispositions = await dispositionService.computeDispositions(copies.filter(isParsed), {
          isUserRequest: true,
        });
        const blocked = await unscoredMailFilter.findBlockedCopies(copies);
        await unscoredMailFilter.addDispositions(dispositions, copies, blocked, { isUserRequest: true });
        const events = [...dispositions].map(
          ([copy, disposition]): CopyEvent => ({ copy, event: { kind: "classified", disposition } }),
        );
        for (const { applyTask, hasFailed } of await eventProcessor.processEvents(events, { batchId })) {
          const destination = applyTask?.action.update.moveTo;
          if (destination && !hasFailed) counts[destination.kind === "junk" ? "moved" : "sorted"]++;
        }
        for (const { decision } of dispositions.values()) counts[decision.verdict]++;
        counts.notScored -= dispositions.size;
      });
    }
    return counts;
  }

  async correctMessages(
    { label, ...target }: Params<"correctMessages">,
    observe?: EventObserver,
  ): Response<"correctMessages"> {
    const { eventQueue, recordStore, messageLoader, messageLocator } = this.services;
    const batchId = createBatchId();
    if ("fingerprints" in target) {
      return eventQueue.add(async () => {
        const records = await recordStore.getByFingerprints(target.fingerprints);
        const found = await messageLocator.locateCopies(records.flatMap(requestAnyDeliveries));
        const targets = await this.services.eventProcessor.mergeLocatedCopies(found);
        await this.correctCopies(targets, label, batchId, observe);
        return { missingCount: records.length - new Set(targets.map(({ request }) => request.record)).size };
      });
    }
    const { signal } = this.abortController;
    let missingCount = target.messageIds.length;
    for (const messageIds of chunk(target.messageIds, BATCH_SIZE)) {
      if (signal.aborted) break;
      missingCount -= await eventQueue.add(async () => {
        const targets = (await messageLoader.loadCopiesById(messageIds)).map((copy) => ({ copy }));
        return this.correctCopies(targets, label, batchId);
      });
    }
    return { missingCount };
  }

  /** Returns how many copies were labeled. */
  private async correctCopies(
    targets: readonly CopyTarget[],
    label: JunkLabel,
    batchId: string,
    observe?: EventObserver,
  ): Promise<number> {
    const { folderService, eventProcessor } = this.services;
    const events: CopyEvent[] = [];
    const incoming = targets.filter(({ copy }) => isIncoming(copy));
    for (const [accountId, group] of groupBy(incoming, ({ copy }) => copy.state.accountId)) {
      const defaultFolder = await (label === "spam"
        ? folderService.ensureJunkFolder(accountId)
        : folderService.findInbox(accountId));
      for (const { copy, copyId } of group) {
        const { record, state } = copy;
        const move = record?.copies.find(
          ({ id, move }) => (copyId ?? id) === id && move?.to.folderId === state.folder.folderId,
        )?.move;
        const needsInbox = label === "ham" && (state.folder.kind === "junk" || state.folder.kind === "unsure");
        const destination =
          ((label === "ham" && (await this.findOrigin(move))) || defaultFolder) ??
          (needsInbox ? await folderService.ensureInbox(accountId) : undefined);
        events.push({ copy, copyId, event: { kind: "corrected", label, destination } });
      }
    }
    await observe?.(events);
    await eventProcessor.processEvents(events, { batchId });
    return events.length;
  }

  undoMoves(target: Params<"undoMoves">, observe?: EventObserver): Response<"undoMoves"> {
    const { eventQueue, recordStore, folderService, messageLocator, eventProcessor } = this.services;
    return eventQueue.add(async () => {
      const records = await ("batchId" in target
        ? recordStore.findByIndexKey(["batch", target.batchId])
        : recordStore.getByFingerprints(target.fingerprints));
      const requests = records.flatMap(requestAllCopies).flatMap(({ record, copyRecord }) => {
        const { move } = copyRecord;
        if (!move || move.undone) return [];
        if ("batchId" in target && (move.batchId !== target.batchId || isMoveConfirmed(move, record))) return [];
        // If the user moved one of two copies while it was unavailable, the record may have them the wrong way round.
        return { record, copyRecord, move, folderId: move.to.folderId, acceptsOtherDelivery: true };
      });
      const located = await eventProcessor.mergeLocatedCopies(await messageLocator.locateCopies(requests));
      const pendingEvents = located.map(async ({ request: { move }, copy, copyId }): Promise<CopyEvent> => {
        const destination =
          (await this.findOrigin(move)) ?? (await folderService.ensureInbox(copy.state.accountId)) ?? move.from;
        return { copy, copyId, event: { kind: "undoRequested", destination } };
      });
      const events = await Promise.all(pendingEvents);
      await observe?.(events);
      const results = await eventProcessor.processEvents(events);
      const restoredCount = results.filter(({ hasFailed }) => !hasFailed).length;
      return { restoredCount, missingCount: requests.length - restoredCount };
    });
  }

  /** Returns undefined if the folder that the message came from no longer exists. */
  private async findOrigin(move: Move | undefined): Promise<FolderRef | undefined> {
    return move && (await this.services.mailClient.getFolder(move.from.folderId)) && move.from;
  }

  async addSenderToList({ messageId, list, by }: Params<"addSenderToList">): Response<"addSenderToList"> {
    const { messageLoader, settingsService } = this.services;
    const [copy] = await messageLoader.loadCopiesById([messageId]);
    const entry = copy?.message && getSenderEntry(copy.message, by);
    if (!entry) return { entry: "", needsConfirmation: false };
    const needsConfirmation = isPublicProvider(entry);
    if (needsConfirmation) return { entry, needsConfirmation };
    await settingsService.updateSettings((settings) => addListEntries(settings, list, [entry]));
    await this.correctMessages({ label: list === "allow" ? "ham" : "spam", messageIds: [messageId] });
    return { entry, needsConfirmation };
  }

  resolveBreaker({ shouldMove }: Params<"resolveBreaker">): Promise<void> {
    const { eventQueue, recordStore, folderService, folderIndexes, messageLocator, eventProcessor } = this.services;
    return eventQueue.add(async () => {
      const records = await recordStore.findByIndexKey(["breakerHeld"]);
      if (shouldMove) {
        const events: CopyEvent[] = [];
        for (const [{ copyRecord }, copy] of await messageLocator.locateCopies(records.flatMap(requestAllCopies))) {
          // Mail that the user has since starred or moved to an unwatched folder stays.
          if (copy.header.flagged || !(await folderIndexes.isWatched(copy.state.folder.folderId))) continue;
          const destination = await folderService.ensureJunkFolder(copy.state.accountId);
          if (destination) events.push({ copy, copyId: copyRecord.id, event: { kind: "holdReleased", destination } });
        }
        await eventProcessor.processEvents(events);
        await this.services.dispositionService.resetCircuitBreaker();
      }
      await eventProcessor.markReviewed(records.map(({ fingerprint }) => fingerprint));
    });
  }
}
