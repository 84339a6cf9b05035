import { resolveFolderRoles } from "../../policy/folder-roles.ts";
import type { SortingSet } from "../../policy/settings.ts";
import type { Account } from "../../thunderbird/mail-client.ts";
import type { Folder } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";

/** Thunderbird names the folders in an archive by year or month. */
const DATE_NAME = /^\d{4}(-\d\d)?$/;

export function isLocalAccount({ type }: Account): boolean {
  return type === "local" || type === "none";
}

/** A snapshot of the folder tree, as sorting sees it. */
export interface FolderTree {
  accounts: Account[];
  folders: Folder[];
  /** Whether `folder` is in an account that `set` may move mail to. */
  isInScope(set: Scope, folder: Folder): boolean;
  /** The folders that `set` learns and may move mail to. */
  listDestinations(set: Scope): Folder[];
  /** The folders that hold the mail which the user has not filed: the Inbox and archives by date. */
  listUnfiled(set: Scope): Folder[];
}

type Scope = Pick<SortingSet, "accountId" | "includesLocalFolders">;

export async function loadFolderTree({
  mailClient,
  settingsService,
}: Dependencies<"mailClient" | "settingsService">): Promise<FolderTree> {
  const [settings, accounts, folders] = await Promise.all([
    settingsService.getSettings(),
    mailClient.listAccounts(),
    mailClient.listFolders(),
  ]);
  const roles = resolveFolderRoles(folders, settings);
  const localAccountIds = accounts.filter(isLocalAccount).map(({ id }) => id);
  const learnable = folders.filter(({ id }) => !settings.trainingExcludedFolderIds.includes(id));
  const isInScope: FolderTree["isInScope"] = (set, { accountId }) =>
    accountId === set.accountId || (set.includesLocalFolders === true && localAccountIds.includes(accountId));
  const isTopicArchive = ({ id, name }: Folder) =>
    roles.get(id) === "archive" && roles.get(id.slice(0, id.lastIndexOf("/"))) === "archive" && !DATE_NAME.test(name);
  const isDestination = (folder: Folder) => roles.get(folder.id) === "other" || isTopicArchive(folder);
  const isUnfiled = (folder: Folder) =>
    ["inbox", "archive"].includes(roles.get(folder.id) ?? "") && !isDestination(folder);
  return {
    accounts,
    folders,
    isInScope,
    listDestinations: (set) => learnable.filter((folder) => isInScope(set, folder) && isDestination(folder)),
    listUnfiled: (set) => learnable.filter((folder) => folder.accountId === set.accountId && isUnfiled(folder)),
  };
}
