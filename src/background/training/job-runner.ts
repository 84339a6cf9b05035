import type { Clock } from "../../lib/clock.ts";
import type { JobProgress } from "../../protocol/training.ts";
import { isDiskFull } from "../../storage/database.ts";
import { SerialQueue } from "../serial-queue.ts";
import type { Dependencies } from "../services.ts";

/** An estimate of the remaining time from a shorter sample would fluctuate. */
const MIN_ESTIMATE_SAMPLE_MS = 500;

type JobKind = JobProgress["kind"];

export class Job {
  progress: JobProgress;
  readonly abortController = new AbortController();
  readonly signal = this.abortController.signal;
  private phaseStartedAt = 0;

  constructor(
    kind: JobKind,
    private readonly clock: Clock,
  ) {
    this.progress = { kind, phase: kind === "rebuild" ? "building" : "listing", done: 0, total: 0 };
  }

  reportProgress(phase: JobProgress["phase"], done: number, total: number): void {
    if (phase !== this.progress.phase || done === 0) this.phaseStartedAt = this.clock.now();
    const elapsedMs = this.clock.now() - this.phaseStartedAt;
    const canEstimate = done > 0 && elapsedMs > MIN_ESTIMATE_SAMPLE_MS;
    const secondsLeft = canEstimate ? Math.ceil((elapsedMs * (total - done)) / done / 1000) : undefined;
    this.progress = { kind: this.progress.kind, phase, done, total, secondsLeft };
  }
}

/** Runs work on the whole example store serially. Filtering and corrections never wait for it. */
export class JobRunner {
  lastError?: "diskFull" | "trainingFailed";
  readonly queue: SerialQueue;
  private readonly jobs: Job[] = [];

  constructor(
    private readonly services: Dependencies<
      "clock" | "eventPage" | "ui" | "failureLog" | "stateStore" | "runTrainingTask"
    >,
  ) {
    this.queue = new SerialQueue(services.eventPage);
  }

  get progress(): JobProgress | undefined {
    return this.jobs[0]?.progress;
  }

  /** Queues cancellable work that reports progress. Resolves with whether it completed. A failure sets `lastError`. */
  runJob(kind: JobKind, work: (job: Job) => Promise<void>): Promise<boolean> {
    const job = new Job(kind, this.services.clock);
    this.jobs.push(job);
    return this.queue.add(async () => {
      try {
        job.signal.throwIfAborted();
        if (kind !== "rebuild") this.clearError();
        await work(job);
        return true;
      } catch (error) {
        if (!job.signal.aborted) this.reportError(error);
        return false;
      } finally {
        this.jobs.splice(this.jobs.indexOf(job), 1);
      }
    });
  }

  cancelJobs(...kinds: JobKind[]): void {
    for (const job of this.jobs) if (kinds.includes(job.progress.kind)) job.abortController.abort();
  }

  /** A full disk also triggers one notification, because nothing can be learned until there is space. */
  readonly reportError = (error: unknown): void => {
    console.error(error);
    const wasDiskFull = this.lastError === "diskFull";
    this.lastError = isDiskFull(error) ? "diskFull" : "trainingFailed";
    if (this.lastError === "diskFull" && !wasDiskFull) this.services.ui.notify("diskFull");
    this.services.failureLog.report(this.lastError).catch(console.warn);
  };

  /** Clears `lastError`, or with `onlyKind` only an error of that kind. */
  clearError(onlyKind?: "diskFull"): void {
    if (!onlyKind || this.lastError === onlyKind) this.lastError = undefined;
    this.services.failureLog
      .resolveWhere(({ kind }) => kind === "diskFull" || (!onlyKind && kind === "trainingFailed"))
      .catch(console.warn);
  }

  /** Runs work that may leave extracts without an example, and deletes those afterwards, or after a crash. */
  async withExtractCleanup<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.services.stateStore.put("mayHaveOrphanedExtracts", true);
    try {
      return await work();
    } finally {
      await this.cleanUpExtracts().catch(console.error);
    }
  }

  async cleanUpExtracts(): Promise<void> {
    const { stateStore, runTrainingTask } = this.services;
    if (!(await stateStore.get("mayHaveOrphanedExtracts"))) return;
    await runTrainingTask("collectGarbage", undefined);
    await stateStore.put("mayHaveOrphanedExtracts", false);
  }
}
