import type { ModelAssets } from "../classifier/assets.ts";
import type { Clock } from "../lib/clock.ts";
import type { TaskRunner } from "../lib/worker-rpc.ts";
import type { ParseResult } from "../mail/extract.ts";
import type { Verdict } from "../policy/thresholds.ts";
import type { DatabaseProvider } from "../storage/database.ts";
import type { EventPage } from "../thunderbird/event-page.ts";
import type { MailClient } from "../thunderbird/mail-client.ts";
import type { MessageHeader } from "../thunderbird/message-header.ts";
import type { TrainingTasks } from "../workers/training/tasks.ts";

export interface MessageParser {
  /** Starts the worker ahead of the first message. */
  start(): void;
  /** Resolves with undefined if the worker has failed. */
  parse(raw: string, accountId: string): Promise<ParseResult | undefined>;
}

export interface UserInterface {
  /** Registers the menus and the banner, which last for one session. */
  register(): Promise<void>;
  notify(notice: "diskFull" | "circuitBreaker"): void;
  announceNewMail(newestFirst: readonly MessageHeader[]): void;
  openMessage(messageId: number): Promise<void>;
  /** Resolves with undefined unless exactly one message of a folder is displayed. */
  getDisplayedMessage(tabId: number | undefined): Promise<MessageHeader | undefined>;
  listActiveMessageTabIds(): Promise<(number | undefined)[]>;
  setVerdictBadge(tabId: number | undefined, verdict: Verdict | undefined): Promise<void>;
  /** A lasting failure is shown in place of the count. */
  setReviewBadge(count: number | "failure"): Promise<void>;
}

/** All of the background's access to the outside world. */
export interface Platform {
  mailClient: MailClient;
  eventPage: EventPage;
  ui: UserInterface;
  clock: Clock;
  getDatabase: DatabaseProvider;
  parser: MessageParser;
  runTrainingTask: TaskRunner<TrainingTasks>;
  getAssets(): Promise<ModelAssets>;
}
