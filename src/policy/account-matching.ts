// Account ids, and the folder ids that contain them, are numbered by each profile. An import translates them.
import { listFolderIds, mapFolderIds, parseFolderId } from "./folder-rename.ts";
import type { Settings } from "./settings.ts";

/**
 * All that the API reveals of an account's server and user: it has no host or login name. Thunderbird names an account
 * after its address, or as "user on server".
 */
export interface AccountDescriptor {
  id: string;
  type: string;
  name: string;
  /** Of its identities, in lower case, the default first. */
  addresses: string[];
}

export interface Profile {
  accounts: AccountDescriptor[];
  folderIds: string[];
}

/** Local account ids by imported account id. */
export type AccountMatches = Map<string, string>;

/** What an import could not find in this profile. */
export interface UnmatchedItems {
  accountNames: string[];
  folders: { accountName: string; path: string }[];
}

/** Keeps the id of an account that this profile lacks from denoting another account. */
const UNMATCHED_PREFIX = "unmatched-";

/**
 * Adds to `matches` the pairs in which each account is the other's only best. `getScore` is 0 for accounts that cannot
 * be the same.
 */
function addBestMatches(
  matches: AccountMatches,
  importedIds: readonly string[],
  localIds: readonly string[],
  getScore: (importedId: string, localId: string) => number,
): void {
  const isFree = ({ importedId, localId }: { importedId: string; localId: string }) =>
    !matches.has(importedId) && ![...matches.values()].includes(localId);
  const pairs = importedIds
    .flatMap((importedId) => localIds.map((localId) => ({ importedId, localId, score: getScore(importedId, localId) })))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  for (const pair of pairs) {
    const isRival = (other: typeof pair) =>
      other !== pair &&
      other.score >= pair.score &&
      (other.importedId === pair.importedId || other.localId === pair.localId) &&
      isFree(other);
    if (isFree(pair) && !pairs.some(isRival)) matches.set(pair.importedId, pair.localId);
  }
}

function computeSimilarity(a: AccountDescriptor, b: AccountDescriptor): number {
  const sharesAddress = a.addresses.some((address) => b.addresses.includes(address));
  // Two accounts called "Work" are not the same if their addresses differ. The name of Local Folders is translated.
  const lacksAddress = a.addresses.length === 0 || b.addresses.length === 0;
  const isSameWithoutAddress = a.type === b.type && (a.type === "local" || (lacksAddress && a.name === b.name));
  if (!sharesAddress && !isSameWithoutAddress) return 0;
  const agreements = [a.addresses[0] === b.addresses[0], a.type === b.type, a.name === b.name, a.id === b.id];
  return agreements.reduce((score, agrees) => 2 * score + Number(agrees), 1);
}

export function matchAccounts(
  imported: readonly AccountDescriptor[],
  local: readonly AccountDescriptor[],
): AccountMatches {
  const [importedById, localById] = [imported, local].map(
    (accounts) => new Map(accounts.map((account) => [account.id, account])),
  );
  const matches: AccountMatches = new Map();
  addBestMatches(
    matches,
    imported.map(({ id }) => id),
    local.map(({ id }) => id),
    (importedId, localId) =>
      computeSimilarity(
        importedById?.get(importedId) as AccountDescriptor,
        localById?.get(localId) as AccountDescriptor,
      ),
  );
  return matches;
}

interface LegacyEvidence {
  /** The folders that the file's settings and examples refer to. */
  folderIds: readonly string[];
  accountIds: readonly string[];
  /** The number of messages that are examples in both accounts, by "importedId localId". */
  sharedCounts: ReadonlyMap<string, number>;
}

