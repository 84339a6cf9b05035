import { groupBy } from "../../lib/collections.ts";
import { isApplyTask } from "../../policy/message-state/outbox.ts";
import { getUserLabel } from "../../policy/message-state/record.ts";
import { isExpired, isRetentionElapsed } from "../../policy/message-state/retry-policy.ts";
import type { OutboxTask } from "../../policy/message-state/types.ts";
import type { Dependencies } from "../services.ts";
import type { CopyEvent } from "./event-batch.ts";
import { isParsed } from "./message-loader.ts";
import { type LocateRequest, requestAllCopies } from "./message-locator.ts";

/** Limits how long one pass occupies the event queue. */
const MAX_RETENTION_TASK_COUNT = 500;

type TaskRequest = LocateRequest & { tasks: OutboxTask[] };

/** Retries and expires outbox tasks. All methods must run in the event queue. */
export class OutboxProcessor {
  constructor(
    private readonly services: Dependencies<
      "clock" | "recordStore" | "outbox" | "messageLocator" | "eventProcessor" | "dispositionService"
    >,
  ) {}

  async retryTasks(): Promise<void> {
    try {
      await this.runTasks(({ action }) => action.type !== "trainIfRetained");
    } finally {
      await this.services.outbox.scheduleRetry();
    }
  }

  trainRetainedMail(): Promise<void> {
    const now = this.services.clock.now();
    return this.runTasks((task) => isRetentionElapsed(task, now), MAX_RETENTION_TASK_COUNT);
  }

  private async runTasks(isDue: (task: OutboxTask) => boolean, maxCount?: number): Promise<void> {
    const { clock, outbox, messageLocator, eventProcessor } = this.services;
    const dueTasks = (await outbox.listQueuedTasks()).filter(isDue).slice(0, maxCount);
    if (dueTasks.length === 0) return;
    const requests = await this.createRequests(dueTasks);
    const found = await messageLocator.locateCopies(requests);

    const requestedTasks = new Set(requests.flatMap(({ tasks }) => tasks));
    const orphanedTasks = dueTasks.filter((task) => !requestedTasks.has(task));
    const missingTasks = requests.flatMap((request) => (found.has(request) ? [] : request.tasks));
    await outbox.commit({
      deletedTasks: [...orphanedTasks, ...missingTasks.filter((task) => isExpired(task, clock.now()))],
    });

    // Merging replaces tasks, so they are looked up again afterwards.
    const located = await eventProcessor.mergeLocatedCopies(found);
    const storedTasks = await outbox.getTasks();
    const rescued = [...found].flatMap(([{ tasks }, copy]) =>
      isParsed(copy) && tasks.some(({ action }) => action.type === "categorize") ? copy : [],
    );
    const dispositions = await this.services.dispositionService.computeDispositions(
      rescued.filter(({ record }) => getUserLabel(record) === "ham"),
      { isUserRequest: false },
    );
    const events = located.flatMap(({ copy, copyId }) =>
      (storedTasks.get(copy.state.identity.fingerprint) ?? [])
        .filter((task) => task.copyId === copyId && outbox.isQueued(task) && isDue(task))
        .map(
          (task): CopyEvent => ({
            copy,
            copyId,
            event: { kind: "retried", task, disposition: dispositions.get(copy) },
          }),
        ),
    );
    await eventProcessor.processEvents(events);
  }

  /**
   * One request for each copy of a message that has due tasks. Those without an update come first, so that an update is
   * not applied to an identical copy. Omits the tasks whose record or copy has been deleted.
   */
  private async createRequests(dueTasks: readonly OutboxTask[]): Promise<TaskRequest[]> {
    const tasksByFingerprint = groupBy(dueTasks, ({ fingerprint }) => fingerprint);
    const records = await this.services.recordStore.getByFingerprints([...tasksByFingerprint.keys()]);
    const requests = records.flatMap(requestAllCopies).map(({ record, copyRecord }) => {
      const tasks = tasksByFingerprint.get(record.fingerprint)?.filter(({ copyId }) => copyId === copyRecord.id) ?? [];
      // Every delivery has the same text, so any of them can be trained on.
      const acceptsOtherDelivery = tasks.length > 0 && tasks.every(({ action }) => action.type === "train");
      return {
        record,
        copyRecord,
        tasks,
        acceptsOtherDelivery,
        folderId: tasks.find(isApplyTask)?.action.sourceFolderId,
      };
    });
    return requests.sort((a, b) => Number(a.tasks.some(isApplyTask)) - Number(b.tasks.some(isApplyTask)));
  }
}
