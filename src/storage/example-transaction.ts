import type { MessageExtract } from "../mail/extract.ts";
import type { Settings } from "../policy/settings.ts";
import type { Transaction } from "./database.ts";
import { type Example, supersedes } from "./example.ts";
import { type ExampleStats, getRevision, listLabelSetIds, updateCounts } from "./example-stats.ts";
import { decodeExamples, encodeExample } from "./schemas.ts";
import type { Snapshot } from "./snapshot-store.ts";
import { type State, updateStoredSettings } from "./state-store.ts";

/** `message` may be omitted if the extract is stored already. */
export interface ExampleUpsert {
  example: Example;
  message?: MessageExtract;
}

interface UpsertOptions {
  /** Whether the models learn the examples at once, or with their next rebuild. */
  mode: "incremental" | "batch";
  /** If set, an existing example is replaced only if it is inferred and the new one is a user label. */
  shouldPreferExisting?: boolean;
}

/** Changes to the examples that are committed together with their stats. */
export class ExampleTransaction {
  private readonly revisedSetIds = new Set<string>();

  constructor(
    private readonly transaction: Transaction<"readwrite">,
    readonly stats: ExampleStats,
  ) {}

  private get examples() {
    return this.transaction.objectStore("examples");
  }

  private get extracts() {
    return this.transaction.objectStore("extracts");
  }

  async listExamples(labelSetId: string): Promise<Example[]> {
    return decodeExamples(await this.examples.index("set").getAll(labelSetId));
  }

  /** Returns the examples of these messages in all label sets. */
  async findExamples(fingerprints: readonly string[]): Promise<Example[]> {
    const ranges = [...new Set(fingerprints)].map((fingerprint) => IDBKeyRange.bound([fingerprint], [fingerprint, []]));
    return decodeExamples((await Promise.all(ranges.map((range) => this.examples.getAll(range)))).flat());
  }

  /** Stores those of `upserts` that supersede the existing example. */
  async upsertExamples(upserts: readonly ExampleUpsert[], options: UpsertOptions): Promise<void> {
    const upsertsByKey = new Map<string, ExampleUpsert>();
    for (const upsert of upserts) {
      const key = `${upsert.example.fingerprint} ${upsert.example.labelSetId}`;
      if (supersedes(upsert.example, upsertsByKey.get(key)?.example)) upsertsByKey.set(key, upsert);
    }
    await Promise.all([...upsertsByKey.values()].map((upsert) => this.upsertExample(upsert, options)));
  }

  private async upsertExample({ example, message }: ExampleUpsert, options: UpsertOptions): Promise<void> {
    const row = await this.examples.get([example.fingerprint, example.labelSetId]);
    const [existing] = decodeExamples(row ? [row] : []);
    if (options.shouldPreferExisting && existing?.isUserLabel === example.isUserLabel) return;
    if (!supersedes(example, existing)) return;
    let sequence = existing?.sequence;
    if (existing?.label !== example.label) {
      sequence = options.mode === "incremental" ? ++this.stats.sequence : undefined;
      if (existing || options.mode === "batch") this.incrementRevision(example.labelSetId);
    }
    if (existing) updateCounts(this.stats, existing, -1);
    updateCounts(this.stats, example, 1);
    await Promise.all([
      this.examples.put(encodeExample({ ...example, sequence })),
      message && this.extracts.put(message),
    ]);
  }

  /** `examples` must have been read in this transaction. They leave the models with the next rebuild. */
  async deleteExamples(examples: readonly Example[]): Promise<void> {
    for (const example of examples) {
      this.incrementRevision(example.labelSetId);
      updateCounts(this.stats, example, -1);
    }
    await Promise.all(examples.map(({ fingerprint, labelSetId }) => this.examples.delete([fingerprint, labelSetId])));
  }

  /** Deletes the examples and the extracts of these messages. */
  async deleteMessages(fingerprints: readonly string[]): Promise<void> {
    await this.deleteExamples(await this.findExamples(fingerprints));
    await Promise.all(fingerprints.map((fingerprint) => this.extracts.delete(fingerprint)));
  }

  /** `example` must have been read in this transaction. The models do not depend on its folder. */
  async setFolderId(example: Example, folderId: string): Promise<void> {
    updateCounts(this.stats, example, -1);
    updateCounts(this.stats, { ...example, folderId }, 1);
    await this.examples.put(encodeExample({ ...example, folderId }));
  }

  async clearExamples(): Promise<void> {
    for (const id of [...Object.keys(this.stats.revisions), ...listLabelSetIds(this.stats)]) this.incrementRevision(id);
    Object.assign(this.stats, { byteCount: 0, sortingByteCount: undefined, counts: [] });
    await this.examples.clear();
  }

  /** Deletes the examples and all that is derived from them. */
  async clearAll(): Promise<void> {
    await Promise.all([
      this.clearExamples(),
      this.extracts.clear(),
      this.transaction.objectStore("snapshots").clear(),
      this.transaction.objectStore("state").delete("validation" satisfies keyof State),
      this.transaction.objectStore("state").delete("unverifiedLabelScores" satisfies keyof State),
    ]);
    // A model without a snapshot has revision 0.
    this.stats.revisions = {};
  }

  async putState<Key extends keyof State>(key: Key, value: State[Key]): Promise<void> {
    await this.transaction.objectStore("state").put(value, key);
  }

  updateSettings(getChanges: (settings: Settings) => Partial<Settings>): Promise<void> {
    return updateStoredSettings(this.transaction, getChanges);
  }

  async putSnapshot(labelSetId: string, snapshot: Snapshot): Promise<void> {
    await this.transaction.objectStore("snapshots").put(snapshot, labelSetId);
  }

  private incrementRevision(labelSetId: string): void {
    if (this.revisedSetIds.has(labelSetId)) return;
    this.stats.revisions[labelSetId] = getRevision(this.stats, labelSetId) + 1;
    this.revisedSetIds.add(labelSetId);
  }
}
