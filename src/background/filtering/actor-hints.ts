// Thunderbird's events do not say who acted, so their circumstances are collected for `interpretEvent`.
import type { ActorHints } from "../../policy/message-state/types.ts";
import type { MessageHeader } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import { getEntryKey } from "./folder-indexes.ts";

type HintDependencies = Dependencies<"mailClient" | "folderIndexes" | "selectionHistory">;

export interface FlagChange {
  /** As it was when the flag changed. */
  header: MessageHeader;
  eventAt: number;
}

/** `headers` are from before the move, which must not be in the folder indexes yet. */
export async function collectMoveHints(
  services: HintDependencies,
  headers: readonly MessageHeader[],
  eventAt: number,
): Promise<ActorHints> {
  const isSelected = await services.selectionHistory.wereSelected(headers, "move", eventAt);
  return { isSelected, isIsolated: await isIsolatedChange(services, headers) };
}

/** A filter that is run on a folder may flag the selected message too, so all of `changes` must have been selected. */
export async function collectFlagHints(
  services: HintDependencies,
  changes: readonly FlagChange[],
): Promise<ActorHints> {
  const headers = changes.map(({ header }) => header);
  return {
    isSelected: await wereAllSelected(services, changes),
    isIsolated: await isIsolatedChange(services, headers),
  };
}

async function wereAllSelected(
  { mailClient, selectionHistory }: HintDependencies,
  changes: readonly FlagChange[],
): Promise<boolean> {
  const [first] = changes;
  if (!first) return false;
  const headers = changes.map(({ header }) => header);
  if (await selectionHistory.wereSelected(headers, "flag", first.eventAt)) return true;
  // Several commands can be debounced together.
  const results = await Promise.all(
    changes.map(({ header, eventAt }) => selectionHistory.wereSelected([header], "flag", eventAt)),
  );
  if (results.every(Boolean)) return true;
  // The history lacks a selection from before the add-on started, and the later pages of a large one.
  const selectedIds = new Set(await mailClient.listSelectedMessageIds().catch(() => []));
  return headers.every(({ id }) => selectedIds.has(id));
}

async function isIsolatedChange(
  { folderIndexes }: HintDependencies,
  headers: readonly MessageHeader[],
): Promise<boolean> {
  const [header] = headers;
  if (!header || headers.length > 1 || header.new) return false;
  const index = (await folderIndexes.getAll()).get(header.folder.id);
  return !index || index.isLarge || index.entries.has(getEntryKey(header));
}
