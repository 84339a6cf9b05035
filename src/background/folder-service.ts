import { uniqueBy } from "../lib/collections.ts";
import { getFolderRole, inheritFolderRole, KINDS_BY_ROLE } from "../policy/folder-roles.ts";
import type { FolderKind, FolderRef } from "../policy/message-state/types.ts";
import type { Settings } from "../policy/settings.ts";
import type { Folder } from "../thunderbird/message-header.ts";
import type { Dependencies } from "./services.ts";

const NEW_JUNK_FOLDER_NAME = "Junk";
const NEW_INBOX_NAME = "Inbox";
const MAX_SYNCED_FOLDER_COUNT = 40;

/** Ignores the folder's parents. */
export function getOwnKind(folder: Folder, settings: Settings): FolderKind {
  return KINDS_BY_ROLE[getFolderRole(folder, settings)];
}

/** Determines the roles of folders. */
export class FolderService {
  constructor(private readonly services: Dependencies<"mailClient" | "settingsService">) {}

  /** A folder such as Archives/2027 or Trash/Old has its parent's kind. */
  async resolveFolderRef(folder: Folder): Promise<FolderRef> {
    const settings = await this.services.settingsService.getSettings();
    const ownKind = getOwnKind(folder, settings);
    const mayInherit = (ownKind === "other" || ownKind === "archive") && folder.path.lastIndexOf("/") > 0;
    const parents = mayInherit ? await this.services.mailClient.listParentFolders(folder.id) : [];
    return { folderId: folder.id, kind: KINDS_BY_ROLE[inheritFolderRole(folder, parents, settings)] };
  }

  /** Resolves each distinct folder once, and returns a lookup function for them. */
  async resolveFolderRefs(folders: readonly Folder[]): Promise<(folder: Folder) => FolderRef> {
    const refs = await Promise.all(uniqueBy(folders, ({ id }) => id).map((folder) => this.resolveFolderRef(folder)));
    const refsById = new Map(refs.map((ref) => [ref.folderId, ref]));
    return ({ id }) => refsById.get(id) as FolderRef;
  }

  async excludeKinds(folders: readonly Folder[], kinds: readonly FolderKind[]): Promise<Folder[]> {
    const getFolderRef = await this.resolveFolderRefs(folders);
    return folders.filter((folder) => !kinds.includes(getFolderRef(folder).kind));
  }

  /** Returns the folder that the user selected, or else the account's own. */
  async findJunkFolder(accountId: string): Promise<Folder | undefined> {
    const { settingsService, mailClient } = this.services;
    const [settings, folders] = await Promise.all([settingsService.getSettings(), mailClient.listFolders()]);
    const junkFolders = folders.filter((folder) => getOwnKind(folder, settings) === "junk");
    const selected = junkFolders.find(({ id }) => id === settings.accounts[accountId]?.junkFolderId);
    const inAccount = junkFolders.filter((folder) => folder.accountId === accountId);
    return selected ?? inAccount.find(({ specialUse }) => specialUse?.includes("junk")) ?? inAccount[0];
  }

  /** Creates a junk folder if there is none. Returns undefined if the server refuses that. */
  async ensureJunkFolder(accountId: string): Promise<FolderRef | undefined> {
    const folder =
      (await this.findJunkFolder(accountId)) ?? (await this.createJunkFolder(accountId).catch(console.warn));
    return folder ? { folderId: folder.id, kind: "junk" } : undefined;
  }

  private async createJunkFolder(accountId: string): Promise<Folder> {
    const { mailClient, settingsService } = this.services;
    const existing = (await mailClient.listFolders()).find(
      (folder) => folder.accountId === accountId && folder.path === `/${NEW_JUNK_FOLDER_NAME}`,
    );
    const folder = existing ?? (await mailClient.createTopLevelFolder(accountId, NEW_JUNK_FOLDER_NAME));
    // Thunderbird gives it the junk special use only after a restart.
    await settingsService.updateSettings(({ accounts }) => ({
      accounts: { ...accounts, [accountId]: { mode: "move", ...accounts[accountId], junkFolderId: folder.id } },
    }));
    return folder;
  }

  async findUnsureFolder(accountId: string): Promise<FolderRef | undefined> {
    const { mailClient, settingsService } = this.services;
    const settings = await settingsService.getSettings();
    if (!settings.folderRoles.some(({ role }) => role === "unsure")) return undefined;
    const folder = (await mailClient.listFolders()).find(
      (candidate) => candidate.accountId === accountId && getFolderRole(candidate, settings) === "unsure",
    );
    return folder && { folderId: folder.id, kind: "unsure" };
  }

  /** An account without an Inbox, such as Local Folders, uses that of the one account which files its spam there. */
  async findInbox(accountId: string): Promise<FolderRef | undefined> {
    const { settingsService, mailClient } = this.services;
    const [{ accounts }, folders] = await Promise.all([settingsService.getSettings(), mailClient.listFolders()]);
    const inboxes = folders.filter(({ specialUse }) => specialUse?.includes("inbox"));
    const ownFolders = folders.filter((folder) => folder.accountId === accountId);
    const linked = inboxes.filter((inbox) =>
      ownFolders.some(({ id }) => id === accounts[inbox.accountId]?.junkFolderId),
    );
    const inbox =
      ownFolders.find((folder) => inboxes.includes(folder)) ??
      ownFolders.find(({ path }) => path === `/${NEW_INBOX_NAME}`) ??
      (linked.length === 1 ? linked[0] : undefined);
    return inbox && { folderId: inbox.id, kind: "inbox" };
  }

  /** Creates an Inbox if there is none, so that rescued mail stays in its account. */
  async ensureInbox(accountId: string): Promise<FolderRef | undefined> {
    const existing = await this.findInbox(accountId);
    if (existing) return existing;
    const folder = await this.services.mailClient.createTopLevelFolder(accountId, NEW_INBOX_NAME).catch(console.warn);
    return folder ? { folderId: folder.id, kind: "inbox" } : undefined;
  }

  async filterNonEmpty(folders: readonly Folder[]): Promise<Folder[]> {
    const counts = await Promise.all(
      folders.map(({ id }) => this.services.mailClient.getMessageCount(id).catch(() => 0)),
    );
    return folders.filter((_, index) => counts[index]);
  }

  /** An IMAP folder that was never displayed lists as empty, even if its message count is known. */
  async syncUnopened(folders: readonly Folder[], signal?: AbortSignal): Promise<void> {
    const { mailClient } = this.services;
    const unopened: Folder[] = [];
    for (const folder of folders) if (!(await this.hasListableMessages(folder))) unopened.push(folder);
    await Promise.all(unopened.slice(0, MAX_SYNCED_FOLDER_COUNT).map((folder) => mailClient.syncFolder(folder)));
    signal?.throwIfAborted();
  }

  private async hasListableMessages({ id }: Folder): Promise<boolean> {
    const { mailClient } = this.services;
    if ((await mailClient.getMessageCount(id)) === 0) return false;
    for await (const page of mailClient.queryMessages({ folderId: id, messagesPerPage: 1 })) return page.length > 0;
    return false;
  }
}
