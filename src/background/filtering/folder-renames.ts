import { renameFolderId, renameInSettings } from "../../policy/folder-rename.ts";
import type { Folder } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";

export type RenameDependencies = Dependencies<
  | "eventQueue"
  | "stateStore"
  | "settingsService"
  | "folderService"
  | "exampleService"
  | "categorySync"
  | "folderIndexes"
  | "eventProcessor"
>;

/** Updates every stored reference to a folder that was renamed or moved, and to its descendants. */
export function handleFolderRename(
  services: RenameDependencies,
  oldFolder: Pick<Folder, "id">,
  newFolder: Folder,
): Promise<void> {
  return services.eventQueue.add(async () => {
    // Deleting a folder moves it to the Trash, which must not become a destination for mail.
    if ((await services.folderService.resolveFolderRef(newFolder)).kind === "trash") return;
    const rename = { oldId: oldFolder.id, newId: newFolder.id, newAccountId: newFolder.accountId };
    await services.settingsService.updateSettings((settings) => renameInSettings(settings, rename));
    await services.categorySync.renameFolder(rename);
    await services.folderIndexes.renameFolder(rename);
    await services.exampleService.renameFolder(rename);
    await services.eventProcessor.renameFolder(rename);
    const spamLikeIds = (await services.stateStore.get("spamLikeFolderIds"))?.map((id) => renameFolderId(id, rename));
    if (spamLikeIds) await services.stateStore.put("spamLikeFolderIds", spamLikeIds);
  });
}
