import type { JunkLabel } from "../../classifier/types.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { interpretEvent } from "../../policy/message-state/interpret-event.ts";
import { getTaskKey, isApplyTask, reduceTasks } from "../../policy/message-state/outbox.ts";
import { findCopy } from "../../policy/message-state/record.ts";
import { reduceMessageState } from "../../policy/message-state/reducer.ts";
import type {
  ApplyTask,
  EventContext,
  MailEvent,
  MessageRecord,
  OutboxTask,
} from "../../policy/message-state/types.ts";
import type { RecordChanges } from "../../storage/record-store.ts";
import type { MessageHeader } from "../../thunderbird/message-header.ts";
import type { LabeledMessage } from "../training/example-service.ts";
import type { MessageCopy } from "./message-loader.ts";

export interface HeaderEvent {
  header: MessageHeader;
  event: MailEvent;
}

export interface CopyEvent {
  copy: MessageCopy;
  event: MailEvent;
  /** The id of the `CopyRecord`, if the copy was located from it. */
  copyId?: number;
}

export interface EventResult {
  copy: MessageCopy;
  hasDecisionChanged: boolean;
  /** The label that the event gave, if it was the user's. */
  userLabel?: JunkLabel;
  /** Something in this Thunderbird, other than the user and the add-on, has changed its junk flag. */
  isExternalFlag?: boolean;
  applyTask?: ApplyTask;
}

interface BatchContext extends Pick<EventContext, "now" | "batchId" | "hasCategories"> {
  storedTasks: ReadonlyMap<string, readonly OutboxTask[]>;
  isQueued(task: OutboxTask): boolean;
}

/** Reduces events in order, in memory. Each event sees the record and the tasks as the previous one left them. */
export class EventBatch {
  /** The labels that can be trained now. The others are outbox tasks. */
  readonly labeledMessages: LabeledMessage[] = [];
  private readonly records = new Map<string, MessageRecord>();
  private readonly tasks = new Map<string, readonly OutboxTask[]>();
  /** Message ids by fingerprint and copy id, so that two identical copies never share a `CopyRecord`. */
  private readonly claimedCopies = new Map<string, number>();

  constructor(private readonly context: BatchContext) {}

  addEvent({ copy, event, copyId }: CopyEvent): EventResult {
    const { now, batchId, hasCategories, storedTasks, isQueued } = this.context;
    const { state, header } = copy;
    const { fingerprint } = state.identity;
    const record = this.records.get(fingerprint) ?? copy.record;
    const tasks = this.tasks.get(fingerprint) ?? storedTasks.get(fingerprint) ?? [];
    const unclaimed = (record?.copies ?? []).filter(
      ({ id }) => (this.claimedCopies.get(`${fingerprint} ${id}`) ?? header.id) === header.id,
    );
    const pendingUpdates = tasks.filter(isApplyTask).filter(isQueued);
    const copyRecord = unclaimed.find(({ id }) => id === copyId) ?? findCopy(unclaimed, state, event, pendingUpdates);
    const pendingUpdate = pendingUpdates.find((task) => task.copyId === copyRecord?.id);
    const context = { record, copy: copyRecord, state, pendingUpdate, hasCategories, now, batchId };

    // An earlier event of this batch may have cancelled a task that is being retried.
    const isObsolete = event.kind === "retried" && !tasks.includes(event.task);
    const command = isObsolete ? undefined : interpretEvent(event, context);
    if (!command) return { copy, hasDecisionChanged: false };
    const transition = reduceMessageState(command, context);
    this.claimedCopies.set(`${fingerprint} ${transition.copyId}`, header.id);
    if (transition.record !== record) this.records.set(fingerprint, transition.record);

    const nextTasks = reduceTasks(tasks, { event, command, transition }, now);
    const addedTasks = nextTasks.filter((task) => !tasks.includes(task));
    const applyTask = addedTasks.find(isApplyTask);
    const completedTasks = addedTasks.filter((task) => this.tryTraining(task, copy, applyTask));
    this.tasks.set(
      fingerprint,
      nextTasks.filter((task) => !completedTasks.includes(task)),
    );
    const hasDecisionChanged = transition.record.decision !== record?.decision;
    const isExternalFlag = event.kind === "junkFlagChanged" && command.type === "externalFlag";
    return {
      copy,
      hasDecisionChanged,
      isExternalFlag,
      userLabel: command.type === "userLabel" ? command.label : undefined,
      applyTask,
    };
  }

  /** Returns false unless `task` is a training task that need not wait for the message to become available. */
  private tryTraining({ action }: OutboxTask, copy: MessageCopy, applyTask: ApplyTask | undefined): boolean {
    const { message, parseFailure, state } = copy;
    if (action.type !== "train" || parseFailure === "unavailable") return false;
    const { labelSetId, label, isUserLabel } = action;
    const folder = applyTask?.action.update.moveTo ?? state.folder;
    const folderId = labelSetId === JUNK_LABEL_SET_ID ? folder.folderId : "";
    if (message) this.labeledMessages.push({ labelSetId, label, isUserLabel, folderId, message });
    return true;
  }

  getChanges(): Required<Omit<RecordChanges, "deletedFingerprints">> {
    const [tasks, deletedTasks]: [OutboxTask[], OutboxTask[]] = [[], []];
    for (const [fingerprint, finalTasks] of this.tasks) {
      const storedTasks = this.context.storedTasks.get(fingerprint) ?? [];
      const finalKeys = finalTasks.map(getTaskKey);
      tasks.push(...finalTasks.filter((task) => !storedTasks.includes(task)));
      deletedTasks.push(...storedTasks.filter((task) => !finalKeys.includes(getTaskKey(task))));
    }
    return { records: [...this.records.values()], tasks, deletedTasks };
  }
}
