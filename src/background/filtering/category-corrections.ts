import { NO_CATEGORY } from "../../classifier/category-classifier.ts";
import { sleep } from "../../lib/clock.ts";
import { getCategoryTag, hasCategories, inferCategoryLabel, type MessageLocation } from "../../policy/categories.ts";
import type { CategoryCorrection, FolderKind } from "../../policy/message-state/types.ts";
import type { Settings } from "../../policy/settings.ts";
import { inferSortingLabel } from "../../policy/sorting.ts";
import { compareNewestFirst, type MessageHeader } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import type { HeaderEvent } from "./event-batch.ts";

/** User labels are evicted last, so one large move must not fill the store with them. */
export const MAX_CORRECTION_COUNT = 300;

/** Thunderbird sends a move to the server within this time. */
const MOVE_PLAYBACK_MS = 2_000;

export interface LocationChange {
  header: MessageHeader;
  before: MessageLocation;
}

/** Returns what the user implies, in all category and sorting sets, by moving or retagging one message. */
export function inferCorrection(
  { categorySets, sortingSets }: Settings,
  before: MessageLocation,
  after: MessageLocation & { kind: FolderKind },
): CategoryCorrection {
  const correction: CategoryCorrection = { labels: {}, tagReplacements: [] };
  for (const set of categorySets) {
    const category = inferCategoryLabel(set, before, after);
    if (!category) continue;
    correction.labels[set.id] = category === "none" ? NO_CATEGORY : category.id;
    const newTag = category === "none" ? undefined : getCategoryTag(category);
    const oldTags = set.categories.map(getCategoryTag).filter((tag) => tag !== newTag && after.tags.includes(tag));
    correction.tagReplacements.push(...oldTags.map((oldTag) => ({ oldTag, newTag })));
  }
  for (const set of sortingSets) {
    const folder = inferSortingLabel(set, before, after);
    if (folder) correction.labels[set.id] = folder === "none" ? NO_CATEGORY : folder.label;
  }
  return correction;
}

/** Returns the category corrections that the user's moves or tag changes imply. */
export async function findCategoryCorrections(
  { settingsService, folderService }: Dependencies<"settingsService" | "folderService">,
  changes: readonly LocationChange[],
): Promise<HeaderEvent[]> {
  const settings = await settingsService.getSettings();
  if (!hasCategories(settings)) return [];
  const getFolderRef = await folderService.resolveFolderRefs(changes.map(({ header }) => header.folder));
  const corrections = changes.flatMap(({ header, before }): HeaderEvent | [] => {
    const after = { ...getFolderRef(header.folder), tags: header.tags };
    const correction = inferCorrection(settings, before, after);
    if (Object.keys(correction.labels).length === 0) return [];
    return { header, event: { kind: "categoryCorrected", correction, wasMoved: before.folderId !== after.folderId } };
  });
  return corrections.sort((a, b) => compareNewestFirst(a.header, b.header)).slice(0, MAX_CORRECTION_COUNT);
}

/**
 * Tags that are set on a message just moved on a server never reach the server. Only a sync of its new folder shows
 * that, so that the task "verifyCategoryTags" can set them again. Must not be awaited in the event queue.
 */
export async function verifyReplacedTags(
  { clock, eventPage, mailClient, scheduler }: Dependencies<"clock" | "eventPage" | "mailClient" | "scheduler">,
  corrections: readonly HeaderEvent[],
): Promise<void> {
  const retagged = corrections.find(
    ({ event }) => "correction" in event && event.correction.tagReplacements.length > 0,
  );
  if (!retagged) return;
  await eventPage.withKeepAlive(async () => {
    await sleep(clock, MOVE_PLAYBACK_MS);
    await mailClient.syncFolder(retagged.header.folder);
    scheduler.schedule("reconcile", 0);
  });
}
