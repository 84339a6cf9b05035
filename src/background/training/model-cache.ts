import pLimit from "p-limit";
import type { ModelAssets } from "../../classifier/assets.ts";
import { chunk } from "../../lib/collections.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import { getRevision } from "../../storage/example-stats.ts";
import type { Snapshot } from "../../storage/snapshot-store.ts";
import type { Dependencies } from "../services.ts";

/** The operations that differ between the junk classifier and a category classifier. */
export interface ModelOperations<Model> {
  createEmpty(assets: ModelAssets): Model;
  restore(assets: ModelAssets, bytes: Uint8Array): Model;
  /** Returns false if only a rebuild can add `label`. */
  learn(model: Model, message: MessageExtract, label: string): boolean;
  serialize(model: Model): Uint8Array | undefined;
}

export interface LoadedModel<Model> extends Omit<Snapshot, "model"> {
  model: Model;
  /** Its snapshot is corrupt or has another model format, so `model` is empty until the rebuild. */
  isCorrupt: boolean;
  /** The examples have changed in a way that it cannot learn incrementally. */
  isStale: boolean;
  /** How many of the examples that it has learned are missing from its snapshot. */
  unsavedCount: number;
}

export type ModelCacheDependencies = Dependencies<"exampleStore" | "snapshotStore" | "getAssets">;

/** Small enough that a batch does not block the page's thread for long. */
const REPLAY_BATCH_SIZE = 16;
const CHECKPOINT_EXAMPLE_COUNT = 16;

/** A rebuild repeats feature selection and threshold calibration. It is due after this much growth. */
const REBUILD_GROWTH = { ratio: 0.25, minCount: 50 };

/**
 * The in-memory model of one label set: its snapshot, plus the examples that were stored since. Loading, learning and
 * saving are serialized, so each example is learned exactly once.
 */
export class ModelCache<Model> {
  private loaded?: LoadedModel<Model>;
  private isDirty = true;
  private readonly limit = pLimit(1);

  constructor(
    readonly labelSetId: string,
    private readonly operations: ModelOperations<Model>,
    private readonly services: ModelCacheDependencies,
  ) {}

  /** The result has learned every example that was stored before the last call of `invalidate`. */
  getModel(): Promise<LoadedModel<Model>> {
    return this.limit(async () => {
      this.loaded ??= await this.load();
      if (this.isDirty) await this.replayExamples(this.loaded);
      return this.loaded;
    });
  }

  invalidate(): void {
    this.isDirty = true;
  }

  /** Discards the model, so that the stored snapshot is loaded next. */
  unload(): Promise<void> {
    return this.limit(() => {
      this.loaded = undefined;
      this.isDirty = true;
    });
  }

  async getDueMaintenance(): Promise<"rebuild" | "checkpoint" | undefined> {
    const { isCorrupt, isStale, baseExampleCount, incrementalExampleCount, unsavedCount } = await this.getModel();
    const maxGrowth = Math.max(REBUILD_GROWTH.minCount, REBUILD_GROWTH.ratio * baseExampleCount);
    if (isCorrupt || isStale || incrementalExampleCount >= maxGrowth) return "rebuild";
    return unsavedCount >= CHECKPOINT_EXAMPLE_COUNT ? "checkpoint" : undefined;
  }

  /** Stores a snapshot, which shortens the replay after the next suspension. */
  async saveCheckpoint(): Promise<void> {
    const checkpoint = await this.limit(() => {
      const { loaded } = this;
      if (!loaded || loaded.isCorrupt || loaded.isStale) return undefined;
      const { revision, sequence, baseExampleCount, incrementalExampleCount } = loaded;
      const bytes = this.operations.serialize(loaded.model);
      const model = bytes && new Blob([bytes as BlobPart]);
      return { loaded, snapshot: { model, revision, sequence, baseExampleCount, incrementalExampleCount } };
    });
    if (!checkpoint) return;
    const { loaded, snapshot } = checkpoint;
    await this.services.snapshotStore.put(this.labelSetId, snapshot);
    loaded.unsavedCount = loaded.incrementalExampleCount - snapshot.incrementalExampleCount;
  }

  private async load(): Promise<LoadedModel<Model>> {
    const counters = { revision: 0, sequence: 0, baseExampleCount: 0, incrementalExampleCount: 0, unsavedCount: 0 };
    const reading = this.readSnapshot();
    const [assets] = await Promise.all([this.services.getAssets(), reading.catch(() => undefined)]);
    try {
      const { snapshot, bytes } = await reading;
      const model = bytes ? this.operations.restore(assets, bytes) : this.operations.createEmpty(assets);
      return { ...counters, ...snapshot, model, isCorrupt: false, isStale: false };
    } catch (error) {
      console.warn(error);
      return { ...counters, model: this.operations.createEmpty(assets), isCorrupt: true, isStale: false };
    }
  }

  private async readSnapshot(): Promise<{ snapshot?: Snapshot; bytes?: Uint8Array }> {
    const snapshot = await this.services.snapshotStore.get(this.labelSetId);
    return { snapshot, bytes: snapshot?.model && new Uint8Array(await snapshot.model.arrayBuffer()) };
  }

  private async replayExamples(loaded: LoadedModel<Model>): Promise<void> {
    const { exampleStore } = this.services;
    this.isDirty = false;
    try {
      const [stats, examples] = await Promise.all([
        exampleStore.getStats(),
        exampleStore.listExamplesAfter(this.labelSetId, loaded.sequence),
      ]);
      // Without a snapshot, the replay could cover the whole store, which is a task for the worker.
      const isTooLong = loaded.baseExampleCount === 0 && examples.length > 2 * REBUILD_GROWTH.minCount;
      const needsRebuild = loaded.isCorrupt || isTooLong;
      loaded.isStale ||= needsRebuild || loaded.revision !== getRevision(stats, this.labelSetId);
      for (const batch of chunk(needsRebuild ? [] : examples, REPLAY_BATCH_SIZE)) {
        const messages = await exampleStore.getExtracts(batch);
        for (const [index, { label, sequence = 0 }] of batch.entries()) {
          const message = messages[index];
          if (message && !this.operations.learn(loaded.model, message, label)) loaded.isStale = true;
          loaded.sequence = sequence;
          loaded.incrementalExampleCount++;
          loaded.unsavedCount++;
        }
      }
    } catch (error) {
      this.isDirty = true;
      throw error;
    }
  }
}
