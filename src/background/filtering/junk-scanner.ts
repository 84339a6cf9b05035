import { chunk, groupBy, sum } from "../../lib/collections.ts";
import { HOUR_MS } from "../../lib/duration.ts";
import { lazyAsync } from "../../lib/lazy.ts";
import { type FolderIndex, getEntryTime } from "../../policy/folder-index.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { MessageRecord } from "../../policy/message-state/types.ts";
import { isJunkedByOthers, MAX_PROBABLE_HAM_SCORE } from "../../policy/second-opinion.ts";
import { getStatusTag } from "../../policy/tags.ts";
import type { Example } from "../../storage/example.ts";
import type { State } from "../../storage/state-store.ts";
import { queryNewestFirst } from "../../thunderbird/date-range-query.ts";
import { collectPages, type Folder, getHeaderKey, type MessageHeader } from "../../thunderbird/message-header.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import { getEntryKey } from "./folder-indexes.ts";
import { isInferredSpam } from "./junk-assessor.ts";

/** The same as initial training reads. */
const MAX_SCANNED_COUNT = 2_000;
/** Thunderbird does not check a junk folder for new mail, and a sync shows a tab for a moment. */
const SYNC_INTERVAL_MS = 4 * HOUR_MS;
/** A folder is scanned again from the start once its number of spam examples has grown this much. */
const RESCAN_GROWTH = { factor: 1.5, minCount: 10 };

type JunkScans = State["junkScans"];
type FolderScan = JunkScans[string];
type HeldOutScorer = () => Promise<ReadonlyMap<string, number>>;

/** Finds the mail in the watched junk folders that has had no second opinion yet. */
export class JunkScanner {
  private isQueued = false;
  private readonly listeners: (() => Promise<void>)[] = [];
  /** The entry keys of the spam that the add-on has just moved, which need not be listed. */
  private readonly ownMoveKeys = new Set<string>();

  constructor(
    private readonly services: Dependencies<
      | "clock"
      | "mailClient"
      | "getAssets"
      | "runTrainingTask"
      | "stateStore"
      | "recordStore"
      | "exampleStore"
      | "eventQueue"
      | "scheduler"
      | "jobRunner"
      | "messageReader"
      | "folderIndexes"
      | "messageLoader"
      | "eventProcessor"
      | "junkAssessor"
    >,
  ) {
    services.scheduler.setHandler("scanJunk", () => this.scanFolders());
    services.eventProcessor.onProcessed((results) => {
      for (const { copy, applyTask } of results) {
        if (applyTask?.action.update.moveTo?.kind === "junk") this.ownMoveKeys.add(getEntryKey(copy.header));
      }
    });
  }

  onScanned(listener: () => Promise<void>): void {
    this.listeners.push(listener);
  }

  /** For a change of the settings that may alter the opinion on mail that was scanned already. */
  async rescan(): Promise<void> {
    await this.services.jobRunner.queue.add(() => this.services.stateStore.delete("junkScans"));
    this.services.scheduler.schedule("scanJunk", 0);
  }

  /** Marks all indexed junk mail as scanned, so that a pending scan stores no record of it. Call it in the job queue. */
  async markAllScanned(): Promise<void> {
    const { clock, stateStore, folderIndexes } = this.services;
    const scans: JunkScans = {};
    for (const [folderId, { kind, entries, messageCount }] of await folderIndexes.getAll()) {
      if (kind !== "junk") continue;
      const unindexedCount = messageCount - entries.size;
      scans[folderId] = {
        scannedKeys: new Set(entries.keys()),
        unindexedCount,
        exampleCount: 0,
        syncedAt: clock.now(),
      };
    }
    await stateStore.put("junkScans", scans);
  }

