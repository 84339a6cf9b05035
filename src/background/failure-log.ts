import { lazyAsync } from "../lib/lazy.ts";
import { type Failure, type FailureKind, GRACE_PERIODS_MS, POLLED_KINDS } from "../policy/failures.ts";
import type { Dependencies } from "./services.ts";

const SESSION_KEY = "failures";

/** The failures that have not been resolved. A session value mirrors the database, which may itself be failing. */
export class FailureLog {
  private readonly getFailures = lazyAsync(async (): Promise<Failure[]> => {
    const { eventPage, stateStore } = this.services;
    const mirrored = (await eventPage.getSessionValue(SESSION_KEY)) as Failure[] | undefined;
    return mirrored ?? (await stateStore.get("failures").catch(() => undefined)) ?? [];
  });
  private readonly listeners: (() => Promise<void>)[] = [];

  constructor(private readonly services: Dependencies<"clock" | "eventPage" | "stateStore">) {}

  onChanged(listener: () => Promise<void>): void {
    this.listeners.push(listener);
  }

  async listLasting(): Promise<Failure[]> {
    return (await this.getFailures()).filter(({ state }) => state === "lasting");
  }

  async report(kind: FailureKind, subject = "", detail?: string): Promise<void> {
    const failures = await this.getFailures();
    const now = this.services.clock.now();
    const existing = failures.find((other) => other.kind === kind && other.subject === subject);
    const failure = existing ?? { kind, subject, detail, firstFailedAt: now, state: "transient" };
    const becomesLasting =
      failure.state === "transient" && now - failure.firstFailedAt >= (GRACE_PERIODS_MS[kind] ?? 0);
    if (existing && !becomesLasting && existing.detail === detail) return;
    if (!existing) failures.push(failure);
    if (becomesLasting) failure.state = "lasting";
    failure.detail = detail;
    await this.save(failures);
  }

  resolve(kind: FailureKind, subject = ""): Promise<void> {
    return this.resolveWhere((failure) => failure.kind === kind && failure.subject === subject);
  }

  async resolveWhere(isResolved: (failure: Failure) => boolean): Promise<void> {
    const failures = await this.getFailures();
    if (!failures.some(isResolved)) return;
    failures.splice(0, failures.length, ...failures.filter((failure) => !isResolved(failure)));
    await this.save(failures);
  }

  async dismiss(kind: FailureKind, subject: string): Promise<void> {
    if (!POLLED_KINDS.includes(kind)) return this.resolve(kind, subject);
    const failures = await this.getFailures();
    for (const failure of failures)
      if (failure.kind === kind && failure.subject === subject) failure.state = "dismissed";
    await this.save(failures);
  }

  private async save(failures: Failure[]): Promise<void> {
    const { eventPage, stateStore } = this.services;
    await eventPage.setSessionValue(SESSION_KEY, failures);
    await stateStore.put("failures", failures).catch(console.warn);
    await Promise.all(this.listeners.map((listener) => listener().catch(console.warn)));
  }
}
