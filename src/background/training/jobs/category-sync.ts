import { NO_CATEGORY } from "../../../classifier/category-classifier.ts";
import { getCategoryTag } from "../../../policy/categories.ts";
import { type FolderRename, renameInCategorySource } from "../../../policy/folder-rename.ts";
import { isSortingLabelSet, JUNK_LABEL_SET_ID } from "../../../policy/label-sets.ts";
import { listMoves } from "../../../policy/message-state/record.ts";
import type { Category, CategorySet, Settings } from "../../../policy/settings.ts";
import { getStatusTag } from "../../../policy/tags.ts";
import type { Example } from "../../../storage/example.ts";
import { listLabelSetIds } from "../../../storage/example-stats.ts";
import type { State } from "../../../storage/state-store.ts";
import type { Dependencies } from "../../services.ts";
import type { CollectLimits, ExampleSource } from "../example-collector.ts";
import type { Job } from "../job-runner.ts";

const LIMITS: CollectLimits = { maxCountPerSource: 300, maxTotalBytes: 200_000_000 };
const NEGATIVE_EXAMPLE_COUNT = 200;
const TAG_COLORS = ["#1565C0", "#6A1B9A", "#00796B", "#AD1457", "#5D4037", "#455A64"];

type CategorySources = State["categorySources"];

/** An excluded folder is a different source, so its category is collected again once it is included. */
function listSources({ categorySets, trainingExcludedFolderIds }: Settings): CategorySources {
  const describeSource = (examples: Category["examples"]) =>
    JSON.stringify(
      "folderId" in examples && trainingExcludedFolderIds.includes(examples.folderId) ? { isExcluded: true } : examples,
    );
  return categorySets.flatMap(({ id: labelSetId, categories }) =>
    categories.map(({ id: label, examples }) => ({ labelSetId, label, source: describeSource(examples) })),
  );
}

function findSource(sources: CategorySources, labelSetId: string, label: string): string | undefined {
  return sources.find((entry) => entry.labelSetId === labelSetId && entry.label === label)?.source;
}

/** Keeps the examples of the category sets consistent with the settings. */
export class CategorySync {
  constructor(
    private readonly services: Dependencies<
      | "mailClient"
      | "exampleStore"
      | "snapshotStore"
      | "stateStore"
      | "settingsService"
      | "folderService"
      | "jobRunner"
      | "modelRegistry"
      | "modelMaintenance"
      | "exampleCollector"
    >,
  ) {}

  /** Collects the examples of new and changed categories, or with `shouldCollectAll` of all. */
  async syncCategories({ shouldCollectAll = false } = {}): Promise<void> {
    const { jobRunner, modelRegistry, modelMaintenance } = this.services;
    const { categorySets, defined, collected } = await this.loadSources();
    for (const { id } of categorySets) modelRegistry.ensureCategoryCache(id);
    const isUnchanged = JSON.stringify(defined) === JSON.stringify(collected);
    if (isUnchanged && (!shouldCollectAll || collected.length === 0)) return;
    await jobRunner.runJob("categories", (job) =>
      jobRunner
        .withExtractCleanup(() => this.runSync(job, shouldCollectAll))
        .finally(() => modelMaintenance.schedule()),
    );
  }

  /** Without this, a renamed folder would count as a new source. */
  async renameFolder(rename: FolderRename): Promise<void> {
    const sources = (await this.loadSources()).collected.map((entry) => ({
      ...entry,
      source: JSON.stringify(renameInCategorySource(JSON.parse(entry.source), rename)),
    }));
    await this.services.stateStore.put("categorySources", sources);
  }

  private async loadSources() {
    const [settings, collected = []] = await Promise.all([
      this.services.settingsService.getSettings(),
      this.services.stateStore.get("categorySources"),
    ]);
    return { categorySets: settings.categorySets, defined: listSources(settings), collected };
  }

