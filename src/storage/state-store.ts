import * as v from "valibot";
import { FailureSchema } from "../policy/failures.ts";
import type { FolderIndex } from "../policy/folder-index.ts";
import { findExceededLimit, parseSettings, type Settings } from "../policy/settings.ts";
import { abortOnFailure, type DatabaseProvider, type Transaction } from "./database.ts";
import { ExampleStatsSchema } from "./example-stats.ts";
import { decodeSettings, encodeSettings } from "./schemas.ts";

const HashSet = v.instance(Set<string>);

/** The keys of the `state` object store, apart from the settings and the folder indexes. */
const STATE_SCHEMAS = {
  exampleStats: ExampleStatsSchema,
  /** How the examples scored in the last rebuild, before they were learned. */
  validation: v.object({
    scores: v.object({ spam: v.array(v.number()), ham: v.array(v.number()) }),
    noiseCandidates: v.array(
      v.object({ fingerprint: v.string(), label: v.picklist(["spam", "ham"]), score: v.number() }),
    ),
  }),
  /** The held-out scores of the user's spam labels that have no recorded evidence, by fingerprint. */
  unverifiedLabelScores: v.instance(Map<string, number>),
  /** By folder id, the entry keys of the messages that had the junk flag. */
  junkFlagSnapshots: v.record(
    v.string(),
    v.object({ keys: HashSet, unconfirmedKeys: v.array(v.string()), scannedAt: v.number() }),
  ),
  /** How far each junk folder has had its second opinion, by folder id. */
  junkScans: v.record(
    v.string(),
    v.object({ scannedKeys: HashSet, unindexedCount: v.number(), exampleCount: v.number(), syncedAt: v.number() }),
  ),
  /** Set while extracts may exist that no example refers to. */
  mayHaveOrphanedExtracts: v.boolean(),
  /** The accounts whose initial training is complete or was cancelled. */
  trainedAccountIds: v.array(v.string()),
  /** The folders that were not learned as ham, because their content looks like spam. */
  spamLikeFolderIds: v.array(v.string()),
  /** The source of each category when its examples were last collected, as JSON. */
  categorySources: v.array(v.object({ labelSetId: v.string(), label: v.string(), source: v.string() })),
  /** By sorting set id: each folder's message count when it was last read, by label, and the last full refresh. */
  sortingProgress: v.record(
    v.string(),
    v.object({
      messageCounts: v.record(v.string(), v.number()),
      refreshedAt: v.number(),
      missingLabels: v.array(v.string()),
    }),
  ),
  isSortingPaused: v.boolean(),
  breakerEvents: v.array(v.object({ sender: v.string(), time: v.number() })),
  failures: v.array(FailureSchema),
  /** Whether Thunderbird's own filter has acted since the user last dismissed the advice to turn it off. */
  builtInFilter: v.picklist(["detected", "dismissed"]),
  /** When each folder was first seen, or 0 if it was there at the first check. */
  folderCreationTimes: v.instance(Map<string, number>),
  rebuildBacklog: v.array(
    v.object({ fingerprint: v.string(), folderId: v.string(), receivedAt: v.optional(v.number()) }),
  ),
  /** `collected` is Collected Addresses, where Thunderbird puts the recipients of sent mail. */
  contactHashes: v.object({ contacts: HashSet, collected: HashSet }),
  collectedAddressBookId: v.string(),
  sentMailIndex: v.object({
    recipientHashes: HashSet,
    messageIdHashes: HashSet,
    folders: v.record(v.string(), v.object({ count: v.number(), listedAt: v.number() })),
  }),
  /** The ids of the Sent folders that have been synced once. */
  syncedSentFolders: v.array(v.string()),
};

export type State = { [Key in keyof typeof STATE_SCHEMAS]: v.InferOutput<(typeof STATE_SCHEMAS)[Key]> };

const SETTINGS_KEY = "settings";
const FOLDER_INDEX_PREFIX = "folderIndex ";

const FolderIndexRow = v.object({
  folderId: v.string(),
  index: v.looseObject({
    watchedSince: v.number(),
    messageCount: v.number(),
    entries: v.instance(Map),
    tombstones: v.instance(Map),
  }),
});

/** Returns undefined if the value is missing or corrupt. */
export async function readState<Key extends keyof State>(
  transaction: Transaction<"readonly" | "readwrite">,
  key: Key,
): Promise<State[Key] | undefined> {
  const result = v.safeParse(STATE_SCHEMAS[key], await transaction.objectStore("state").get(key));
  return result.success ? (result.output as State[Key]) : undefined;
}

/** Throws a `RangeError` that names the limit if the new settings exceed one. */
export async function updateStoredSettings(
  transaction: Transaction<"readwrite">,
  getChanges: (settings: Settings) => Partial<Settings>,
): Promise<void> {
  const store = transaction.objectStore("state");
  const previous = decodeSettings(await store.get(SETTINGS_KEY));
  const settings = parseSettings({ ...previous, ...getChanges(previous) });
  const exceededLimit = findExceededLimit(settings);
  if (exceededLimit) throw new RangeError(exceededLimit);
  await store.put(encodeSettings(settings), SETTINGS_KEY);
}

/** Typed access to the key-value store. */
export class StateStore {
  constructor(private readonly getDatabase: DatabaseProvider) {}

  async get<Key extends keyof State>(key: Key): Promise<State[Key] | undefined> {
    return readState((await this.getDatabase()).transaction(["state"]), key);
  }

  async put<Key extends keyof State>(key: Key, value: State[Key]): Promise<void> {
    await (await this.getDatabase()).put("state", value, key);
  }

  async delete(key: keyof State): Promise<void> {
    await (await this.getDatabase()).delete("state", key);
  }

  async getSettings(): Promise<Settings> {
    return decodeSettings(await (await this.getDatabase()).get("state", SETTINGS_KEY));
  }

  async updateSettings(getChanges: (settings: Settings) => Partial<Settings>): Promise<void> {
    const transaction = (await this.getDatabase()).transaction(["state"], "readwrite", { durability: "strict" });
    await abortOnFailure(transaction, () => updateStoredSettings(transaction, getChanges));
  }

  /** By folder id. A corrupt index is omitted, so its folder is indexed again and the mail in it is not moved. */
  async getFolderIndexes(): Promise<Map<string, FolderIndex>> {
    const range = IDBKeyRange.bound(FOLDER_INDEX_PREFIX, `${FOLDER_INDEX_PREFIX}\uffff`);
    const rows = (await (await this.getDatabase()).getAll("state", range)).filter((row) => v.is(FolderIndexRow, row));
    return new Map(rows.map(({ folderId, index }) => [folderId, index as unknown as FolderIndex]));
  }

  /** An undefined index is deleted. */
  async putFolderIndexes(indexes: readonly [folderId: string, FolderIndex | undefined][]): Promise<void> {
    const { store, done } = (await this.getDatabase()).transaction("state", "readwrite");
    const requests = indexes.map(([folderId, index]) => {
      const key = FOLDER_INDEX_PREFIX + folderId;
      return index ? store.put({ folderId, index }, key) : store.delete(key);
    });
    await Promise.all([done, ...requests]);
  }
}
