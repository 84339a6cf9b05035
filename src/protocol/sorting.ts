import type { LabelQuality } from "../classifier/training/filing-quality.ts";
import type { SortingMode } from "../policy/settings.ts";
import type { JobProgress } from "./training.ts";

export interface SortingFolderView {
  folderId: string;
  /** Missing until the account has a sorting set, and for a folder beyond `MAX_SORTING_FOLDER_COUNT`. */
  mode?: SortingMode;
  exampleCount: number;
  /** Missing until a model has been trained on the folder. */
  quality?: LabelQuality;
}

export interface SortingAccountView {
  accountId: string;
  accountName: string;
  /** Whether it has a sorting set. */
  isEnabled: boolean;
  /** Missing if there is no folder in Local Folders to include, or the account is Local Folders. */
  includesLocalFolders?: boolean;
  folders: SortingFolderView[];
}

export interface SortingOverview {
  accounts: SortingAccountView[];
  /** The user has cancelled reading the folders, or has deleted all data. */
  isPaused: boolean;
  progress?: JobProgress;
}

export interface FolderSuggestion {
  folderId: string;
  name: string;
  /** Every message is in it already. */
  isCurrent: boolean;
}

export interface FilingResult {
  filedCount: number;
  skippedCount: number;
  /** The names of the folders that got mail. */
  folderNames: string[];
  /** For `undoMoves`. */
  batchId: string;
}

export interface SortingRequests {
  getSortingOverview(): SortingOverview;
  /** Creates the account's sorting set if it has none, and starts reading its folders. */
  enableSorting(params: { accountId: string; includesLocalFolders?: boolean }): undefined;
  /** Deletes the account's sorting set and its examples. */
  disableSorting(params: { accountId: string }): undefined;
  setSortingModes(params: { accountId: string; modesByFolderId: Record<string, SortingMode> }): undefined;
  /** The three likeliest folders for these messages together, the likeliest first. */
  suggestFolders(params: { messageIds: number[] }): FolderSuggestion[];
  /** Moves the messages to `folderId`, or without it each to its likeliest folder, and trains on that. */
  fileMessages(params: { messageIds: number[]; folderId?: string }): FilingResult;
}