  /** It runs in the job queue, so it sees all examples of a training that is in progress. */
  private async scanFolders(): Promise<void> {
    if (this.isQueued) return;
    this.isQueued = true;
    // New mail gets its verdicts first.
    await this.services.eventQueue.add(async () => {});
    const { clock, mailClient, stateStore, exampleStore, folderIndexes, jobRunner } = this.services;
    await jobRunner.queue.add(async () => {
      this.isQueued = false;
      const [previousScans = {}, indexes, { counts }] = await Promise.all([
        stateStore.get("junkScans"),
        folderIndexes.getAll(),
        exampleStore.getStats(),
      ]);
      const getHeldOutScores = lazyAsync(async () =>
        this.services.runTrainingTask("scoreJunkExamples", await this.services.getAssets()),
      );
      const scans: JunkScans = {};
      for (const [folderId, index] of [...indexes].filter(([, { kind }]) => kind === "junk")) {
        const folder = await mailClient.getFolder(folderId);
        let previous = previousScans[folderId];
        // A first scan would miss the older mail of a large folder for good.
        if (!folder || (!previous && !mailClient.isOnline())) continue;
        const isSyncDue = previous && clock.now() - previous.syncedAt > SYNC_INTERVAL_MS && mailClient.isOnline();
        const syncedAt = previous && !isSyncDue ? previous.syncedAt : clock.now();
        // What the sync brings causes events, and those schedule the next scan.
        if (isSyncDue) mailClient.syncFolder(folder).catch(console.warn);
        const spamCounts = counts.filter((entry) => entry.folderId === folderId && entry.label === "spam");
        const exampleCount = sum(spamCounts.map(({ count }) => count));
        const maxExampleCount = RESCAN_GROWTH.factor * (previous?.exampleCount ?? 0) + RESCAN_GROWTH.minCount;
        if (exampleCount > maxExampleCount) previous = undefined;
        scans[folderId] = {
          ...(await this.scanFolder(folder, index, previous, getHeldOutScores)),
          exampleCount: Math.min(exampleCount, previous?.exampleCount ?? exampleCount),
          syncedAt,
        };
      }
      await this.services.eventQueue.add(() => this.withdrawMissing(scans, previousScans));
      await stateStore.put("junkScans", scans);
    });
    for (const listener of this.listeners) await listener();
  }

  private async scanFolder(
    folder: Folder,
    index: FolderIndex,
    previous: FolderScan | undefined,
    getHeldOutScores: HeldOutScorer,
  ): Promise<Pick<FolderScan, "scannedKeys" | "unindexedCount">> {
    const { exampleStore, eventQueue, messageReader, messageLoader, junkAssessor } = this.services;
    const scannedKeys = new Set(index.entries.keys());
    const unindexedCount = index.messageCount - scannedKeys.size;
    const isNew = (key: string) => !this.ownMoveKeys.delete(key) && !previous?.scannedKeys.has(key);
    const newKeys = previous && new Set([...scannedKeys].filter(isNew));
    if (newKeys?.size === 0) return { scannedKeys, unindexedCount };

    const listed = await (newKeys ? this.listByKeys(folder.id, newKeys) : this.listNewest(folder));
    const candidates = await this.selectJunkedByOthers(listed.slice(-MAX_SCANNED_COUNT));
    const headers = newKeys ? candidates : await this.omitLearnedSpam(candidates, getHeldOutScores);
    for (const batch of chunk(headers, BATCH_SIZE)) {
      const reading = await messageReader.readMessages(batch);
      const messages = reading.flatMap((result) => ("message" in result ? result.message : []));
      const isLearned = (await exampleStore.getExamples(JUNK_LABEL_SET_ID, messages)).some(isInferredSpam);
      const heldOutScores = isLearned ? await getHeldOutScores() : new Map();
      await eventQueue.add(async () => {
        // The user may have moved or deleted a message meanwhile.
        const currentIds = new Set((await messageLoader.getHeaders(batch.map(({ id }) => id))).map(({ id }) => id));
        const copies = await messageLoader.loadCopies(batch, Promise.resolve(reading));
        for (const { header, state } of copies) if (state.isUnavailable) scannedKeys.delete(getEntryKey(header));
        await junkAssessor.assessCopies(
          copies.filter(({ header }) => currentIds.has(header.id)),
          heldOutScores,
        );
      });
    }
    return { scannedKeys, unindexedCount };
  }

