import { NO_CATEGORY } from "../../../classifier/category-classifier.ts";
import { chunk, sum } from "../../../lib/collections.ts";
import { DAY_MS } from "../../../lib/duration.ts";
import { isSortingLabelSet } from "../../../policy/label-sets.ts";
import type { SortingSet } from "../../../policy/settings.ts";
import { addSortingFolders, MAX_SORTING_FOLDER_COUNT } from "../../../policy/sorting.ts";
import { countExamples, listLabelSetIds } from "../../../storage/example-stats.ts";
import type { State } from "../../../storage/state-store.ts";
import type { Folder } from "../../../thunderbird/message-header.ts";
import type { Dependencies } from "../../services.ts";
import type { Job } from "../job-runner.ts";
import { collectFiledMail, collectUnfiledMail, type LabeledFolder } from "../sorting-collector.ts";
import { type FolderTree, loadFolderTree } from "../sorting-folders.ts";

/** Mail that a server or another device has filed is learned after at most this long. */
const REFRESH_INTERVAL_MS = DAY_MS;
/** A server syncs few folders at a time, and one that still waits would list as empty. */
const SYNC_BATCH_SIZE = 20;

type SetProgress = State["sortingProgress"][string];

interface SetWork {
  set: SortingSet;
  tree: FolderTree;
  progress?: SetProgress;
  changed: LabeledFolder[];
  isRefreshDue: boolean;
  isDue: boolean;
}

