import { createApp } from "../../src/background/create-app.ts";
import type { Platform } from "../../src/background/platform.ts";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { extractHtml } from "../../src/cli/html-parser.ts";
import { MINUTE_MS } from "../../src/lib/duration.ts";
import { lazyAsync } from "../../src/lib/lazy.ts";
import { parseMessage } from "../../src/mail/parse-message.ts";
import { createDatabaseProvider } from "../../src/storage/database.ts";
import { createStores } from "../../src/storage/stores.ts";
import { createTrainingTasks } from "../../src/workers/training/tasks.ts";
import { FakeMailClient, type FakeMessage } from "./fake-mail-client.ts";
import { trackWork, waitUntilIdle } from "./real-work.ts";
import { VirtualClock } from "./virtual-clock.ts";

export const START_TIME = Date.UTC(2026, 5, 1);
const IDLE_TIMEOUT_MS = 30_000;

const getAssets = lazyAsync(loadNodeAssets);

/** One instance of the event page. After `stop`, its timers never fire and its calls never return. */
class FakeEventPage {
  isRunning = true;
  keepAliveCount = 0;
  readonly getDatabase = createDatabaseProvider();

  /** Makes `call` hang if the page has stopped before or during it. */
  guard<Args extends unknown[]>(call: (...args: Args) => unknown) {
    const hang = () => new Promise(() => {});
    return (...args: Args) => {
      const result = this.isRunning ? call(...args) : hang();
      return result instanceof Promise ? result.finally(() => this.isRunning || hang()) : result;
    };
  }

  guardMethods<Target extends object>(target: Target): Target {
    return new Proxy(target, {
      get: (_, name) => {
        const call = (...args: unknown[]) =>
          (target as Record<string | symbol, (...args: unknown[]) => unknown>)[name]?.(...args);
        const returnsIterator = ["iteratePages", "listMessages", "queryMessages"].includes(name as string);
        return returnsIterator ? call : this.guard(call);
      },
    });
  }
}

/** Hosts the add-on on a `FakeMailClient` and an in-memory IndexedDB, and suspends it when idle, as Thunderbird does. */
export class FakeThunderbird {
  readonly clock = new VirtualClock(START_TIME);
  readonly mail = new FakeMailClient(this.clock);
  readonly ui = {
    notices: [] as string[],
    announcedSubjects: [] as string[],
    displayedMessage: undefined as FakeMessage | undefined,
    verdictBadge: undefined as string | undefined,
    reviewBadge: 0,
  };
  /** How many instances of the event page have been started. */
  wakeCount = 0;
  /** Virtual time that each task of the training worker waits before it starts. */
  trainingDelayMs = 0;
  private isAddOnEnabled = false;
  private instance?: { page: FakeEventPage; app: ReturnType<typeof createApp> };
  private cancelIdleTimer = () => {};
  private readonly sessionValues = new Map<string, unknown>();
  private readonly alarms = new Map<string, () => void>();

  constructor() {
    globalThis.indexedDB = new IDBFactory();
    this.mail.emit = (listenerName, ...args) => this.emit(listenerName, ...args);
  }

  get isSuspended(): boolean {
    return this.instance === undefined;
  }

  /** Starts a session, as installing the add-on or starting Thunderbird does. */
  async start(): Promise<void> {
    await getAssets();
    this.isAddOnEnabled = true;
    this.wakeUp();
  }

  /** Ends the session without letting running work finish. */
  async kill(): Promise<void> {
    this.isAddOnEnabled = false;
    this.suspend();
    this.sessionValues.clear();
    for (const cancelAlarm of this.alarms.values()) cancelAlarm();
    this.mail.reassignIds();
    await waitUntilIdle();
  }

  suspend(): void {
    const page = this.instance?.page;
    if (!page) return;
    page.isRunning = false;
    this.instance = undefined;
    this.cancelIdleTimer();
  }

  /** Advances virtual time, running all that becomes due. */
  async advance(durationMs: number): Promise<void> {
    const endTime = this.clock.time + durationMs;
    do await waitUntilIdle();
    while (this.clock.runNextTimer(endTime));
  }

  /** Advances virtual time until `promise` has settled. */
  async waitFor<Result>(promise: Promise<Result>): Promise<Result> {
    let isSettled = false;
    const markSettled = () => {
      isSettled = true;
    };
    promise.then(markSettled, markSettled);
    const deadline = this.clock.time + 10 * MINUTE_MS;
    for (await waitUntilIdle(); !isSettled; await waitUntilIdle()) {
      if (!this.clock.runNextTimer(deadline)) throw new Error("The promise did not settle within 10 virtual minutes.");
    }
    return promise;
  }

