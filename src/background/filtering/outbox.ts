import { groupBy } from "../../lib/collections.ts";
import { lazyAsync } from "../../lib/lazy.ts";
import { getTaskKey } from "../../policy/message-state/outbox.ts";
import { computeRetryDelay } from "../../policy/message-state/retry-policy.ts";
import type { OutboxTask } from "../../policy/message-state/types.ts";
import type { RecordChanges } from "../../storage/record-store.ts";
import type { Dependencies } from "../services.ts";
import { getSessionStartTime } from "../session.ts";

/** Thunderbird reports a change as done before it tells the server. This is how long that takes at most. */
const SERVER_CONFIRMATION_MS = 5_000;

/**
 * The deferred work, cached in memory. An applied update stays on disk until the server has it: after a crash in
 * between, it is applied again, and the message's return to its folder is not mistaken for a user action.
 */
export class Outbox {
  /** By fingerprint. */
  readonly getTasks = lazyAsync<Map<string, readonly OutboxTask[]>>(async () =>
    groupBy(await this.services.recordStore.listTasks(), ({ fingerprint }) => fingerprint),
  );
  /** When each task that awaits the server was applied. */
  private readonly appliedTimes = new Map<OutboxTask, number>();

  constructor(
    private readonly services: Dependencies<"clock" | "eventPage" | "recordStore" | "scheduler" | "eventQueue">,
  ) {
    services.scheduler.setHandler("confirmUpdates", () => services.eventQueue.add(() => this.deleteConfirmed()));
  }

  isQueued(task: OutboxTask): boolean {
    return !this.appliedTimes.has(task);
  }

  async listQueuedTasks(): Promise<OutboxTask[]> {
    return [...(await this.getTasks()).values()].flat().filter((task) => this.isQueued(task));
  }

  /** Writes records and tasks in one transaction. Must run in the event queue. */
  async commit(changes: RecordChanges): Promise<void> {
    const { tasks = [], deletedTasks = [] } = changes;
    const cache = await this.getTasks();
    await this.services.recordStore.commit(changes, this.services.clock.now());
    for (const task of [...deletedTasks, ...tasks]) {
      const key = getTaskKey(task);
      const others = cache.get(task.fingerprint)?.filter((other) => getTaskKey(other) !== key) ?? [];
      if (others.length > 0) cache.set(task.fingerprint, others);
      else cache.delete(task.fingerprint);
    }
    for (const task of tasks) cache.set(task.fingerprint, [...(cache.get(task.fingerprint) ?? []), task]);
  }

  markApplied(tasks: readonly OutboxTask[]): void {
    const { clock, scheduler } = this.services;
    for (const task of tasks) this.appliedTimes.set(task, clock.now());
    if (tasks.length > 0) scheduler.schedule("confirmUpdates", SERVER_CONFIRMATION_MS);
  }

  async scheduleRetry(): Promise<void> {
    const { clock, eventPage, scheduler } = this.services;
    const tasks = await this.listQueuedTasks();
    if (tasks.length === 0) return;
    const delayMs = computeRetryDelay(tasks, (await getSessionStartTime(eventPage)) ?? 0, clock.now());
    if (delayMs !== undefined) scheduler.schedule("reconcile", delayMs);
  }

  private async deleteConfirmed(): Promise<void> {
    const { clock, scheduler } = this.services;
    const cache = await this.getTasks();
    const confirmedBefore = clock.now() - SERVER_CONFIRMATION_MS;
    const confirmed = [...this.appliedTimes].flatMap(([task, appliedAt]) => (appliedAt <= confirmedBefore ? task : []));
    // A later task with the same key may have replaced one.
    await this.commit({ deletedTasks: confirmed.filter((task) => cache.get(task.fingerprint)?.includes(task)) });
    for (const task of confirmed) this.appliedTimes.delete(task);
    const [oldestAppliedAt] = this.appliedTimes.values();
    if (oldestAppliedAt !== undefined) scheduler.schedule("confirmUpdates", oldestAppliedAt - confirmedBefore);
  }
}
