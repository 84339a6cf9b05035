import type { JunkLabel } from "../../classifier/types.ts";
import { uniqueBy } from "../../lib/collections.ts";
import { type FolderRole, HAM_ROLES, resolveFolderRoles } from "../../policy/folder-roles.ts";
import type { Folder, MessageHeader } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";

/** A message that has a copy in one of these folders is not learned from another folder. */
export interface OverridingFolders {
  /** Excluded from learning. Excluding All Mail or Starred says nothing about the folders that they show. */
  excluded: Folder[];
  /** Junk, Trash, Sent and Drafts of the accounts with All Mail, which may show their mail too. */
  nonHam: Folder[];
}

/** Thunderbird compares dates in whole seconds, and excludes the bounds. */
const DATE_MARGIN_MS = 2_000;

/** Finds the other folders of a message. Where labels are folders, one message is in several. */
export class CopyFinder {
  constructor(private readonly services: Dependencies<"mailClient" | "settingsService" | "folderService">) {}

  async listOverridingFolders(): Promise<OverridingFolders> {
    const { mailClient, settingsService } = this.services;
    const [settings, folders] = await Promise.all([settingsService.getSettings(), mailClient.listFolders()]);
    const roles = resolveFolderRoles(folders, settings);
    const getRole = ({ id }: Folder) => roles.get(id) as FolderRole;
    const isView = (folder: Folder) => getRole(folder) === "allMail" || getRole(folder) === "view";
    const viewAccountIds = new Set(folders.filter(isView).map(({ accountId }) => accountId));
    return {
      excluded: folders.filter((folder) => settings.trainingExcludedFolderIds.includes(folder.id) && !isView(folder)),
      nonHam: folders.filter((folder) => viewAccountIds.has(folder.accountId) && !HAM_ROLES.includes(getRole(folder))),
    };
  }

  /** Syncs the unopened among `spam`, `ham` and the folders that override them. `ham` is last, as the count is limited. */
  async syncForTraining({ spam, ham }: Record<JunkLabel, readonly Folder[]>, signal: AbortSignal): Promise<void> {
    const { excluded, nonHam } = await this.listOverridingFolders();
    const overriding = [...excluded, ...nonHam].filter((other) =>
      ham.some(({ accountId }) => accountId === other.accountId),
    );
    const special = ham.filter(({ specialUse }) => specialUse?.length);
    const folders = uniqueBy([...spam, ...overriding, ...special, ...ham], ({ id }) => id);
    await this.services.folderService.syncUnopened(folders, signal);
  }

  /** Returns the Message-IDs in `folders` whose date is within the range of `times`. */
  async listMessageIds(folders: readonly Folder[], times: readonly number[]): Promise<Set<string>> {
    const { mailClient, folderService } = this.services;
    const messageIds = new Set<string>();
    const folderId = times.length > 0 ? (await folderService.filterNonEmpty(folders)).map(({ id }) => id) : [];
    if (folderId.length === 0) return messageIds;
    const earliest = times.reduce((a, b) => Math.min(a, b)) - DATE_MARGIN_MS;
    const toDate = new Date(times.reduce((a, b) => Math.max(a, b)) + DATE_MARGIN_MS);
    const query = { folderId, toDate, ...(earliest > 0 && { fromDate: new Date(earliest) }) };
    for await (const page of mailClient.queryMessages(query)) {
      for (const { headerMessageId } of page) messageIds.add(headerMessageId);
    }
    return messageIds;
  }

  /** Omits the `headers` that have a copy in `overriding`, except in `sourceFolders`: a user can retrain on any folder. */
  async omitCopies(
    headers: readonly MessageHeader[],
    overriding: readonly Folder[],
    sourceFolders: readonly Folder[],
  ): Promise<MessageHeader[]> {
    const folders = overriding.filter(({ id }) => !sourceFolders.some((source) => source.id === id));
    const times = headers.map(({ date }) => date.getTime());
    const messageIds = await this.listMessageIds(folders, times);
    return headers.filter(({ headerMessageId }) => !messageIds.has(headerMessageId));
  }
}
