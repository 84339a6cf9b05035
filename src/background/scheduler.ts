import type { Dependencies } from "./services.ts";

/** The page is suspended 30 s after its last API call, which may be one heartbeat ago. Its timers are then lost. */
const MAX_TIMER_DELAY_MS = 15_000;

export type TaskName =
  "reconcile" | "periodicMaintenance" | "scanJunk" | "modelMaintenance" | "confirmUpdates" | "checkFolders";

/** Runs named, idempotent tasks later. Long delays use alarms, so they survive suspension. */
export class Scheduler {
  private readonly handlers = new Map<string, () => Promise<unknown>>();
  private readonly scheduled = new Map<string, { dueAt: number; cancelTimer?: () => void }>();

  constructor(private readonly services: Dependencies<"clock" | "eventPage">) {}

  /** Must be called at each wake-up, before an alarm can fire. */
  setHandler(name: TaskName, handler: () => Promise<unknown>): void {
    this.handlers.set(name, handler);
  }

  /** Does nothing if the task is due sooner already. */
  schedule(name: TaskName, delayMs: number): void {
    const { clock, eventPage } = this.services;
    const dueAt = clock.now() + delayMs;
    const existing = this.scheduled.get(name);
    if (existing && existing.dueAt <= dueAt) return;
    existing?.cancelTimer?.();
    if (delayMs > MAX_TIMER_DELAY_MS) {
      eventPage.setAlarm(name, { when: Math.ceil(dueAt) });
      this.scheduled.set(name, { dueAt });
    } else {
      this.scheduled.set(name, { dueAt, cancelTimer: clock.setTimer(() => this.runTask(name), delayMs) });
    }
  }

  schedulePeriodic(name: TaskName, periodInMinutes: number): void {
    this.services.eventPage.setAlarm(name, { periodInMinutes });
  }

  /** Also the listener for alarms. Never rejects. */
  async runTask(name: string): Promise<void> {
    this.scheduled.get(name)?.cancelTimer?.();
    this.scheduled.delete(name);
    await this.handlers.get(name)?.().catch(console.error);
  }
}
