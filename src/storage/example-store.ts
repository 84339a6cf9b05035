import * as v from "valibot";
import type { MessageExtract } from "../mail/extract.ts";
import { JUNK_LABEL_SET_ID } from "../policy/label-sets.ts";
import { abortOnFailure, type DatabaseProvider, type Transaction } from "./database.ts";
import type { Example } from "./example.ts";
import { computeStats, type ExampleStats } from "./example-stats.ts";
import { ExampleTransaction, type ExampleUpsert } from "./example-transaction.ts";
import { decodeExamples, ExtractSchema } from "./schemas.ts";
import { readState } from "./state-store.ts";

type Keyed = { fingerprint: string };

/** The training examples and their extracts. Reads omit corrupt rows. */
export class ExampleStore {
  constructor(private readonly getDatabase: DatabaseProvider) {}

  async getStats(): Promise<ExampleStats> {
    return readStats((await this.getDatabase()).transaction(["state", "examples"]));
  }

  async listExamples(labelSetId: string): Promise<Example[]> {
    return decodeExamples(await (await this.getDatabase()).getAllFromIndex("examples", "set", labelSetId));
  }

  /** Reads both in one transaction. */
  async listExamplesWithStats(labelSetId: string): Promise<{ examples: Example[]; stats: ExampleStats }> {
    const transaction = (await this.getDatabase()).transaction(["state", "examples"]);
    const [rows, stats] = await Promise.all([
      transaction.objectStore("examples").index("set").getAll(labelSetId),
      readStats(transaction),
    ]);
    return { examples: decodeExamples(rows), stats };
  }

  async listAllExamples(): Promise<Example[]> {
    return decodeExamples(await (await this.getDatabase()).getAll("examples"));
  }

  /** Returns the incremental examples with a sequence number above `sequence`, in order. */
  async listExamplesAfter(labelSetId: string, sequence: number): Promise<Example[]> {
    const range = IDBKeyRange.bound([labelSetId, sequence], [labelSetId, Number.POSITIVE_INFINITY], true);
    return decodeExamples(await (await this.getDatabase()).getAllFromIndex("examples", "sequence", range));
  }

  async listJunkExamplesFrom(sender: string): Promise<Example[]> {
    const database = await this.getDatabase();
    return decodeExamples(await database.getAllFromIndex("examples", "sender", [sender, JUNK_LABEL_SET_ID]));
  }

  async getExamples(labelSetId: string, messages: readonly Keyed[]): Promise<(Example | undefined)[]> {
    const { store } = (await this.getDatabase()).transaction("examples");
    const rows = await Promise.all(messages.map(({ fingerprint }) => store.get([fingerprint, labelSetId])));
    return rows.map((row) => row && decodeExamples([row])[0]);
  }

  async getExtracts(examples: readonly Keyed[]): Promise<(MessageExtract | undefined)[]> {
    const { store } = (await this.getDatabase()).transaction("extracts");
    const rows = await Promise.all(examples.map(({ fingerprint }) => store.get(fingerprint)));
    return rows.map((row) => (v.is(ExtractSchema, row) ? row : undefined));
  }

  /** Resolves once the changes are flushed to disk. `work` must await nothing but the transaction's methods. */
  async runTransaction(work: (transaction: ExampleTransaction) => Promise<unknown>): Promise<void> {
    const database = await this.getDatabase();
    const rawTransaction = database.transaction(["examples", "extracts", "snapshots", "state"], "readwrite", {
      durability: "strict",
    });
    await abortOnFailure(rawTransaction, async () => {
      const transaction = new ExampleTransaction(rawTransaction, await readStats(rawTransaction));
      await work(transaction);
      await transaction.putState("exampleStats", transaction.stats);
    });
  }

  /** Stores examples for the next rebuild. */
  upsertBatch(upserts: readonly ExampleUpsert[]): Promise<void> {
    return this.runTransaction((transaction) => transaction.upsertExamples(upserts, { mode: "batch" }));
  }

  /** Stores extracts ahead of their examples, so that a large change can be committed in one small transaction. */
  async stageExtracts(messages: readonly MessageExtract[]): Promise<void> {
    const { store, done } = (await this.getDatabase()).transaction("extracts", "readwrite");
    const stage = async (message: MessageExtract) => (await store.getKey(message.fingerprint)) ?? store.put(message);
    await Promise.all([done, ...messages.map(stage)]);
  }

  /** Deletes the extracts that no example refers to. */
  async deleteOrphanedExtracts(): Promise<void> {
    const transaction = (await this.getDatabase()).transaction(["examples", "extracts"], "readwrite");
    const extracts = transaction.objectStore("extracts");
    const [exampleKeys, fingerprints] = await Promise.all([
      transaction.objectStore("examples").getAllKeys(),
      extracts.getAllKeys(),
    ]);
    const referenced = new Set(exampleKeys.map(([fingerprint]) => fingerprint));
    const orphaned = fingerprints.filter((fingerprint) => !referenced.has(fingerprint));
    await Promise.all([transaction.done, ...orphaned.map((fingerprint) => extracts.delete(fingerprint))]);
  }
}

async function readStats(transaction: Transaction<"readonly" | "readwrite">): Promise<ExampleStats> {
  const stats = await readState(transaction, "exampleStats");
  return stats ?? computeStats(decodeExamples(await transaction.objectStore("examples").getAll()));
}
