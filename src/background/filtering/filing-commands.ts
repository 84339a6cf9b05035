import { NO_CATEGORY } from "../../classifier/category-classifier.ts";
import { TOP_LABEL_COUNT } from "../../classifier/training/filing-quality.ts";
import { chunk, groupBy } from "../../lib/collections.ts";
import { findSortingSet } from "../../policy/sorting.ts";
import type { FilingResult, FolderSuggestion } from "../../protocol/sorting.ts";
import type { Folder } from "../../thunderbird/message-header.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import { inferCorrection, MAX_CORRECTION_COUNT } from "./category-corrections.ts";
import type { CopyEvent } from "./event-batch.ts";
import { createBatchId } from "./event-processor.ts";
import { isParsed, type MessageCopy } from "./message-loader.ts";

/** The suggestions for a larger selection are those for its first messages. */
const MAX_RANKED_COUNT = 20;

/** Mail leaves Junk and Trash only by a correction or by the user's own move. */
function isFileable({ state: { folder } }: MessageCopy): boolean {
  return folder.kind !== "junk" && folder.kind !== "trash" && folder.kind !== "outgoing";
}

/** The user's commands that file mail into their own folders. */
export class FilingCommands {
  constructor(
    private readonly services: Dependencies<
      | "mailClient"
      | "eventQueue"
      | "settingsService"
      | "folderService"
      | "folderPredictor"
      | "messageLoader"
      | "eventProcessor"
    >,
  ) {}

  /** Returns nothing for messages of several accounts, as one folder would take some out of their account. */
  async suggestFolders(messageIds: readonly number[]): Promise<FolderSuggestion[]> {
    const { settingsService, messageLoader } = this.services;
    if ((await settingsService.getSettings()).sortingSets.length === 0) return [];
    const copies = await messageLoader.loadCopiesById(messageIds.slice(0, MAX_RANKED_COUNT));
    if (copies.some(({ state }) => state.accountId !== copies[0]?.state.accountId)) return [];
    // Reciprocal rank fusion.
    const scores = new Map<Folder, number>();
    for (const ranking of (await this.rankFolders(copies)).values()) {
      for (const [index, folder] of ranking.entries()) scores.set(folder, (scores.get(folder) ?? 0) + 1 / (index + 1));
    }
    return [...scores]
      .sort(([, a], [, b]) => b - a)
      .slice(0, TOP_LABEL_COUNT)
      .map(([folder]) => ({
        folderId: folder.id,
        name: formatPath(folder),
        isCurrent: copies.every(({ state }) => state.folder.folderId === folder.id),
      }));
  }

  /** Moves the messages to `folderId`, or without it each to its likeliest folder. */
  async fileMessages(messageIds: readonly number[], folderId?: string): Promise<FilingResult> {
    const { eventQueue, messageLoader, eventProcessor } = this.services;
    const batchId = createBatchId();
    const filedTo: Folder[] = [];
    for (const batchIds of chunk(messageIds, BATCH_SIZE)) {
      await eventQueue.add(async () => {
        const destinations = await this.findDestinations(await messageLoader.loadCopiesById(batchIds), folderId);
        const events = await this.createEvents(destinations, filedTo.length < MAX_CORRECTION_COUNT);
        for (const { copy, applyTask, hasFailed } of await eventProcessor.processEvents(events, { batchId })) {
          if (applyTask?.action.update.moveTo && !hasFailed) filedTo.push(destinations.get(copy) as Folder);
        }
      });
    }
    const folderNames = [...new Set(filedTo.map(formatPath))];
    return { filedCount: filedTo.length, skippedCount: messageIds.length - filedTo.length, folderNames, batchId };
  }

  /** Omits the copies that cannot be filed, and those whose account has no sorting set. */
  private async rankFolders(copies: readonly MessageCopy[]): Promise<Map<MessageCopy, Folder[]>> {
    const { settingsService, folderPredictor } = this.services;
    const settings = await settingsService.getSettings();
    const rankings = new Map<MessageCopy, Folder[]>();
    for (const [accountId, group] of groupBy(
      copies.filter(isParsed).filter(isFileable),
      ({ state }) => state.accountId,
    )) {
      const set = findSortingSet(settings, accountId);
      const results = set
        ? await folderPredictor.rankFolders(
            set,
            group.map(({ message }) => message),
          )
        : [];
      for (const [index, ranking] of results.entries()) rankings.set(group[index] as MessageCopy, ranking);
    }
    return rankings;
  }

  /** `folderId` applies only to the copies whose own account's set offers it. */
  private async findDestinations(copies: readonly MessageCopy[], folderId?: string): Promise<Map<MessageCopy, Folder>> {
    const { settingsService, folderPredictor } = this.services;
    const destinations = new Map<MessageCopy, Folder | undefined>();
    if (folderId === undefined) {
      for (const [copy, [folder]] of await this.rankFolders(copies)) destinations.set(copy, folder);
    } else {
      for (const [accountId, group] of groupBy(copies.filter(isFileable), ({ state }) => state.accountId)) {
        const set = findSortingSet(await settingsService.getSettings(), accountId);
        const offered = set ? [...(await folderPredictor.getOfferedFolders(set)).values()] : [];
        for (const copy of group)
          destinations.set(
            copy,
            offered.find(({ id }) => id === folderId),
          );
      }
    }
    return new Map(
      [...destinations].flatMap(([copy, folder]) =>
        folder && folder.id !== copy.state.folder.folderId ? [[copy, folder] as const] : [],
      ),
    );
  }

  private async createEvents(destinations: Map<MessageCopy, Folder>, shouldTrain: boolean): Promise<CopyEvent[]> {
    const { settingsService, folderService } = this.services;
    const settings = await settingsService.getSettings();
    const getFolderRef = await folderService.resolveFolderRefs([...destinations.values()]);
    return [...destinations].map(([copy, folder]) => {
      const [destination, { tags }] = [getFolderRef(folder), copy.header];
      const [before, after] = [
        { ...copy.state.folder, tags },
        { ...destination, tags },
      ];
      const correction = inferCorrection(settings, before, after);
      const labels = shouldTrain ? correction.labels : {};
      const reverseLabels = inferCorrection(settings, after, before).labels;
      const undoLabels = Object.fromEntries(Object.keys(labels).map((id) => [id, reverseLabels[id] ?? NO_CATEGORY]));
      return { copy, event: { kind: "filed", destination, correction: { ...correction, labels }, undoLabels } };
    });
  }
}

function formatPath({ path, name }: Folder): string {
  return [...path.split("/").slice(1, -1), name].join(" / ");
}
