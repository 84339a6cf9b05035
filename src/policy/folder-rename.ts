// A folder's id contains its path, so renaming or moving a folder changes its id and those of its descendants.
import type { FolderRef, MessageRecord } from "./message-state/types.ts";
import type { Category, Settings, SortingFolder } from "./settings.ts";

export interface FolderRename {
  oldId: string;
  newId: string;
  newAccountId: string;
}

export function renameFolderId(folderId: string, { oldId, newId }: FolderRename): string {
  return folderId === oldId || folderId.startsWith(`${oldId}/`) ? newId + folderId.slice(oldId.length) : folderId;
}

export function renameFolderRef(folder: FolderRef, rename: FolderRename): FolderRef {
  return { ...folder, folderId: renameFolderId(folder.folderId, rename) };
}

export function renameInCategorySource(source: Category["examples"], rename: FolderRename): Category["examples"] {
  return "folderId" in source ? { folderId: renameFolderId(source.folderId, rename) } : source;
}

/** Drops an entry that has a new id already: that of a deleted folder, or one added before the rename was reported. */
function renameInSortingFolders(
  folders: readonly SortingFolder[],
  mapId: (folderId: string) => string,
): SortingFolder[] {
  const renamed = folders.map((folder) => ({ ...folder, folderId: mapId(folder.folderId) }));
  const isRenamed = (_: SortingFolder, index: number) => renamed[index]?.folderId !== folders[index]?.folderId;
  const newIds = new Set(renamed.filter(isRenamed).map(({ folderId }) => folderId));
  return renamed.filter((folder, index) => isRenamed(folder, index) || !newIds.has(folder.folderId));
}

export function renameInSettings(settings: Settings, rename: FolderRename): Settings {
  return mapFolderIds(settings, (folderId) => renameFolderId(folderId, rename));
}

/** Replaces every folder id in `settings`. Renaming, importing and the check for missing folders all depend on this. */
export function mapFolderIds(settings: Settings, mapId: (folderId: string) => string): Settings {
  const accounts = Object.entries(settings.accounts).map(([accountId, account]) => [
    accountId,
    { ...account, junkFolderId: account.junkFolderId && mapId(account.junkFolderId) },
  ]);
  const mapCategory = (category: Category): Category => ({
    ...category,
    examples: "folderId" in category.examples ? { folderId: mapId(category.examples.folderId) } : category.examples,
    moveToFolderId: category.moveToFolderId && mapId(category.moveToFolderId),
  });
  return {
    ...settings,
    accounts: Object.fromEntries(accounts),
    filteredFolderIds: settings.filteredFolderIds.map(mapId),
    trainingExcludedFolderIds: settings.trainingExcludedFolderIds.map(mapId),
    folderRoles: settings.folderRoles.map((entry) => ({ ...entry, folderId: mapId(entry.folderId) })),
    sortingSets: settings.sortingSets.map((set) => ({ ...set, folders: renameInSortingFolders(set.folders, mapId) })),
    categorySets: settings.categorySets.map((set) => ({ ...set, categories: set.categories.map(mapCategory) })),
  };
}

export function listFolderIds(settings: Settings): string[] {
  const folderIds = new Set<string>();
  mapFolderIds(settings, (folderId) => {
    folderIds.add(folderId);
    return folderId;
  });
  return [...folderIds];
}

/** Splits "account1://Lists/News" into "account1" and "/Lists/News". */
export function parseFolderId(folderId: string): { accountId: string; path: string } {
  const [accountId = "", ...rest] = folderId.split(":/");
  return { accountId, path: rest.join(":/") };
}

export function renameInRecord(record: MessageRecord, rename: FolderRename): MessageRecord {
  const copies = record.copies.map(({ move, ...copy }) => {
    const folder = renameFolderRef(copy.folder, rename);
    return {
      ...copy,
      folder,
      accountId: folder.folderId === copy.folder.folderId ? copy.accountId : rename.newAccountId,
      move: move && { ...move, from: renameFolderRef(move.from, rename), to: renameFolderRef(move.to, rename) },
    };
  });
  return { ...record, copies };
}
