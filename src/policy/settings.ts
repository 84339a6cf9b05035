import * as v from "valibot";
import { isSortingLabelSet } from "./label-sets.ts";
import { DEFAULT_STRICTNESS, STRICTNESSES } from "./thresholds.ts";

export const MAX_LIST_ENTRIES = 100_000;
/** Beyond this the oldest are dropped. */
export const MAX_CONFIRMATION_COUNT = 5_000;
export const MAX_RULES = 1_000;
export const MAX_PHRASE_LENGTH = 200;
export const MAX_CATEGORY_SETS = 5;
export const MAX_CATEGORIES_IN_SET = 20;

const Name = v.pipe(v.string(), v.nonEmpty());

/** An array schema that drops invalid items instead of failing. */
function filterValidItems<Item extends v.GenericSchema>(item: Item) {
  return v.pipe(
    v.fallback(v.array(v.unknown()), () => []),
    v.transform((items) => items.filter((candidate) => v.is(item, candidate)) as v.InferOutput<Item>[]),
  );
}

const KeywordRule = v.object({
  field: v.picklist(["subject", "sender", "body"]),
  phrase: Name,
  label: v.picklist(["spam", "ham"]),
});

const AccountSettings = v.object({
  // A corrupt mode must not move mail.
  mode: v.fallback(v.picklist(["move", "tag", "off"]), "tag"),
  junkFolderId: v.fallback(v.optional(Name), undefined),
});

const Category = v.object({
  id: Name,
  name: Name,
  examples: v.union([v.object({ folderId: Name }), v.object({ tag: Name })]),
  /** Where its mail goes, if the user wants it moved. */
  moveToFolderId: v.optional(Name),
  /** Whether mail of other accounts is moved there too. */
  movesAcrossAccounts: v.optional(v.boolean()),
});

const CategorySet = v.object({ id: Name, name: v.string(), categories: v.array(Category) });

const SortingFolder = v.object({
  /** Unique in its set. It stays the same when the folder is renamed. */
  label: Name,
  folderId: Name,
  /** Every folder is learned. `offer` also suggests it, and `move` also moves new mail to it. */
  mode: v.picklist(["off", "offer", "move"]),
});

const SortingSet = v.object({
  id: v.pipe(v.string(), v.check(isSortingLabelSet)),
  accountId: Name,
  /** Whether the account's mail may also be filed into Local Folders. */
  includesLocalFolders: v.optional(v.boolean()),
  folders: v.array(SortingFolder),
});

/** The roles that the user can give to a folder without a special use. */
export const ASSIGNABLE_ROLES = ["other", "unsure", "junk", "trash", "sent", "drafts", "nonMail"] as const;

const Settings = v.object({
  strictness: v.fallback(v.picklist(STRICTNESSES), DEFAULT_STRICTNESS),
  /** Addresses, domains, IP addresses and ranges, in their normal form. */
  allow: filterValidItems(v.string()),
  block: filterValidItems(v.string()),
  rules: filterValidItems(KeywordRule),
  /** The results of `getConfirmationKey` for the warnings that the user has called wrong. */
  confirmedSenders: filterValidItems(v.string()),
  trustContacts: v.fallback(v.boolean(), true),
  trustCorrespondents: v.fallback(v.boolean(), true),
  /** Moves mail from contacts and allowed senders out of the junk folder, if something else put it there. */
  rescueTrustedSenders: v.fallback(v.boolean(), false),
  announceHam: v.fallback(v.boolean(), false),
  /** By account id; an account that is not here is in `move` mode. */
  accounts: v.fallback(v.record(v.string(), v.fallback(AccountSettings, { mode: "tag" })), () => ({})),
  /** Filtered in addition to the Inboxes. */
  filteredFolderIds: filterValidItems(Name),
  trainingExcludedFolderIds: filterValidItems(Name),
  /** These override the roles that are detected by name or content. */
  folderRoles: filterValidItems(v.object({ folderId: Name, role: v.picklist(ASSIGNABLE_ROLES) })),
  categorySets: filterValidItems(CategorySet),
  sortingSets: filterValidItems(SortingSet),
  tagLanguage: v.fallback(v.boolean(), false),
});

export type KeywordRule = v.InferOutput<typeof KeywordRule>;
export type AccountSettings = v.InferOutput<typeof AccountSettings>;
export type Category = v.InferOutput<typeof Category>;
/** A message gets at most one category of each set. */
export type CategorySet = v.InferOutput<typeof CategorySet>;
export type SortingFolder = v.InferOutput<typeof SortingFolder>;
export type SortingMode = SortingFolder["mode"];
/** The folders that one account's mail is filed into. */
export type SortingSet = v.InferOutput<typeof SortingSet>;
export type Settings = v.InferOutput<typeof Settings>;

/** Missing and corrupt fields get their defaults. */
export function parseSettings(stored: unknown): Settings {
  return v.parse(Settings, { ...(stored as object) });
}

/** Returns an error message for the first limit that the settings exceed, if any. */
export function findExceededLimit({ allow, block, rules, categorySets }: Settings): string | undefined {
  const sizes: [size: number, limit: number, unit: string][] = [
    [Math.max(allow.length, block.length), MAX_LIST_ENTRIES, "entries in a list"],
    [rules.length, MAX_RULES, "keyword rules"],
    [rules.reduce((max, { phrase }) => Math.max(max, phrase.length), 0), MAX_PHRASE_LENGTH, "characters in a rule"],
    [categorySets.length, MAX_CATEGORY_SETS, "sets of categories"],
    [
      categorySets.reduce((max, { categories }) => Math.max(max, categories.length), 0),
      MAX_CATEGORIES_IN_SET,
      "categories in a set",
    ],
  ];
  const [, limit, unit] = sizes.find(([size, limit]) => size > limit) ?? [];
  return unit && `There can be at most ${limit} ${unit}.`;
}

/** Returns the settings after an import. Local account settings always win, so that no account is switched back on. */
export function mergeImportedSettings(local: Settings, imported: Settings, mode: "merge" | "replace"): Settings {
  const union = <Item>(localItems: Item[], importedItems: Item[], getKey: (item: Item) => unknown = (item) => item) => {
    const known = new Set(localItems.map(getKey));
    return [...localItems, ...importedItems.filter((item) => !known.has(getKey(item)))];
  };
  const alwaysMerged = {
    accounts: { ...imported.accounts, ...local.accounts },
    trainingExcludedFolderIds: union(local.trainingExcludedFolderIds, imported.trainingExcludedFolderIds),
    folderRoles: union(local.folderRoles, imported.folderRoles, ({ folderId }) => folderId),
  };
  if (mode === "replace") return { ...imported, ...alwaysMerged };
  return {
    ...local,
    ...alwaysMerged,
    allow: union(local.allow, imported.allow),
    block: union(local.block, imported.block),
    confirmedSenders: union(local.confirmedSenders, imported.confirmedSenders),
    rules: union(local.rules, imported.rules, ({ field, phrase }) => `${field} ${phrase}`),
    sortingSets: union(local.sortingSets, imported.sortingSets, ({ accountId }) => accountId),
    categorySets: union(local.categorySets, imported.categorySets, ({ id }) => id).map((set) => {
      const importedItems = imported.categorySets.find(({ id }) => id === set.id)?.categories ?? [];
      return { ...set, categories: union(set.categories, importedItems, ({ id }) => id) };
    }),
  };
}

export function getAccountMode({ accounts }: Settings, accountId: string): AccountSettings["mode"] {
  return accounts[accountId]?.mode ?? "move";
}
