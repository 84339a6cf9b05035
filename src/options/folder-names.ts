import { translate } from "../i18n/translate.ts";
import { HAM_ROLES } from "../policy/folder-roles.ts";
import type { FolderView } from "../protocol/filtering.ts";

export function formatFolderPath({ path, name }: FolderView): string {
  return [...path.split("/").slice(1, -1), name].join(" / ");
}

export function formatFolderName(folders: readonly FolderView[], id: string): string {
  const folder = folders.find((other) => other.id === id);
  return folder ? `${folder.accountName}: ${formatFolderPath(folder)}` : translate("folderNotFound");
}

/** Formats the folders of `move`. Within one account, only `from` names the account, and only if there are several. */
export function formatMoveFolders(folders: readonly FolderView[], move: { from: string; to: string }) {
  const [from, to] = [move.from, move.to].map((id) => folders.find((folder) => folder.id === id));
  const names = { from: formatFolderName(folders, move.from), to: formatFolderName(folders, move.to) };
  if (!from || from.accountId !== to?.accountId) return names;
  const hasSeveralInboxes = folders.filter(({ kind }) => kind === "inbox").length > 1;
  return { from: hasSeveralInboxes ? names.from : formatFolderPath(from), to: formatFolderPath(to) };
}

export function createFolderOptions(folders: readonly FolderView[]): [id: string, name: string][] {
  return folders.map((folder) => [folder.id, formatFolderName([folder], folder.id)]);
}

/** Whether the folder normally holds received mail that the user retains. */
export const isHamFolder = ({ role }: FolderView): boolean => HAM_ROLES.includes(role);
