import { exceedsCapacity } from "../../storage/eviction.ts";
import type { Example } from "../../storage/example.ts";
import type { Dependencies } from "../services.ts";
import type { Job } from "./job-runner.ts";
import type { ModelCache } from "./model-cache.ts";

/** Corrections come in bursts, and the first verdict after a wake-up should not compete with a rebuild. */
const DEBOUNCE_MS = 1_000;

/** Starts the rebuilds, checkpoints and evictions that keep the models consistent with the examples. */
export class ModelMaintenance {
  private isRebuildQueued = false;

  constructor(
    private readonly services: Dependencies<
      "scheduler" | "jobRunner" | "modelRegistry" | "exampleStore" | "runTrainingTask" | "getAssets"
    >,
  ) {
    services.scheduler.setHandler("modelMaintenance", () => this.maintain().catch(services.jobRunner.reportError));
  }

  schedule(): void {
    this.services.scheduler.schedule("modelMaintenance", DEBOUNCE_MS);
  }

  private async maintain(): Promise<void> {
    const { jobRunner, modelRegistry, exampleStore } = this.services;
    const caches = modelRegistry.listCaches();
    const due = await Promise.all(caches.map((cache) => cache.getDueMaintenance()));
    const needsRebuild = due.includes("rebuild") || exceedsCapacity(await exampleStore.getStats());
    if (needsRebuild && !this.isRebuildQueued) {
      this.isRebuildQueued = true;
      await jobRunner.runJob("rebuild", (job) => this.rebuildOutdated(job));
      this.isRebuildQueued = false;
      if (!jobRunner.lastError) this.schedule();
    }
    for (const cache of caches.filter((_, index) => due[index] === "checkpoint")) {
      await jobRunner.queue.add(async () => {
        if ((await cache.getDueMaintenance()) === "checkpoint") await cache.saveCheckpoint();
      });
    }
  }

  async rebuildOutdated(job: Job): Promise<void> {
    const { modelRegistry, exampleStore, runTrainingTask } = this.services;
    if (exceedsCapacity(await exampleStore.getStats())) {
      await runTrainingTask("collectGarbage", undefined, { signal: job.signal });
    }
    for (const cache of modelRegistry.listCaches()) {
      cache.invalidate();
      if ((await cache.getDueMaintenance()) === "rebuild") await this.rebuild(cache, job);
    }
  }

  /** Filtering continues with the old model until the new one is stored. */
  async rebuild(cache: ModelCache<unknown>, job: Job, replacements?: Example[]): Promise<void> {
    const { jobRunner, runTrainingTask, getAssets } = this.services;
    const { labelSetId } = cache;
    const onProgress = (done: number, total: number) => job.reportProgress("building", done, total);
    onProgress(0, 0);
    const params = { assets: await getAssets(), labelSetId, replacements };
    await runTrainingTask("rebuildModel", params, { signal: job.signal, onProgress });
    await cache.unload();
    // The mail that arrived meanwhile may be waiting for this model.
    this.services.scheduler.schedule("reconcile", 0);
    if ((await cache.getModel()).isCorrupt) throw new Error(`The rebuilt model of "${labelSetId}" cannot be loaded.`);
    jobRunner.clearError();
  }
}
