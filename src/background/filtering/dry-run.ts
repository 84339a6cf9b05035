import { chunk } from "../../lib/collections.ts";
import { getErrorMessage } from "../../lib/errors.ts";
import type { DryRun } from "../../protocol/filtering.ts";
import type { MessageHeader } from "../../thunderbird/message-header.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import { EventBatch } from "./event-batch.ts";
import { createBatchId } from "./event-processor.ts";
import { isIncoming, isParsed } from "./message-loader.ts";

const MAX_PREVIEW_COUNT = 200;
/** Message ids are valid until Thunderbird quits, and so is session storage. */
const SESSION_KEY = "dryRun";

interface DryRunState {
  dryRun: DryRun;
  /** The messages that would be moved. */
  movingIds: number[];
}

/** Classifies a folder without modifying it, and on request makes its moves afterwards. */
export class DryRunService {
  private current?: DryRunState;

  constructor(
    private readonly services: Dependencies<
      | "clock"
      | "eventPage"
      | "mailClient"
      | "messageLoader"
      | "dispositionService"
      | "unscoredMailFilter"
      | "userCommands"
    >,
  ) {}

  async getDryRun(): Promise<DryRun | undefined> {
    return (await this.getState())?.dryRun;
  }

  async startDryRun(folderId: string): Promise<void> {
    const { mailClient } = this.services;
    const counts = { spam: 0, unsure: 0, ham: 0, notScored: 0 };
    const total = await mailClient.getMessageCount(folderId);
    const dryRun: DryRun = {
      folderId,
      state: "running",
      done: 0,
      total,
      counts,
      moveCount: 0,
      sortedCount: 0,
      preview: [],
    };
    const state: DryRunState = { dryRun, movingIds: [] };
    this.runInBackground(state, "done", async () => {
      // The next page is listed and read while this one is scored.
      let previousPage: Promise<void> = Promise.resolve();
      for await (const headers of mailClient.listMessages(folderId)) {
        if (this.current !== state) return;
        const page = this.evaluatePage(headers, state);
        page.catch(() => undefined);
        await previousPage;
        previousPage = page;
      }
      await previousPage;
    });
  }

  async endDryRun({ shouldMove }: { shouldMove: boolean }): Promise<void> {
    const { eventPage, messageLoader, userCommands } = this.services;
    const state = await this.getState();
    this.current = undefined;
    await eventPage.setSessionValue(SESSION_KEY, undefined);
    if (!shouldMove || state?.dryRun.state !== "done") return;
    const { dryRun, movingIds } = state;
    Object.assign(dryRun, {
      state: "moving",
      done: 0,
      total: movingIds.length,
      moveCount: 0,
      sortedCount: 0,
    } satisfies Partial<DryRun>);
    this.runInBackground(state, "moved", async () => {
      const batchId = createBatchId();
      for (const messageIds of chunk(movingIds, BATCH_SIZE)) {
        const headers = await messageLoader.getHeaders(messageIds);
        if (this.current !== state) return;
        const { moved, sorted } = await userCommands.classifyMessages(headers, batchId);
        dryRun.moveCount += moved + sorted;
        dryRun.sortedCount += sorted;
        dryRun.done += messageIds.length;
      }
    });
  }

  private async getState(): Promise<DryRunState | undefined> {
    return this.current ?? ((await this.services.eventPage.getSessionValue(SESSION_KEY)) as DryRunState | undefined);
  }

  private runInBackground(state: DryRunState, finalState: DryRun["state"], work: () => Promise<void>): void {
    const { eventPage } = this.services;
    this.current = state;
    eventPage
      .withKeepAlive(work)
      .then(
        (): Partial<DryRun> => ({ state: finalState }),
        (error): Partial<DryRun> => ({ state: "failed", errorMessage: getErrorMessage(error) }),
      )
      .then(async (result) => {
        if (this.current !== state) return;
        Object.assign(state.dryRun, result);
        await eventPage.setSessionValue(SESSION_KEY, state);
      })
      .catch(console.error);
  }

  /** Runs the reducer as `classifyMessages` would, and discards its changes. */
  private async evaluatePage(headers: readonly MessageHeader[], { dryRun, movingIds }: DryRunState): Promise<void> {
    const { clock, messageLoader, dispositionService, unscoredMailFilter } = this.services;
    const copies = (await messageLoader.loadCopies(headers)).filter(isIncoming);
    const options = { isUserRequest: true, isDryRun: true };
    const dispositions = await dispositionService.computeDispositions(copies.filter(isParsed), options);
    await unscoredMailFilter.addDispositions(
      dispositions,
      copies,
      await unscoredMailFilter.findBlockedCopies(copies),
      options,
    );
    const batch = new EventBatch({ storedTasks: new Map(), isQueued: () => true, now: clock.now(), batchId: "" });
    dryRun.counts.notScored += headers.length - dispositions.size;
    dryRun.done += headers.length;
    for (const [copy, disposition] of dispositions) {
      const { decision, destination } = disposition;
      dryRun.counts[decision.verdict]++;
      if (!destination) continue;
      const { applyTask } = batch.addEvent({ copy, event: { kind: "classified", disposition } });
      if (!applyTask?.action.update.moveTo) continue;
      dryRun.moveCount = movingIds.push(copy.header.id);
      const folderId = destination.kind === "junk" ? undefined : destination.folderId;
      if (folderId) dryRun.sortedCount++;
      if (movingIds.length > MAX_PREVIEW_COUNT) continue;
      dryRun.preview.push({
        ...copy.state.identity,
        ...decision,
        time: copy.header.date.getTime(),
        reviewed: true,
        folderId,
      });
    }
  }
}
