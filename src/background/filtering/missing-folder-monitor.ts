import pLimit from "p-limit";
import { DAY_MS } from "../../lib/duration.ts";
import { FOLDER_FAILURE_KINDS } from "../../policy/failures.ts";
import { listFolderIds, parseFolderId } from "../../policy/folder-rename.ts";
import type { Settings } from "../../policy/settings.ts";
import { collectPages, type Folder } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import { handleFolderRename, type RenameDependencies } from "./folder-renames.ts";

/** Thunderbird reports its own renames as a deletion too, and those are handled first. */
const CHECK_DELAY_MS = 3_000;
/** Thunderbird may list a folder's new name well before it drops the old one. */
const MAX_CANDIDATE_AGE_MS = 7 * DAY_MS;
const MAX_CANDIDATE_COUNT = 5;
const SAMPLE_SIZE = 5;

/** Omits the folders whose absence changes nothing: those that are only excluded, only offered, or only have a role. */
function listRequiredFolderIds(settings: Settings): string[] {
  return listFolderIds({
    ...settings,
    trainingExcludedFolderIds: [],
    folderRoles: settings.folderRoles.filter(({ role }) => role === "unsure"),
    sortingSets: settings.sortingSets.map((set) => ({
      ...set,
      folders: set.folders.filter(({ mode }) => mode === "move"),
    })),
  });
}

function getLeafName(folderId: string): string {
  return folderId.slice(folderId.lastIndexOf("/") + 1);
}

/**
 * Reports the folders that the settings name and that no longer exist. A rename on another device reaches Thunderbird as
 * one folder less and one more, so the settings first get the chance to follow it.
 */
export class MissingFolderMonitor {
  private readonly limit = pLimit(1);

  constructor(
    private readonly services: RenameDependencies &
      Dependencies<"clock" | "eventPage" | "mailClient" | "stateStore" | "exampleStore" | "scheduler" | "failureLog">,
  ) {
    services.scheduler.setHandler("checkFolders", () =>
      this.limit(() => services.eventPage.withKeepAlive(() => this.checkFolders())),
    );
  }

  scheduleCheck(): void {
    this.services.scheduler.schedule("checkFolders", CHECK_DELAY_MS);
  }

  private async checkFolders(): Promise<void> {
    const { mailClient, settingsService, eventQueue, failureLog } = this.services;
    // Waits for the renames that are queued.
    await eventQueue.add(async () => {});
    const folders = await mailClient.listFolders();
    const newFolders = await this.updateCreationTimes(folders);
    const folderIds = new Set(folders.map(({ id }) => id));
    const accountIds = new Set(folders.map(({ accountId }) => accountId));
    const isMissing = (id: string) => !folderIds.has(id) && accountIds.has(parseFolderId(id).accountId);
    for (const id of listFolderIds(await settingsService.getSettings())
      .filter(isMissing)
      .sort()) {
      const renamed = await this.findRenamedFolder(id, newFolders);
      if (renamed) await handleFolderRename(this.services, { id }, renamed);
    }

    const missingIds = listRequiredFolderIds(await settingsService.getSettings()).filter(isMissing);
    await failureLog.resolveWhere(({ kind, subject }) =>
      kind === "folderMissing"
        ? !missingIds.includes(subject)
        : FOLDER_FAILURE_KINDS.includes(kind) && !folderIds.has(subject),
    );
    for (const id of missingIds) await failureLog.report("folderMissing", id);
  }

  /** Returns the folders that have appeared recently, the newest first. */
  private async updateCreationTimes(folders: readonly Folder[]): Promise<Folder[]> {
    const { clock, stateStore } = this.services;
    const stored = await stateStore.get("folderCreationTimes");
    const now = clock.now();
    const getCreationTime = ({ id }: Folder) => (stored ? (stored.get(id) ?? now) : 0);
    if (stored?.size !== folders.length || folders.some(({ id }) => !stored.has(id))) {
      await stateStore.put(
        "folderCreationTimes",
        new Map(folders.map((folder) => [folder.id, getCreationTime(folder)])),
      );
    }
    return folders
      .filter((folder) => now - getCreationTime(folder) < MAX_CANDIDATE_AGE_MS)
      .sort((a, b) => getCreationTime(b) - getCreationTime(a));
  }

  /** A new folder is the missing one if it holds its mail, or if no mail is known and only it has the same name. */
  private async findRenamedFolder(oldId: string, newFolders: readonly Folder[]): Promise<Folder | undefined> {
    const { eventPage, exampleStore } = this.services;
    // All Mail, for example, holds the mail of every folder.
    const inAccount = newFolders.filter(
      ({ accountId, specialUse = [] }) =>
        accountId === parseFolderId(oldId).accountId && specialUse.every((use) => use === "junk"),
    );
    // A comparison shows a tab, so it is made once for each set of candidates.
    const [sessionKey, candidateIds] = [`renameCandidates ${oldId}`, inAccount.map(({ id }) => id).join()];
    if (inAccount.length === 0 || (await eventPage.getSessionValue(sessionKey)) === candidateIds) return undefined;
    await eventPage.setSessionValue(sessionKey, candidateIds);

    const sameName = inAccount.filter(({ id }) => getLeafName(id) === getLeafName(oldId));
    const examples = (await exampleStore.listAllExamples()).filter(
      ({ folderId, messageId }) => folderId === oldId && messageId,
    );
    const messageIds = [...new Set(examples.sort((a, b) => b.time - a.time).map(({ messageId }) => messageId))].slice(
      0,
      SAMPLE_SIZE,
    );
    if (messageIds.length === 0) return sameName.length === 1 ? sameName[0] : undefined;
    for (const folder of [...new Set([...sameName, ...inAccount])].slice(0, MAX_CANDIDATE_COUNT)) {
      if (await this.holdsMostOf(folder, messageIds)) return folder;
    }
    return undefined;
  }

  private async holdsMostOf(folder: Folder, messageIds: readonly string[]): Promise<boolean> {
    const { mailClient, folderService } = this.services;
    await folderService.syncUnopened([folder]);
    let foundCount = 0;
    for (const headerMessageId of messageIds) {
      const headers = await collectPages(mailClient.queryMessages({ folderId: folder.id, headerMessageId })).catch(
        () => [],
      );
      if (headers.length > 0) foundCount++;
    }
    return 2 * foundCount > messageIds.length;
  }
}
