import * as v from "valibot";
import type { DatabaseProvider } from "./database.ts";

const SnapshotSchema = v.object({
  /** Missing if its label set has fewer than two labels. */
  model: v.optional(v.blob()),
  /** The revision of its label set that it was built from. */
  revision: v.number(),
  /** It has learned every example up to this sequence number. */
  sequence: v.number(),
  /** How many examples it was built from, and how many it has learned since. */
  baseExampleCount: v.number(),
  incrementalExampleCount: v.number(),
});

export type Snapshot = v.InferOutput<typeof SnapshotSchema>;

/** The serialized model of each label set. */
export class SnapshotStore {
  constructor(private readonly getDatabase: DatabaseProvider) {}

  /** Rejects if the stored snapshot is corrupt. */
  async get(labelSetId: string): Promise<Snapshot | undefined> {
    return v.parse(v.optional(SnapshotSchema), await (await this.getDatabase()).get("snapshots", labelSetId));
  }

  async put(labelSetId: string, snapshot: Snapshot): Promise<void> {
    await (await this.getDatabase()).put("snapshots", snapshot, labelSetId);
  }

  async delete(labelSetId: string): Promise<void> {
    await (await this.getDatabase()).delete("snapshots", labelSetId);
  }
}