/** For a file that does not describe its accounts: by shared mail, then by folder paths, and in a tie by id. */
export function inferAccountMatches(
  { folderIds, accountIds, sharedCounts }: LegacyEvidence,
  local: Profile,
): AccountMatches {
  const localIds = local.accounts.map(({ id }) => id);
  const localFolderIds = new Set(local.folderIds);
  const matches: AccountMatches = new Map();
  addBestMatches(
    matches,
    accountIds,
    localIds,
    (importedId, localId) => sharedCounts.get(`${importedId} ${localId}`) ?? 0,
  );
  addBestMatches(matches, accountIds, localIds, (importedId, localId) => {
    const paths = folderIds.map(parseFolderId).flatMap(({ accountId, path }) => (accountId === importedId ? path : []));
    const foundCount = paths.filter((path) => localFolderIds.has(`${localId}:/${path}`)).length;
    return 2 * foundCount >= paths.length ? 2 * foundCount + Number(importedId === localId) : 0;
  });
  return matches;
}

/** Translates the ids of an export file to those of the `local` profile. */
export class ImportMapping {
  /** By lower-case id, as the Inbox is "INBOX" over IMAP and "Inbox" over POP3. */
  private readonly localFolderIds: Map<string, string>;

  constructor(
    private readonly matches: AccountMatches,
    private readonly local: Profile,
    private readonly importedAccounts: readonly AccountDescriptor[] = [],
  ) {
    this.localFolderIds = new Map(local.folderIds.map((id) => [id.toLowerCase(), id]));
  }

  mapAccountId(accountId: string): string {
    // Without a description of the accounts, an unused id is the best guess for one that is added later.
    const isUnused = this.importedAccounts.length === 0 && !this.local.accounts.some(({ id }) => id === accountId);
    const isNeutral = isUnused || accountId === "" || accountId.startsWith(UNMATCHED_PREFIX);
    return this.matches.get(accountId) ?? (isNeutral ? accountId : UNMATCHED_PREFIX + accountId);
  }

  mapFolderId(folderId: string): string {
    const { accountId, path } = parseFolderId(folderId);
    if (path === "") return folderId;
    const mappedId = `${this.mapAccountId(accountId)}:/${path}`;
    const similarId = this.localFolderIds.get(mappedId.toLowerCase()) ?? mappedId;
    return similarId === mappedId || this.local.folderIds.includes(mappedId) ? mappedId : similarId;
  }

  mapSettings(settings: Settings): Settings {
    const mapped = mapFolderIds(settings, (folderId) => this.mapFolderId(folderId));
    const accounts = Object.entries(mapped.accounts);
    return {
      ...mapped,
      sortingSets: mapped.sortingSets.map((set) => ({ ...set, accountId: this.mapAccountId(set.accountId) })),
      accounts: Object.fromEntries(accounts.map(([id, account]) => [this.mapAccountId(id), account])),
    };
  }

  /** `settings` are those of the file. */
  listUnmatched(settings: Settings): UnmatchedItems {
    const getName = (accountId: string) =>
      (
        this.local.accounts.find(({ id }) => id === this.matches.get(accountId)) ??
        this.importedAccounts.find(({ id }) => id === accountId)
      )?.name ?? accountId;
    const accountIds = new Set([...this.importedAccounts.map(({ id }) => id), ...listAccountIds(settings)]);
    return {
      accountNames: [...accountIds].filter((id) => !this.matches.has(id)).map(getName),
      folders: listFolderIds(settings)
        .filter((folderId) => !this.localFolderIds.has(this.mapFolderId(folderId).toLowerCase()))
        .map(parseFolderId)
        .map(({ accountId, path }) => ({ accountName: getName(accountId), path })),
    };
  }
}

/** The accounts that `settings` refer to. */
export function listAccountIds(settings: Settings): string[] {
  const folderAccountIds = listFolderIds(settings).map((folderId) => parseFolderId(folderId).accountId);
  return [
    ...new Set([
      ...Object.keys(settings.accounts),
      ...settings.sortingSets.map(({ accountId }) => accountId),
      ...folderAccountIds,
    ]),
  ];
}