  private async runSync(job: Job, shouldCollectAll: boolean): Promise<void> {
    const { modelRegistry, snapshotStore, stateStore, modelMaintenance } = this.services;
    const { categorySets, defined, collected } = await this.loadSources();
    const isSetDeleted = (labelSetId: string) => !defined.some((entry) => entry.labelSetId === labelSetId);
    await this.deleteCategoryExamples(({ labelSetId, label, isUserLabel }) => {
      if (label === NO_CATEGORY) return isSetDeleted(labelSetId);
      const [oldSource, source] = [findSource(collected, labelSetId, label), findSource(defined, labelSetId, label)];
      return source === undefined || (oldSource !== undefined && oldSource !== source && !isUserLabel);
    });
    for (const { labelSetId } of collected.filter((entry) => isSetDeleted(entry.labelSetId))) {
      modelRegistry.removeCategoryCache(labelSetId);
      await snapshotStore.delete(labelSetId);
    }
    let isComplete = true;
    for (const set of categorySets) {
      const hasChanged = ({ id }: Category) => findSource(collected, set.id, id) !== findSource(defined, set.id, id);
      const categories = set.categories.filter((category) => shouldCollectAll || hasChanged(category));
      if (categories.length > 0) isComplete = (await this.collectSet(set, categories, job)) && isComplete;
    }
    if (isComplete) await stateStore.put("categorySources", defined);
    await modelMaintenance.rebuildOutdated(job);
  }

  private async deleteCategoryExamples(isObsolete: (example: Example) => boolean): Promise<void> {
    const { exampleStore } = this.services;
    for (const labelSetId of listLabelSetIds(await exampleStore.getStats())) {
      if (labelSetId === JUNK_LABEL_SET_ID || isSortingLabelSet(labelSetId)) continue;
      await exampleStore.runTransaction(async (transaction) =>
        transaction.deleteExamples((await transaction.listExamples(labelSetId)).filter(isObsolete)),
      );
    }
  }

  private async collectSet(set: CategorySet, categories: readonly Category[], job: Job): Promise<boolean> {
    const { mailClient, settingsService, folderService, exampleCollector, exampleStore } = this.services;
    await mailClient.ensureTags(
      set.categories.map((category, index) => ({
        key: getCategoryTag(category),
        name: category.name,
        color: TAG_COLORS[index % TAG_COLORS.length] as string,
      })),
    );
    const { trainingExcludedFolderIds } = await settingsService.getSettings();
    const folders = await mailClient.listFolders();
    const includedFolders = folders.filter(({ id }) => !trainingExcludedFolderIds.includes(id));
    const tagSearchFolders = await folderService.excludeKinds(includedFolders, ["junk", "trash"]);
    const sources = categories.map(
      ({ id: label, examples }): ExampleSource => ({
        label,
        ...("tag" in examples
          ? { folders: tagSearchFolders, filter: { tags: { mode: "any", tags: { [examples.tag]: true } } } }
          : { folders: includedFolders.filter(({ id }) => id === examples.folderId) }),
        acceptsHeader: ({ junk, tags }) => !junk && getStatusTag(tags) !== "autoJunked",
        // The add-on's own tags and moves are not examples.
        acceptsMessage: ({ folder }, _, record) =>
          "tag" in examples
            ? !record?.tags?.includes(examples.tag)
            : !listMoves(record).some(({ to }) => to.folderId === folder.id),
      }),
    );
    const sourceFolders = sources.flatMap((source) => (source.filter ? [] : source.folders));
    await folderService.syncUnopened(sourceFolders, job.signal);
    const isComplete = await exampleCollector.collectExamples(
      { labelSetId: set.id, sources, limits: LIMITS, storeBatch: (batch) => exampleStore.upsertBatch(batch) },
      job,
    );
    await this.selectNegativeExamples(set.id, trainingExcludedFolderIds);
    return isComplete;
  }

  /** Ham from other senders represents mail that belongs to no category. Its extracts are stored already. */
  private async selectNegativeExamples(labelSetId: string, excludedFolderIds: readonly string[]): Promise<void> {
    const { exampleStore } = this.services;
    await exampleStore.runTransaction(async (transaction) => {
      const examples = await transaction.listExamples(labelSetId);
      const senders = new Set(examples.filter(({ label }) => label !== NO_CATEGORY).map(({ sender }) => sender));
      await transaction.deleteExamples(
        examples.filter(({ label, isUserLabel }) => label === NO_CATEGORY && !isUserLabel),
      );
      const upserts = (await transaction.listExamples(JUNK_LABEL_SET_ID))
        .filter(
          ({ label, sender, folderId }) =>
            label === "ham" && !senders.has(sender) && !excludedFolderIds.includes(folderId),
        )
        .sort((a, b) => b.time - a.time)
        .slice(0, NEGATIVE_EXAMPLE_COUNT)
        .map((example) => ({ example: { ...example, labelSetId, label: NO_CATEGORY, isUserLabel: false } }));
      await transaction.upsertExamples(upserts, { mode: "batch" });
    });
  }
}
