// The requests of the sorting screen.
import { createSortingSetId } from "../../policy/label-sets.ts";
import { findSortingSet } from "../../policy/sorting.ts";
import type { SortingAccountView, SortingOverview, SortingRequests } from "../../protocol/sorting.ts";
import { countExamples } from "../../storage/example-stats.ts";
import type { Account } from "../../thunderbird/mail-client.ts";
import type { Dependencies } from "../services.ts";
import { isLocalAccount, loadFolderTree } from "./sorting-folders.ts";

type Params<Name extends keyof SortingRequests> = Parameters<SortingRequests[Name]>[0];
type UpdateDependencies = Dependencies<"settingsService" | "sortingSync" | "jobRunner">;

export async function getSortingOverview(
  services: Dependencies<
    "mailClient" | "settingsService" | "stateStore" | "exampleStore" | "jobRunner" | "folderPredictor"
  >,
): Promise<SortingOverview> {
  const { settingsService, stateStore, exampleStore, jobRunner, folderPredictor } = services;
  // A job that ends during the reads below is still reported, as their results may predate it.
  const progressBefore = jobRunner.progress;
  const [settings, tree, stats, isPaused = false] = await Promise.all([
    settingsService.getSettings(),
    loadFolderTree(services),
    exampleStore.getStats(),
    stateStore.get("isSortingPaused"),
  ]);
  const hasLocalDestinations = tree.accounts
    .filter(isLocalAccount)
    .some(({ id }) => tree.listDestinations({ accountId: id }).length > 0);
  const createView = async (account: Account): Promise<SortingAccountView> => {
    const { id: accountId, name: accountName } = account;
    const set = findSortingSet(settings, accountId);
    const qualities = set ? await folderPredictor.getQualities(set) : [];
    const folders = tree.listDestinations(set ?? { accountId }).map(({ id: folderId }) => {
      const entry = set?.folders.find((folder) => folder.folderId === folderId);
      return {
        folderId,
        mode: entry?.mode,
        exampleCount: entry ? countExamples(stats, set?.id, entry.label) : 0,
        quality: qualities.find(({ label }) => label === entry?.label),
      };
    });
    const canIncludeLocal = hasLocalDestinations && !isLocalAccount(account);
    const includesLocalFolders = canIncludeLocal ? set?.includesLocalFolders === true : undefined;
    return { accountId, accountName, isEnabled: set !== undefined, includesLocalFolders, folders };
  };
  const accounts = await Promise.all(tree.accounts.map(createView));
  return { accounts, isPaused, progress: jobRunner.progress ?? progressBefore };
}

export async function enableSorting(
  { settingsService, sortingSync, jobRunner }: UpdateDependencies,
  { accountId, includesLocalFolders }: Params<"enableSorting">,
): Promise<void> {
  await settingsService.updateSettings((settings) => {
    const existing = findSortingSet(settings, accountId);
    const set = existing ?? { id: createSortingSetId(), accountId, folders: [] };
    const others = settings.sortingSets.filter((other) => other !== existing);
    return { sortingSets: [...others, includesLocalFolders === undefined ? set : { ...set, includesLocalFolders }] };
  });
  await sortingSync.updateFolderLists();
  sortingSync.syncFolders({ shouldCollectAll: true }).catch(jobRunner.reportError);
}

export async function disableSorting(
  { settingsService, sortingSync, jobRunner }: UpdateDependencies,
  { accountId }: Params<"disableSorting">,
): Promise<void> {
  await settingsService.updateSettings(({ sortingSets }) => ({
    sortingSets: sortingSets.filter((set) => set.accountId !== accountId),
  }));
  sortingSync.deleteObsoleteData().catch(jobRunner.reportError);
}

export async function setSortingModes(
  { settingsService, sortingSync }: UpdateDependencies,
  { accountId, modesByFolderId }: Params<"setSortingModes">,
): Promise<void> {
  const set = findSortingSet(await settingsService.getSettings(), accountId);
  if (!set) return;
  await sortingSync.updateSet(set.id, (current) => ({
    ...current,
    folders: current.folders.map((folder) => ({ ...folder, mode: modesByFolderId[folder.folderId] ?? folder.mode })),
  }));
}
