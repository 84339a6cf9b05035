import { type FolderRole, getDeclaredRole, resolveFolderRoles } from "../policy/folder-roles.ts";
import type { FolderView } from "../protocol/filtering.ts";
import { getOwnKind } from "./folder-service.ts";
import type { Dependencies } from "./services.ts";

/** Lists the folders for the options page, in the order of their accounts. */
export async function listFolderViews({
  mailClient,
  stateStore,
  settingsService,
}: Dependencies<"mailClient" | "stateStore" | "settingsService">): Promise<FolderView[]> {
  const [settings, accounts, folders, spamLikeIds = []] = await Promise.all([
    settingsService.getSettings(),
    mailClient.listAccounts(),
    mailClient.listFolders(),
    stateStore.get("spamLikeFolderIds"),
  ]);
  const roles = resolveFolderRoles(folders, settings);
  return accounts.flatMap(({ id: accountId, name: accountName }) =>
    folders
      .filter((folder) => folder.accountId === accountId)
      .map((folder) => {
        const { id, path, name } = folder;
        const [kind, role] = [getOwnKind(folder, settings), roles.get(id) as FolderRole];
        const isRoleDeclared = getDeclaredRole(folder) !== undefined;
        const isSpamLike = spamLikeIds.includes(id) && !settings.folderRoles.some(({ folderId }) => folderId === id);
        return { id, accountId, accountName, path, name, kind, role, isRoleDeclared, isSpamLike };
      }),
  );
}
