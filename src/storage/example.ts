import type { MessageExtract } from "../mail/extract.ts";

/** A message's label in one label set. Its extract is stored separately, so that all examples can be listed quickly. */
export interface Example {
  fingerprint: string;
  labelSetId: string;
  label: string;
  /** False for a label that was inferred from the message's folder or from the user's behavior. */
  isUserLabel: boolean;
  /** When the message was received. */
  time: number;
  sender: string;
  messageId: string;
  /** The folder that the label came from, or "". */
  folderId: string;
  /** The size of its extract. */
  byteCount: number;
  /** Its position among the incrementally learned examples. Missing if only a rebuild learns it. */
  sequence?: number;
}

export interface ExampleWithExtract {
  example: Example;
  message: MessageExtract;
}

export type ExampleLabel = Pick<Example, "labelSetId" | "label" | "isUserLabel"> & { folderId?: string };

const encoder = new TextEncoder();

/** `date` is used if `message` has no Received time. */
export function createExample(
  message: MessageExtract,
  { labelSetId, label, isUserLabel, folderId = "" }: ExampleLabel,
  now = Date.now(),
  date = now,
): Example {
  return {
    fingerprint: message.fingerprint,
    labelSetId,
    label,
    isUserLabel,
    time: Math.min(message.received ?? date, now),
    sender: message.from.address,
    messageId: message.messageId,
    folderId,
    byteCount: encoder.encode(JSON.stringify(message)).length,
  };
}

/** Whether `candidate` replaces the `existing` example of its message. Only a user label replaces a user label. */
export function supersedes(candidate: Example, existing: Example | undefined): boolean {
  if (!existing) return true;
  if (existing.isUserLabel !== candidate.isUserLabel) return candidate.isUserLabel;
  return existing.label !== candidate.label;
}
