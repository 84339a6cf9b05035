import { RESUME_WINDOW_MS } from "./retry-policy.ts";
import type { ApplyTask, Command, Effect, MailEvent, OutboxTask, Transition } from "./types.ts";

/** A later task replaces an earlier one with the same key. Labels belong to the message, and updates to one copy. */
export function getTaskKey({ fingerprint, copyId, action }: OutboxTask): string {
  const scope = action.type === "train" ? action.labelSetId : action.type === "trainIfRetained" ? "" : copyId;
  return `${fingerprint} ${action.type} ${scope}`;
}

export function isApplyTask(task: OutboxTask): task is ApplyTask {
  return task.action.type === "apply";
}

/** Returns the outbox tasks of one message after `transition`, given its `tasks` before. */
export function reduceTasks(
  tasks: readonly OutboxTask[],
  { event, command, transition }: { event: MailEvent; command: Command; transition: Transition },
  now: number,
): OutboxTask[] {
  const { record, copyId, effects, cancelledTypes } = transition;
  const retriedTask = event.kind === "retried" ? event.task : undefined;
  const isRepeat = (action: Effect) => command.type === "repeatEffect" && action.type === retriedTask?.action.type;
  const isCancelled = ({ action, copyId: taskCopyId }: OutboxTask) =>
    taskCopyId === copyId && cancelledTypes.includes(action.type);
  // After a crash, Thunderbird may show a move that the server never got. Its task waits in case the message returns.
  const isUnconfirmed = (task: OutboxTask) =>
    isApplyTask(task) && task.action.update.moveTo && isRepeat(task.action) && now - task.createdAt < RESUME_WINDOW_MS;
  const remaining = tasks.filter((task) => !isCancelled(task) && (task !== retriedTask || isUnconfirmed(task)));

  const tasksByKey = new Map(remaining.map((task) => [getTaskKey(task), task]));
  for (const action of effects) {
    const createdAt = retriedTask && isRepeat(action) ? retriedTask.createdAt : now;
    const task = { fingerprint: record.fingerprint, copyId, action, createdAt };
    const key = getTaskKey(task);
    // Reading a message again does not restart its retention period.
    if (action.type !== "trainIfRetained" || !tasksByKey.has(key)) tasksByKey.set(key, task);
  }
  return [...tasksByKey.values()];
}
