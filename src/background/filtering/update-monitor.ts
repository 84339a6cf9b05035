import type { Dependencies } from "../services.ts";
import type { ProcessResult } from "./event-processor.ts";

/** An update fails once if its message has just been moved, so only one that still fails after this long is reported. */
const MIN_FAILURE_AGE_MS = 5_000;

/** Derives from the results of events what needs the user's attention. */
export class UpdateMonitor {
  private hasDetectedBuiltInFilter = false;

  constructor(
    private readonly services: Dependencies<"clock" | "mailClient" | "stateStore" | "failureLog" | "eventProcessor">,
  ) {
    services.eventProcessor.onProcessed((results) => {
      this.reportUpdates(results).catch(console.warn);
      if (results.some(isBuiltInFilterVerdict)) this.recordBuiltInFilter().catch(console.warn);
    });
  }

  async dismissBuiltInFilter(): Promise<void> {
    this.hasDetectedBuiltInFilter = false;
    await this.services.stateStore.put("builtInFilter", "dismissed");
  }

  private async recordBuiltInFilter(): Promise<void> {
    if (this.hasDetectedBuiltInFilter) return;
    this.hasDetectedBuiltInFilter = true;
    await this.services.stateStore.put("builtInFilter", "detected");
  }

  /** A failure outweighs a success of the same batch. */
  private async reportUpdates(results: readonly ProcessResult[]): Promise<void> {
    const { clock, mailClient, failureLog } = this.services;
    for (const { copy, applyTask, hasFailed } of results.toSorted(
      (a, b) => Number(a.hasFailed) - Number(b.hasFailed),
    )) {
      if (!applyTask) continue;
      const { moveTo } = applyTask.action.update;
      const { accountId } = copy.state;
      const kind = moveTo ? (moveTo.kind === "junk" ? "junkMoveFailed" : "moveFailed") : "updateFailed";
      const subject = moveTo && kind === "moveFailed" ? moveTo.folderId : accountId;
      if (!hasFailed) await failureLog.resolve(kind, subject);
      else if (clock.now() - applyTask.createdAt >= MIN_FAILURE_AGE_MS && mailClient.isOnline()) {
        await failureLog.report(kind, subject, moveTo?.folderId);
      }
    }
  }
}

/** No API tells whether the built-in filter is on, but nothing else here flags mail that is new and unread. */
function isBuiltInFilterVerdict({ isExternalFlag, copy: { state } }: ProcessResult): boolean {
  return isExternalFlag === true && state.isNew && !state.read && state.folder.kind !== "junk";
}
