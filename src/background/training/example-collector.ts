import { sum } from "../../lib/collections.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { MessageRecord } from "../../policy/message-state/types.ts";
import { createExample, type ExampleWithExtract } from "../../storage/example.ts";
import { queryNewestFirst } from "../../thunderbird/date-range-query.ts";
import { type Folder, getHeaderKey, type MessageHeader, type MessageQuery } from "../../thunderbird/message-header.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import type { Job } from "./job-runner.ts";

/** Where the examples of one label come from. */
export interface ExampleSource {
  label: string;
  folders: readonly Folder[];
  filter?: MessageQuery;
  /** Overrides `maxCountPerSource`. */
  maxCount?: number;
  /** Called before the message is read. */
  acceptsHeader(header: MessageHeader): boolean;
  /** Called with the accepted headers of one date range, before copies are deduplicated. */
  filterHeaders?(headers: readonly MessageHeader[], signal: AbortSignal): Promise<readonly MessageHeader[]>;
  acceptsMessage(header: MessageHeader, message: MessageExtract, record: MessageRecord | undefined): boolean;
}

export interface CollectLimits {
  maxCountPerSource: number;
  /** Of raw mail, for all sources together. */
  maxTotalBytes: number;
}

interface CollectOptions {
  labelSetId: string;
  /** A message that is in several sources gets the label of the first. */
  sources: readonly ExampleSource[];
  limits: CollectLimits;
  /** A message that an earlier attempt stored counts towards the limits, but is not read again. */
  isStored?(header: MessageHeader): boolean;
  storeBatch(batch: ExampleWithExtract[]): Promise<unknown>;
}

const MAX_MESSAGE_BYTES = 1_000_000;

/** If a larger fraction of the messages is unavailable, Thunderbird is probably offline. */
const MAX_UNAVAILABLE_RATIO = 0.1;

/** Iterates over the unread candidates of one source, newest first. */
class SourceCursor {
  private readonly seenKeys = new Set<string>();
  private readonly buffer: MessageHeader[] = [];

  constructor(
    readonly source: ExampleSource,
    private readonly batches: AsyncIterator<MessageHeader[]>,
    public remainingCapacity: number,
  ) {}

  get availableCount(): number {
    return Math.min(this.remainingCapacity, this.buffer.length);
  }

  async refill(signal: AbortSignal): Promise<void> {
    while (this.buffer.length < this.remainingCapacity) {
      signal.throwIfAborted();
      const { done, value: headers } = await this.batches.next();
      if (done) return;
      const accepted = headers.filter(
        (header) => header.size <= MAX_MESSAGE_BYTES && !header.headersOnly && this.source.acceptsHeader(header),
      );
      for (const header of (await this.source.filterHeaders?.(accepted, signal)) ?? accepted) {
        const key = `${header.size} ${header.date.getTime()} ${getHeaderKey(header)}`;
        if (this.seenKeys.has(key)) continue;
        this.seenKeys.add(key);
        this.buffer.push(header);
      }
    }
  }

  takeBatch(): MessageHeader[] {
    return this.buffer.splice(0, Math.min(BATCH_SIZE, this.remainingCapacity));
  }
}

/** Reads training examples from folders. */
export class ExampleCollector {
  constructor(
    private readonly services: Dependencies<"clock" | "mailClient" | "messageReader" | "recordStore" | "copyFinder">,
  ) {}

  /**
   * Reads the newest mail of the sources in round-robin order, so that each gets a share of the byte limit. Returns
   * false if too many messages were unavailable.
   */
  async collectExamples(options: CollectOptions, job: Job): Promise<boolean> {
    const { labelSetId, sources, limits, isStored, storeBatch } = options;
    const { clock, mailClient, copyFinder } = this.services;
    const { excluded } = await copyFinder.listOverridingFolders();
    const { maxCountPerSource, maxTotalBytes } = limits;
    const cursors = sources.map((source) => {
      const targetCount = source.maxCount ?? maxCountPerSource;
      const batches = queryNewestFirst(mailClient, { ...source, targetCount, now: clock.now() });
      const filterHeaders: ExampleSource["filterHeaders"] = async (headers, signal) => {
        const included = await copyFinder.omitCopies(headers, excluded, source.folders);
        return source.filterHeaders?.(included, signal) ?? included;
      };
      return new SourceCursor({ ...source, filterHeaders }, batches, targetCount);
    });
    const sourceIndexes = new Map<string, number>();
    const totals = { doneCount: 0, unavailableCount: 0, byteCount: 0 };
    let pendingWrite: Promise<unknown> = Promise.resolve();
    job.reportProgress("listing", 0, 0);
    try {
      while (totals.byteCount <= maxTotalBytes) {
        await Promise.all(cursors.map((cursor) => cursor.availableCount === 0 && cursor.refill(job.signal)));
        const availableCount = sum(cursors.map((cursor) => cursor.availableCount));
        if (availableCount === 0) break;
        const { doneCount } = totals;
        const countWithinBytes = doneCount && Math.ceil((doneCount * maxTotalBytes) / totals.byteCount);
        job.reportProgress(
          "reading",
          doneCount,
          Math.min(doneCount + availableCount, countWithinBytes || availableCount),
        );
        for (const [sourceIndex, cursor] of cursors.entries()) {
          job.signal.throwIfAborted();
          const headers = cursor.takeBatch().filter(({ size }) => {
            totals.byteCount += size;
            return totals.byteCount <= maxTotalBytes;
          });
          const unstored = headers.filter((header) => !isStored?.(header));
          const { accepted, unavailableCount } = await this.readCandidates(unstored, cursor.source);
          const added = accepted.filter(({ message: { fingerprint } }) => {
            if ((sourceIndexes.get(fingerprint) ?? cursors.length) <= sourceIndex) return false;
            return sourceIndexes.set(fingerprint, sourceIndex);
          });
          cursor.remainingCapacity -= added.length + headers.length - unstored.length;
          totals.doneCount += headers.length;
          totals.unavailableCount += unavailableCount;
          await pendingWrite;
          if (added.length === 0) continue;
          const batch = added.map(({ header, message }) => {
            const label = { labelSetId, label: cursor.source.label, isUserLabel: false, folderId: header.folder.id };
            return { example: createExample(message, label, clock.now(), header.date.getTime()), message };
          });
          // The next batch is read while this one is written.
          pendingWrite = storeBatch(batch);
          pendingWrite.catch(() => undefined);
        }
      }
    } finally {
      // Also after a cancellation, so that no write outlives the job.
      await pendingWrite;
    }
    return totals.unavailableCount <= MAX_UNAVAILABLE_RATIO * totals.doneCount;
  }

  private async readCandidates(headers: readonly MessageHeader[], source: ExampleSource) {
    const { messageReader, recordStore } = this.services;
    const results = await messageReader.readMessages(headers);
    const parsed = results.flatMap((result, index) =>
      "message" in result ? { header: headers[index] as MessageHeader, message: result.message } : [],
    );
    const records = await recordStore.getByFingerprints(parsed.map(({ message }) => message.fingerprint));
    const unavailable = results.filter((result) => "parseFailure" in result && result.parseFailure === "unavailable");
    return {
      accepted: parsed.filter(({ header, message }, index) => source.acceptsMessage(header, message, records[index])),
      unavailableCount: unavailable.length,
    };
  }
}
