import { hasCategories } from "../../policy/categories.ts";
import { type FolderRename, renameFolderId, renameFolderRef, renameInRecord } from "../../policy/folder-rename.ts";
import { getTaskKey, isApplyTask } from "../../policy/message-state/outbox.ts";
import { getProvisionalKey } from "../../policy/message-state/record.ts";
import { markReviewed, mergeProvisionalRecord, setMoveResult } from "../../policy/message-state/reducer.ts";
import type { MessageRecord } from "../../policy/message-state/types.ts";
import type { Dependencies } from "../services.ts";
import { type CopyEvent, EventBatch, type EventResult } from "./event-batch.ts";
import { isParsed, type MessageCopy } from "./message-loader.ts";
import type { LocateRequest } from "./message-locator.ts";

/** `hasFailed`: its update could not be applied, and will be retried. */
export type ProcessResult = EventResult & { hasFailed: boolean };

interface ProcessOptions {
  batchId?: string;
  /** Runs after the records are stored, and before any message is modified. */
  onCommitted?(): Promise<void>;
}

export function createBatchId(): string {
  return crypto.randomUUID().slice(-12);
}

/** The only writer of message records. All methods must run in the event queue. */
export class EventProcessor {
  private readonly listeners: ((results: readonly ProcessResult[]) => void)[] = [];

  constructor(
    private readonly services: Dependencies<
      "clock" | "recordStore" | "settingsService" | "exampleService" | "outbox" | "folderIndexes" | "messageUpdater"
    >,
  ) {}

  onProcessed(listener: (results: readonly ProcessResult[]) => void): void {
    this.listeners.push(listener);
  }

  /** Examples, records and outbox tasks are stored before any message is modified, so a crash loses nothing. */
  async processEvents(events: readonly CopyEvent[], options: ProcessOptions = {}): Promise<ProcessResult[]> {
    const { clock, exampleService, outbox, folderIndexes, messageUpdater } = this.services;
    await this.mergeProvisionalRecords(events.map(({ copy }) => copy));
    const batch = new EventBatch({
      storedTasks: await outbox.getTasks(),
      isQueued: (task) => outbox.isQueued(task),
      hasCategories: hasCategories(await this.services.settingsService.getSettings()),
      now: clock.now(),
      batchId: options.batchId ?? createBatchId(),
    });
    const eventResults = events.map((event) => batch.addEvent(event));
    const changes = batch.getChanges();
    await exampleService.addExamples(batch.labeledMessages);
    await outbox.commit(changes);
    await options.onCommitted?.();

    const queuedTasks = new Set(changes.tasks);
    const requests = eventResults.flatMap(({ copy: { header }, applyTask: task }) =>
      task && queuedTasks.has(task) ? { header, update: task.action.update, task } : [],
    );
    outbox.markApplied((await messageUpdater.applyUpdates(requests)).map(({ task }) => task));
    await folderIndexes.save();
    const results = eventResults.map((result) => ({
      ...result,
      hasFailed: result.applyTask !== undefined && outbox.isQueued(result.applyTask),
    }));
    await this.recordMoveResults(results, changes.records);
    const hasDeferredWork = changes.tasks.some(({ action }) => action.type === "train" || action.type === "categorize");
    if (hasDeferredWork || results.some(({ hasFailed }) => hasFailed)) await outbox.scheduleRetry();
    for (const listener of this.listeners) listener(results);
    return results;
  }

  /** A move is logged before it is made, so a failure, and a success after one, must be written afterwards. */
  private async recordMoveResults(results: readonly ProcessResult[], written: readonly MessageRecord[]): Promise<void> {
    const latest = new Map(written.map((record) => [record.fingerprint, record]));
    const changed = new Map<string, MessageRecord>();
    for (const { copy, applyTask, hasFailed } of results) {
      const record =
        applyTask && (changed.get(applyTask.fingerprint) ?? latest.get(applyTask.fingerprint) ?? copy.record);
      const updated = record && setMoveResult(record, applyTask, hasFailed);
      if (updated && updated !== record) changed.set(updated.fingerprint, updated);
    }
    if (changed.size > 0) await this.services.outbox.commit({ records: [...changed.values()] });
  }

  /** Merges the provisional records of the copies that the locator has `found`, and returns the copy ids that result. */
  async mergeLocatedCopies<Request extends LocateRequest>(
    found: ReadonlyMap<Request, MessageCopy>,
  ): Promise<{ request: Request; copy: MessageCopy; copyId: number }[]> {
    const copyIdOffsets = await this.mergeProvisionalRecords([...found.values()]);
    return [...found].map(([request, copy]) => {
      const copyId = request.copyRecord.id + (copyIdOffsets.get(request.record.fingerprint) ?? 0);
      return { request, copy, copyId };
    });
  }

