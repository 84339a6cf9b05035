// The shapes that the database and the export file share. Their field names never change, so they are mapped here.
import * as v from "valibot";
import type { MessageExtract } from "../mail/extract.ts";
import { JUNK_LABEL_SET_ID } from "../policy/label-sets.ts";
import { parseSettings, type Settings } from "../policy/settings.ts";
import type { Example } from "./example.ts";

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

export const StoredExampleSchema = v.pipe(
  v.object({
    fingerprint: v.pipe(v.string(), v.nonEmpty()),
    set: v.string(),
    label: v.string(),
    explicit: v.boolean(),
    time: v.pipe(v.number(), v.finite()),
    sender: v.string(),
    messageId: v.string(),
    folder: v.string(),
    bytes: Count,
    sequence: v.optional(Count),
  }),
  v.check(({ set, label }) => set !== JUNK_LABEL_SET_ID || label === "spam" || label === "ham"),
);

export type StoredExample = v.InferOutput<typeof StoredExampleSchema>;

export function encodeExample(example: Example): StoredExample {
  const { fingerprint, labelSetId: set, label, isUserLabel: explicit, time, sender, messageId, sequence } = example;
  const { folderId: folder, byteCount: bytes } = example;
  return { fingerprint, set, label, explicit, time, sender, messageId, folder, bytes, sequence };
}

export function decodeExample(stored: StoredExample): Example {
  const { fingerprint, set: labelSetId, label, explicit: isUserLabel, time, sender, messageId, sequence } = stored;
  const { folder: folderId, bytes: byteCount } = stored;
  return { fingerprint, labelSetId, label, isUserLabel, time, sender, messageId, folderId, byteCount, sequence };
}

/** Omits the corrupt rows. */
export function decodeExamples(rows: readonly unknown[]): Example[] {
  return rows.filter((row) => v.is(StoredExampleSchema, row)).map(decodeExample);
}

export const ExtractSchema: v.GenericSchema<MessageExtract> = v.object({
  fingerprint: v.string(),
  messageId: v.string(),
  references: v.array(v.string()),
  account: v.string(),
  received: v.optional(v.number()),
  from: v.object({ name: v.string(), address: v.string() }),
  sendingIp: v.optional(v.string()),
  authentication: v.optional(
    v.object({
      reporter: v.string(),
      spf: v.optional(v.string()),
      dkim: v.optional(v.string()),
      dmarc: v.optional(v.string()),
      vouchesForSender: v.boolean(),
    }),
  ),
  subject: v.string(),
  headers: v.string(),
  text: v.string(),
  headings: v.string(),
  links: v.string(),
  layout: v.string(),
  signals: v.array(v.string()),
});

export function encodeSettings({ trainingExcludedFolderIds, ...settings }: Settings): object {
  return { ...settings, unlearnedFolderIds: trainingExcludedFolderIds };
}

export function decodeSettings(stored: unknown): Settings {
  const settings: Record<string, unknown> = { ...(stored as object) };
  return parseSettings({ ...settings, trainingExcludedFolderIds: settings.unlearnedFolderIds });
}
