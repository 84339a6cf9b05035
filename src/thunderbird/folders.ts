import type { Account } from "./mail-client.ts";
import type { Folder } from "./message-header.ts";

const NON_MAIL_ACCOUNT_TYPES = ["rss", "nntp"];

export async function listAccounts(): Promise<Account[]> {
  return (await messenger.accounts.list(false))
    .filter(({ type }) => !NON_MAIL_ACCOUNT_TYPES.includes(type))
    .map(({ id, name, type, identities }) => {
      return { id, name, type, addresses: identities.flatMap(({ email }) => email?.toLowerCase() || []) };
    });
}

export async function listFolders(): Promise<Folder[]> {
  const [accounts, folders] = await Promise.all([
    listAccounts(),
    messenger.folders.query({ isRoot: false, isVirtual: false }),
  ]);
  return (folders as Folder[]).filter(({ accountId }) => accounts.some(({ id }) => id === accountId));
}

export function getFolder(folderId: string): Promise<Folder | undefined> {
  return (messenger.folders.get(folderId, false) as Promise<Folder>).catch(() => undefined);
}

export function listParentFolders(folderId: string): Promise<Folder[]> {
  return (messenger.folders.getParentFolders(folderId, false) as Promise<Folder[]>).catch(() => []);
}

export async function createTopLevelFolder(accountId: string, name: string): Promise<Folder> {
  const [root] = await messenger.folders.query({ accountId, isRoot: true });
  return (await messenger.folders.create(root?.id as string, name)) as Folder;
}

export async function getMessageCount(folderId: string): Promise<number> {
  return (await messenger.folders.getFolderInfo(folderId)).totalMessageCount ?? 0;
}
