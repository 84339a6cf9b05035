import { chunk } from "../../lib/collections.ts";
import { lazyAsync } from "../../lib/lazy.ts";
import { getUserLabel } from "../../policy/message-state/record.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import type { CopyEvent } from "./event-batch.ts";
import { createBatchId } from "./event-processor.ts";
import { isParsed, type ParsedCopy } from "./message-loader.ts";
import { requestAllCopies } from "./message-locator.ts";

/**
 * The mail that arrived while the junk model was being rebuilt. It was scored without the user's examples and could not
 * be moved, so it is classified again afterwards. All methods must run in the event queue.
 */
export class RebuildBacklog {
  private readonly getEntries = lazyAsync(async () => (await this.services.stateStore.get("rebuildBacklog")) ?? []);

  constructor(
    private readonly services: Dependencies<
      | "stateStore"
      | "recordStore"
      | "scoringService"
      | "messageLocator"
      | "eventProcessor"
      | "dispositionService"
      | "serverRescueDetector"
    >,
  ) {}

  /** Must be called before `copies` are scored, as the rebuild may end at any time. */
  async addIfRebuilding(copies: readonly ParsedCopy[]): Promise<void> {
    if (copies.length === 0 || !(await this.isRebuilding())) return;
    const entries = await this.getEntries();
    for (const { message, state } of copies) {
      entries.push({ fingerprint: message.fingerprint, folderId: state.folder.folderId, receivedAt: state.receivedAt });
    }
    await this.services.stateStore.put("rebuildBacklog", entries);
  }

  /** Skips the mail that the user has since labeled or moved. */
  async classifyIfRebuilt(): Promise<void> {
    const { stateStore, recordStore, messageLocator } = this.services;
    const entries = await this.getEntries();
    if (entries.length === 0 || (await this.isRebuilding())) return;
    const entryKeys = new Set(
      entries.map(({ fingerprint, folderId, receivedAt }) => `${fingerprint} ${folderId} ${receivedAt}`),
    );
    const records = await recordStore.getByFingerprints([...new Set(entries.map(({ fingerprint }) => fingerprint))]);
    const requests = records
      .flatMap(requestAllCopies)
      .filter(
        ({ record, copyRecord: { folder, receivedAt } }) =>
          !getUserLabel(record) && entryKeys.has(`${record.fingerprint} ${folder.folderId} ${receivedAt}`),
      );
    const copies = [...(await messageLocator.locateCopies(requests))].flatMap(([{ copyRecord }, copy]) =>
      isParsed(copy) && copy.state.folder.folderId === copyRecord.folder.folderId ? copy : [],
    );
    await this.classify(copies);
    await stateStore.delete("rebuildBacklog");
    this.getEntries.reset();
  }

  private async classify(copies: readonly ParsedCopy[]): Promise<void> {
    const { recordStore, dispositionService, serverRescueDetector, eventProcessor } = this.services;
    const batchId = createBatchId();
    for (const batch of chunk(copies, BATCH_SIZE)) {
      // An earlier batch may have held another copy of the same message.
      const records = await recordStore.getByFingerprints(batch.map(({ message }) => message.fingerprint));
      const current = batch.map((copy, index) => ({ ...copy, record: records[index] }));
      const dispositions = await dispositionService.computeDispositions(current, { isUserRequest: false });
      await serverRescueDetector.holdRescuedMail(dispositions);
      const events = [...dispositions].map(
        ([copy, disposition]): CopyEvent => ({ copy, event: { kind: "classified", disposition } }),
      );
      await eventProcessor.processEvents(events, { batchId });
    }
  }

  private async isRebuilding(): Promise<boolean> {
    return (await this.services.scoringService.getJunkModel()).isCorrupt;
  }
}