  private async listNewest(folder: Folder): Promise<MessageHeader[]> {
    const { clock, mailClient } = this.services;
    const batches = queryNewestFirst(mailClient, {
      folders: [folder],
      targetCount: MAX_SCANNED_COUNT,
      now: clock.now(),
    });
    return (await collectPages(batches, MAX_SCANNED_COUNT)).slice(0, MAX_SCANNED_COUNT);
  }

  private async listByKeys(folderId: string, keys: ReadonlySet<string>): Promise<MessageHeader[]> {
    const dates = [...keys].map(getEntryTime).sort((a, b) => a - b);
    const range = { fromDate: new Date((dates[0] as number) - 1), toDate: new Date((dates.at(-1) as number) + 1) };
    const headers = await collectPages(this.services.mailClient.queryMessages({ folderId, ...range }));
    return headers.filter((header) => keys.has(getEntryKey(header)));
  }

  private async selectJunkedByOthers(headers: readonly MessageHeader[]): Promise<MessageHeader[]> {
    const records = await this.services.recordStore.findByHeaderKeys(headers.map(getHeaderKey));
    return headers.filter(({ tags }, index) => {
      const [record, otherRecord] = records[index] ?? [];
      return isJunkedByOthers(otherRecord ? undefined : record, getStatusTag(tags));
    });
  }

  /** Omits the examples that score as spam, so that a first scan does not download the folder a second time. */
  private async omitLearnedSpam(headers: MessageHeader[], getHeldOutScores: HeldOutScorer): Promise<MessageHeader[]> {
    if (headers.length === 0) return headers;
    const { exampleStore, junkAssessor } = this.services;
    const examples = (await exampleStore.listExamples(JUNK_LABEL_SET_ID)).filter(isInferredSpam);
    if (examples.length === 0) return headers;
    const [scores, mayBeTrusted] = await Promise.all([getHeldOutScores(), junkAssessor.createTrustTest()]);
    const isSpam = ({ fingerprint, sender }: Example) =>
      (scores.get(fingerprint) ?? Number.NEGATIVE_INFINITY) >= MAX_PROBABLE_HAM_SCORE && !mayBeTrusted(sender);
    const examplesById = groupBy(examples, ({ messageId }) => messageId);
    return headers.filter(({ headerMessageId }) => !examplesById.get(headerMessageId)?.every(isSpam));
  }

  /** Takes the messages that were deleted off the list. Their records do not show that. Runs in the event queue. */
  private async withdrawMissing(scans: JunkScans, previousScans: JunkScans): Promise<void> {
    const { recordStore, folderIndexes, eventProcessor } = this.services;
    const getEntryKeyOfRecord = ({ secondOpinion }: MessageRecord) => secondOpinion?.entryKey ?? "";
    const getJunkFolderId = ({ copies }: MessageRecord) =>
      copies.find(({ folder }) => folder.kind === "junk")?.folder.folderId ?? "";
    for (const [folderId, records] of groupBy(await recordStore.findByIndexKey(["probablyHam"]), getJunkFolderId)) {
      const index = (await folderIndexes.getAll()).get(folderId);
      const missingKeys = new Set(records.map(getEntryKeyOfRecord).filter((key) => !index?.entries.has(key)));
      if (missingKeys.size === 0) continue;
      // The index of a large folder lacks its older mail.
      if (index?.isLarge) {
        const [scan, previous] = [scans[folderId], previousScans[folderId]];
        const hasLeftIndex = [...missingKeys].some((key) => previous?.scannedKeys.has(key));
        if (!hasLeftIndex && scan?.unindexedCount === previous?.unindexedCount) continue;
        for (const header of await this.listByKeys(folderId, missingKeys)) missingKeys.delete(getEntryKey(header));
      }
      const missing = records.filter((record) => missingKeys.has(getEntryKeyOfRecord(record)));
      await eventProcessor.withdrawOpinions(missing.map(({ fingerprint }) => fingerprint));
    }
  }
}
