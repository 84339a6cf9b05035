// Sorting into the user's own folders. Each account has at most one sorting set, whose labels are its folders.
import type { MessageLocation } from "./categories.ts";
import type { FolderKind } from "./message-state/types.ts";
import type { Settings, SortingFolder, SortingSet } from "./settings.ts";

export const MAX_SORTING_FOLDER_COUNT = 250;

/** A folder is suggested if it has this many examples, and this ratio of them had it among their top three. */
const SUGGESTION_MINIMUM = { exampleCount: 3, topThreeRecall: 0.3 };

export function findSortingSet({ sortingSets }: Settings, accountId: string): SortingSet | undefined {
  return sortingSets.find((set) => set.accountId === accountId);
}

export function isSuggested({ exampleCount, topThreeRecall }: typeof SUGGESTION_MINIMUM): boolean {
  return exampleCount >= SUGGESTION_MINIMUM.exampleCount && topThreeRecall >= SUGGESTION_MINIMUM.topThreeRecall;
}

/** Appends an entry for each of `added`. They are offered if any folder is, and never get mail automatically. */
export function addSortingFolders(
  folders: readonly SortingFolder[],
  added: readonly { id: string; path: string }[],
): SortingFolder[] {
  const mode = folders.some((folder) => folder.mode !== "off") ? "offer" : "off";
  const result = [...folders];
  for (const { id: folderId, path } of added) {
    if (result.some((folder) => folder.folderId === folderId)) continue;
    // A renamed folder retains its label, so a new folder's path may be in use.
    let label = path;
    for (let suffix = 2; result.some((folder) => folder.label === label); suffix++) label = `${path} ${suffix}`;
    result.push({ label, folderId, mode });
  }
  return result;
}

/**
 * Returns the label in one set that the user implies by moving a message: a folder, "none" if it went back to an Inbox,
 * or undefined if it implies nothing.
 */
export function inferSortingLabel(
  { folders }: SortingSet,
  before: Pick<MessageLocation, "folderId">,
  after: { folderId: string; kind: FolderKind },
): SortingFolder | "none" | undefined {
  if (before.folderId === after.folderId || after.kind === "trash" || after.kind === "junk") return undefined;
  const findFolder = (id: string) => folders.find(({ folderId }) => folderId === id);
  if (after.kind === "inbox") return findFolder(before.folderId) && "none";
  return findFolder(after.folderId);
}