/** Keeps the sorting sets and their examples consistent with the folders. */
export class SortingSync {
  constructor(
    private readonly services: Dependencies<
      | "clock"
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

  /** Adds the new folders, and collects the examples that are due. `shouldCollectAll` also ends a pause. */
  async syncFolders({ shouldCollectAll = false } = {}): Promise<void> {
    const { settingsService, stateStore, jobRunner, modelMaintenance } = this.services;
    if ((await settingsService.getSettings()).sortingSets.length === 0) return;
    if (shouldCollectAll) await stateStore.delete("isSortingPaused");
    await this.updateFolderLists();
    if (await stateStore.get("isSortingPaused")) return;
    if (!shouldCollectAll && !(await this.findWork()).some(({ isDue }) => isDue)) return;
    let signal: AbortSignal | undefined;
    const isCompleted = await jobRunner.runJob("categories", (job) => {
      signal = job.signal;
      return jobRunner
        .withExtractCleanup(() => this.runSync(job, shouldCollectAll))
        .finally(() => modelMaintenance.schedule());
    });
    if (!isCompleted && signal?.aborted !== false) await this.pause();
  }

  /** No folder is read until the user asks for it again. */
  pause(): Promise<void> {
    return this.services.stateStore.put("isSortingPaused", true);
  }

  /** Deletes the examples, models and progress that no sorting set refers to. */
  deleteObsoleteData(): Promise<void> {
    const { jobRunner, modelMaintenance } = this.services;
    return jobRunner.queue
      .add(() => jobRunner.withExtractCleanup(() => this.deleteObsoleteExamples()))
      .then(() => modelMaintenance.schedule());
  }

  async updateSet(setId: string, update: (set: SortingSet) => SortingSet): Promise<void> {
    await this.services.settingsService.updateSettings(({ sortingSets }) => ({
      sortingSets: sortingSets.map((set) => (set.id === setId ? update(set) : set)),
    }));
  }

  /** Adds an entry for each new folder, the largest first, and removes those of folders that are out of scope. */
  async updateFolderLists(): Promise<void> {
    const { sortingSets } = await this.services.settingsService.getSettings();
    if (sortingSets.length === 0) return;
    const tree = await loadFolderTree(this.services);
    for (const set of sortingSets) {
      const listedIds = new Set(set.folders.map(({ folderId }) => folderId));
      const destinations = tree.listDestinations(set);
      const unlisted = destinations.filter(({ id }) => !listedIds.has(id));
      const remainingCapacity = MAX_SORTING_FOLDER_COUNT - (destinations.length - unlisted.length);
      const added = await this.selectLargest(unlisted, remainingCapacity);
      const removed = tree.folders.filter((folder) => listedIds.has(folder.id) && !tree.isInScope(set, folder));
      if (added.length + removed.length === 0) continue;
      await this.updateSet(set.id, (current) => {
        const retained = current.folders.filter(({ folderId }) => !removed.some(({ id }) => id === folderId));
        return { ...current, folders: addSortingFolders(retained, added) };
      });
    }
  }

  private async selectLargest(folders: readonly Folder[], maxCount: number): Promise<readonly Folder[]> {
    if (maxCount <= 0) return [];
    if (folders.length <= maxCount) return folders;
    const counted = await this.countMessages(folders.map((folder) => ({ folder })));
    counted.sort((a, b) => b.messageCount - a.messageCount);
    return counted.slice(0, maxCount).map(({ folder }) => folder);
  }

  private countMessages<Item extends { folder: Folder }>(items: readonly Item[]) {
    const { mailClient } = this.services;
    return Promise.all(
      items.map(async (item) => ({
        ...item,
        messageCount: await mailClient.getMessageCount(item.folder.id).catch(() => 0),
      })),
    );
  }

  private listLabeledFolders(set: SortingSet, tree: FolderTree): Promise<LabeledFolder[]> {
    const labels = new Map(set.folders.map(({ folderId, label }) => [folderId, label]));
    return this.countMessages(
      tree.listDestinations(set).flatMap((folder) => {
        const label = labels.get(folder.id);
        return label === undefined ? [] : { label, folder };
      }),
    );
  }

  /** Returns, for each set of an existing account, the folders that have changed since they were read. */
  private async findWork(): Promise<SetWork[]> {
    const { clock, settingsService, stateStore, exampleStore } = this.services;
    const [{ sortingSets }, tree, progressBySetId = {}, stats] = await Promise.all([
      settingsService.getSettings(),
      loadFolderTree(this.services),
      stateStore.get("sortingProgress"),
      exampleStore.getStats(),
    ]);
    const sets = sortingSets.filter(({ accountId }) => tree.accounts.some(({ id }) => id === accountId));
    return Promise.all(
      sets.map(async (set) => {
        const progress = progressBySetId[set.id];
        const isRefreshDue = !progress || clock.now() - progress.refreshedAt >= REFRESH_INTERVAL_MS;
        const isChanged = ({ label, messageCount }: LabeledFolder) => {
          const previousCount = progress?.messageCounts[label];
          if (messageCount === (previousCount ?? 0)) return false;
          return isRefreshDue || !previousCount || countExamples(stats, set.id, label) === 0;
        };
        const changed = (await this.listLabeledFolders(set, tree)).filter(isChanged);
        return { set, tree, progress, changed, isRefreshDue, isDue: isRefreshDue || changed.length > 0 };
      }),
    );
  }

  private async runSync(job: Job, shouldCollectAll: boolean): Promise<void> {
    for (const work of await this.findWork()) {
      if (work.isDue || shouldCollectAll) await this.collectSet(work, shouldCollectAll || !work.progress, job);
    }
    await this.deleteObsoleteExamples();
    await this.services.modelMaintenance.rebuildOutdated(job);
  }

  /** Stores the progress only if the mail was available, so that the next sync tries again otherwise. */
  private async collectSet(work: SetWork, isFullRead: boolean, job: Job): Promise<void> {
    const { clock, stateStore, folderService, modelRegistry } = this.services;
    const { set, tree, progress } = work;
    const labelSetId = set.id;
    modelRegistry.ensureCategoryCache(labelSetId);
    const selected = (isFullRead ? await this.listLabeledFolders(set, tree) : work.changed).map(({ folder }) => folder);
    for (const [index, batch] of chunk(selected, SYNC_BATCH_SIZE).entries()) {
      job.reportProgress("listing", index * SYNC_BATCH_SIZE, selected.length);
      await folderService.syncUnopened(batch, job.signal);
    }

    // The syncs have changed the counts.
    const all = await this.listLabeledFolders(set, tree);
    const previousCounts = isFullRead ? {} : (progress?.messageCounts ?? {});
    const folders = all
      .filter(({ folder }) => selected.includes(folder))
      .map((item) => ({ ...item, previousCount: previousCounts[item.label] }));
    const totalMessageCount = sum(all.map(({ messageCount }) => messageCount));
    const isRefresh = isFullRead || work.isRefreshDue;
    const unfiled = isRefresh ? tree.listUnfiled(set) : [];
    const results = [
      await collectFiledMail(this.services, { labelSetId, folders, totalMessageCount }, job),
      await collectUnfiledMail(this.services, { labelSetId, folders: unfiled, isFullRead }, job),
    ];
    if (results.includes(false)) return;

    const counts = all.map(({ label, folder, messageCount }) => [
      label,
      selected.includes(folder) ? messageCount : (previousCounts[label] ?? 0),
    ]);
    const next: SetProgress = {
      messageCounts: Object.fromEntries(counts),
      refreshedAt: isRefresh ? clock.now() : (progress?.refreshedAt ?? 0),
      missingLabels: work.isRefreshDue ? await this.pruneFolders(set, tree, progress) : (progress?.missingLabels ?? []),
    };
    await stateStore.put("sortingProgress", { ...(await stateStore.get("sortingProgress")), [labelSetId]: next });
  }

  /**
   * Removes the folders that the previous refresh missed too, and returns the labels of the other missing ones. A folder
   * that is missing once may be being renamed.
   */
  private async pruneFolders(set: SortingSet, tree: FolderTree, progress: SetProgress | undefined): Promise<string[]> {
    const existingIds = new Set(tree.folders.map(({ id }) => id));
    const missingLabels = set.folders.flatMap(({ folderId, label }) => (existingIds.has(folderId) ? [] : label));
    const deletedLabels = missingLabels.filter((label) => progress?.missingLabels.includes(label));
    if (deletedLabels.length > 0) {
      await this.updateSet(set.id, (current) => ({
        ...current,
        folders: current.folders.filter(({ label }) => !deletedLabels.includes(label)),
      }));
    }
    return missingLabels.filter((label) => !deletedLabels.includes(label));
  }

  private async deleteObsoleteExamples(): Promise<void> {
    const { settingsService, exampleStore, modelRegistry, snapshotStore, stateStore } = this.services;
    const [{ sortingSets }, stats] = await Promise.all([settingsService.getSettings(), exampleStore.getStats()]);
    const progressBySetId = (await stateStore.get("sortingProgress")) ?? {};
    const storedSetIds = [...listLabelSetIds(stats).filter(isSortingLabelSet), ...Object.keys(progressBySetId)];
    for (const labelSetId of new Set(storedSetIds)) {
      const set = sortingSets.find(({ id }) => id === labelSetId);
      const labels = new Set(set && [NO_CATEGORY, ...set.folders.map(({ label }) => label)]);
      if (stats.counts.some((entry) => entry.labelSetId === labelSetId && !labels.has(entry.label))) {
        await exampleStore.runTransaction(async (transaction) =>
          transaction.deleteExamples(
            (await transaction.listExamples(labelSetId)).filter(({ label }) => !labels.has(label)),
          ),
        );
        modelRegistry.invalidateAll();
      }
      if (set) continue;
      modelRegistry.removeCategoryCache(labelSetId);
      await snapshotStore.delete(labelSetId);
      delete progressBySetId[labelSetId];
      await stateStore.put("sortingProgress", progressBySetId);
    }
  }
}