  /**
   * If one of `copies` has outbox tasks from when it could not be parsed, moves them and their provisional record to
   * its fingerprint, and updates `copy.record`. Returns what was added to the copy ids, by provisional key.
   */
  private async mergeProvisionalRecords(copies: readonly MessageCopy[]): Promise<Map<string, number>> {
    const { recordStore, outbox } = this.services;
    const storedTasks = await outbox.getTasks();
    const copyIdOffsets = new Map<string, number>();
    for (const copy of copies.filter(isParsed)) {
      const { accountId, identity } = copy.state;
      const { fingerprint } = identity;
      const provisionalKey = getProvisionalKey(identity.headerKey);
      const provisionalTasks = storedTasks.get(provisionalKey);
      if (!provisionalTasks) continue;
      const [provisional] = await recordStore.getByFingerprints([provisionalKey]);
      if (!provisional?.copies.some((copyRecord) => copyRecord.accountId === accountId)) continue;

      const { record, copyIdOffset } = mergeProvisionalRecord(provisional, copy.record, fingerprint);
      const createdTimes = new Map(storedTasks.get(fingerprint)?.map((task) => [getTaskKey(task), task.createdAt]));
      const tasks = provisionalTasks
        .filter((task) => outbox.isQueued(task))
        .map((task) => ({ ...task, fingerprint, copyId: task.copyId + copyIdOffset }))
        .filter((task) => task.createdAt >= (createdTimes.get(getTaskKey(task)) ?? 0));
      await outbox.commit({
        records: [record],
        tasks,
        deletedFingerprints: [provisionalKey],
        deletedTasks: provisionalTasks,
      });
      for (const other of copies) if (other.state.identity.fingerprint === fingerprint) other.record = record;
      copyIdOffsets.set(provisionalKey, copyIdOffset);
    }
    return copyIdOffsets;
  }

  markReviewed(fingerprints: readonly string[]): Promise<void> {
    return this.updateRecords(fingerprints, markReviewed);
  }

  withdrawOpinions(fingerprints: readonly string[]): Promise<void> {
    return this.updateRecords(fingerprints, (record) => ({ ...record, secondOpinion: undefined }));
  }

  private async updateRecords(fingerprints: readonly string[], update: (record: MessageRecord) => MessageRecord) {
    const records = await this.services.recordStore.getByFingerprints(fingerprints);
    await this.services.outbox.commit({ records: records.flatMap((record) => (record ? update(record) : [])) });
  }

  async renameFolder(rename: FolderRename): Promise<void> {
    const { recordStore, outbox } = this.services;
    const renameInTasks = async ({ fingerprint }: MessageRecord) =>
      ((await outbox.getTasks()).get(fingerprint) ?? [])
        .filter(isApplyTask)
        .filter((task) => outbox.isQueued(task))
        .map(({ action: { update, sourceFolderId, type }, ...task }) => ({
          ...task,
          action: {
            type,
            sourceFolderId: renameFolderId(sourceFolderId, rename),
            update: { ...update, moveTo: update.moveTo && renameFolderRef(update.moveTo, rename) },
          },
        }));
    for await (const records of recordStore.iterateMentioning(rename.oldId)) {
      const tasks = (await Promise.all(records.map(renameInTasks))).flat();
      await outbox.commit({ records: records.map((record) => renameInRecord(record, rename)), tasks });
    }
  }

  /** Removes old records from the review indexes, and deletes the oldest beyond the limits. */
  async pruneRecords(): Promise<void> {
    const { clock, recordStore, outbox } = this.services;
    await outbox.commit({ records: await recordStore.findPastReviewPeriod(clock.now()) });
    // An old record has a task if, for example, its message has just been read.
    const storedTasks = await outbox.getTasks();
    const excess = await recordStore.findExcessFingerprints();
    await this.deleteRecords(excess.filter((fingerprint) => !storedTasks.has(fingerprint)));
  }

  async deleteRecords(fingerprints: readonly string[]): Promise<void> {
    const { outbox } = this.services;
    const storedTasks = await outbox.getTasks();
    const deletedTasks = fingerprints.flatMap((fingerprint) => storedTasks.get(fingerprint) ?? []);
    await outbox.commit({ deletedFingerprints: fingerprints, deletedTasks });
  }

  async deleteAllRecords(): Promise<void> {
    await this.services.recordStore.clear();
    this.services.outbox.getTasks.reset();
  }
}