  /** Sends a request as a page does, without advancing time. */
  startRequest(name: string, params?: unknown): Promise<unknown> {
    return this.wakeUp().handleRequest({ name, params } as never);
  }

  emit(listenerName: string, ...args: unknown[]): void {
    if (!this.isAddOnEnabled) return;
    const listeners = this.wakeUp().listeners as unknown as Record<string, (...args: unknown[]) => unknown>;
    Promise.resolve(listeners[listenerName]?.(...args)).catch(console.error);
  }

  wakeUp(): ReturnType<typeof createApp> {
    if (!this.instance) {
      const page = new FakeEventPage();
      this.instance = { page, app: createApp(this.createPlatform(page)) };
      this.wakeCount++;
      this.instance.app.start().catch(console.error);
    }
    this.resetIdleTimer(this.instance.page);
    return this.instance.app;
  }

  private resetIdleTimer(page: FakeEventPage): void {
    if (!page.isRunning) return;
    this.cancelIdleTimer();
    this.cancelIdleTimer = this.clock.setTimer(() => page.keepAliveCount === 0 && this.suspend(), IDLE_TIMEOUT_MS);
  }

  private setAlarm(name: string, schedule: { when: number } | { periodInMinutes: number }): void {
    const fire = () => {
      if (!("when" in schedule)) this.setAlarm(name, schedule);
      this.emit("onAlarm", { name });
    };
    const delayMs = "when" in schedule ? schedule.when - this.clock.time : schedule.periodInMinutes * MINUTE_MS;
    this.alarms.get(name)?.();
    this.alarms.set(name, this.clock.setTimer(fire, delayMs));
  }

  private createPlatform(page: FakeEventPage): Platform {
    const { clock, mail, ui, sessionValues } = this;
    const setTimer = (callback: () => void, delayMs: number) =>
      clock.setTimer(() => page.isRunning && callback(), delayMs);
    // The mail client's delays end with the page, so that a killed page modifies no mail.
    mail.clock = { now: clock.now, setTimer };
    const trainingTasks = createTrainingTasks(createStores(page.getDatabase));
    return {
      clock: { now: clock.now, setTimer, yieldToEventLoop: async () => {} },
      mailClient: page.guardMethods(mail),
      getAssets,
      getDatabase: page.guard(() => trackWork(page.getDatabase())) as Platform["getDatabase"],
      parser: page.guardMethods({
        start() {},
        parse: (raw, accountId) => trackWork(parseMessage(raw, extractHtml, accountId)),
      }),
      runTrainingTask: page.guard(
        async (name: keyof typeof trainingTasks, input: never, options?: { signal?: AbortSignal }) => {
          if (this.trainingDelayMs > 0) await new Promise<void>((resolve) => setTimer(resolve, this.trainingDelayMs));
          options?.signal?.throwIfAborted();
          return trackWork<unknown>(trainingTasks[name](input, () => {}));
        },
      ) as Platform["runTrainingTask"],
      eventPage: page.guardMethods({
        withKeepAlive: (work) => {
          page.keepAliveCount++;
          return work().finally(() => {
            page.keepAliveCount--;
            this.resetIdleTimer(page);
          });
        },
        setAlarm: (name, schedule) => this.setAlarm(name, schedule),
        getSessionValue: async (key) => structuredClone(sessionValues.get(key)),
        setSessionValue: async (key, value) => void sessionValues.set(key, structuredClone(value)),
      }),
      ui: page.guardMethods({
        register: async () => {},
        notify: (notice) => ui.notices.push(notice),
        announceNewMail: (headers) => ui.announcedSubjects.push(...headers.map(({ subject }) => subject)),
        openMessage: async (messageId) => {
          ui.displayedMessage = mail.messages.find(({ id }) => id === messageId);
        },
        getDisplayedMessage: async () => ui.displayedMessage && mail.createHeader(ui.displayedMessage),
        listActiveMessageTabIds: async () => [1],
        setVerdictBadge: async (_, verdict) => {
          ui.verdictBadge = verdict;
        },
        setReviewBadge: async (count) => {
          ui.reviewBadge = count;
        },
      }),
    };
  }
}
