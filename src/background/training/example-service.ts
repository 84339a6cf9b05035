import { NO_CATEGORY } from "../../classifier/category-classifier.ts";
import type { JunkLabel } from "../../classifier/types.ts";
import { DAY_MS } from "../../lib/duration.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import { type FolderRename, renameFolderId } from "../../policy/folder-rename.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { Settings } from "../../policy/settings.ts";
import { createExample, type Example, type ExampleLabel, type ExampleWithExtract } from "../../storage/example.ts";
import { listLabelSetIds } from "../../storage/example-stats.ts";
import type { ExampleTransaction } from "../../storage/example-transaction.ts";
import type { Dependencies } from "../services.ts";

export interface LabeledMessage extends Required<ExampleLabel> {
  message: MessageExtract;
}

const MAX_DATE_SKEW_MS = 7 * DAY_MS;

type ExampleOrigin = Pick<LabeledMessage, "labelSetId" | "label" | "folderId">;

/** A category's user labels come from moves into its source folder, so they are excluded with that folder. */
function isCategoryExcluded({ labelSetId, label }: ExampleOrigin, settings: Settings): boolean {
  const { categorySets, trainingExcludedFolderIds } = settings;
  const source = categorySets.find(({ id }) => id === labelSetId)?.categories.find(({ id }) => id === label)?.examples;
  return source !== undefined && "folderId" in source && trainingExcludedFolderIds.includes(source.folderId);
}

function isExcluded(example: ExampleOrigin & { isUserLabel?: boolean }, settings: Settings): boolean {
  const isFromExcludedFolder = !example.isUserLabel && settings.trainingExcludedFolderIds.includes(example.folderId);
  return isFromExcludedFolder || isCategoryExcluded(example, settings);
}

function isTrainable(labeled: LabeledMessage, settings: Settings): boolean {
  const { labelSetId, label } = labeled;
  if (isExcluded(labeled, settings)) return false;
  if (labelSetId === JUNK_LABEL_SET_ID) return true;
  const folders = settings.sortingSets.find(({ id }) => id === labelSetId)?.folders;
  if (folders) {
    const folder = folders.find((other) => other.label === label);
    return folder ? !settings.trainingExcludedFolderIds.includes(folder.folderId) : label === NO_CATEGORY;
  }
  // The category may have been deleted while its label waited in the outbox.
  const categories = settings.categorySets.find(({ id }) => id === labelSetId)?.categories;
  return categories !== undefined && (label === NO_CATEGORY || categories.some(({ id }) => id === label));
}

/** An example's time is from its Received header, and a folder is queried by the Date header. */
export function getDateBounds({ time }: Pick<Example, "time">): number[] {
  return [time - MAX_DATE_SKEW_MS, time + MAX_DATE_SKEW_MS];
}

/** Changes the examples. Each method resolves once its change is on disk, and the next verdict reflects it. */
export class ExampleService {
  constructor(
    private readonly services: Dependencies<
      "clock" | "exampleStore" | "settingsService" | "copyFinder" | "jobRunner" | "modelRegistry" | "modelMaintenance"
    >,
  ) {}

  /** Idempotent. A later label replaces an earlier one. */
  async addExamples(labeledMessages: readonly LabeledMessage[]): Promise<void> {
    if (labeledMessages.length === 0) return;
    const { clock, settingsService, modelRegistry } = this.services;
    const settings = await settingsService.getSettings();
    const candidates = labeledMessages
      .filter((labeled) => isTrainable(labeled, settings))
      .map(({ message, ...label }) => ({ example: createExample(message, label, clock.now()), message }));
    const upserts = await this.omitExcludedCopies(candidates, settings);
    for (const { example } of upserts) {
      if (example.labelSetId !== JUNK_LABEL_SET_ID) modelRegistry.ensureCategoryCache(example.labelSetId);
    }
    if (upserts.length === 0) return;
    await this.modifyExamples((transaction) => transaction.upsertExamples(upserts, { mode: "incremental" }));
  }

  /** Sets a user label on examples that are stored already. */
  relabelExamples(fingerprints: readonly string[], label: JunkLabel): Promise<void> {
    return this.modifyExamples(async (transaction) => {
      const examples = (await transaction.findExamples(fingerprints)).filter(
        ({ labelSetId }) => labelSetId === JUNK_LABEL_SET_ID,
      );
      // An upsert ignores a user label that is stored already.
      const confirmed = examples.filter((example) => example.isUserLabel && example.label === label);
      await Promise.all(confirmed.map((example) => transaction.setFolderId(example, "")));
      const upserts = examples.map((example) => ({ example: { ...example, label, isUserLabel: true, folderId: "" } }));
      await transaction.upsertExamples(upserts, { mode: "incremental" });
    });
  }

  /**
   * Gives each message's stored examples these labels, even in place of a user label, and deletes those without one.
   * With `onlyLabelSetId`, the other label sets stay as they are.
   */
  async resetExamples(labels: ReadonlyMap<string, readonly ExampleLabel[]>, onlyLabelSetId?: string): Promise<void> {
    if (labels.size === 0) return;
    await this.modifyExamples(async (transaction) => {
      const [outdated, upserts, orphaned] = [[] as Example[], [] as { example: Example }[], new Set(labels.keys())];
      for (const example of await transaction.findExamples([...labels.keys()])) {
        const { fingerprint, labelSetId } = example;
        const isAffected = (onlyLabelSetId ?? labelSetId) === labelSetId;
        const expected = isAffected
          ? labels.get(fingerprint)?.find((label) => label.labelSetId === labelSetId)
          : example;
        if (expected) orphaned.delete(fingerprint);
        if (expected?.label === example.label && expected.isUserLabel === example.isUserLabel) continue;
        outdated.push(example);
        if (expected) upserts.push({ example: { ...example, ...expected } });
      }
      await transaction.deleteExamples(outdated);
      await transaction.upsertExamples(upserts, { mode: "incremental" });
      await transaction.deleteMessages([...orphaned]);
    });
  }

  /** Their text leaves the store at once, and the models with the rebuild that follows. */
  deleteMessages(fingerprints: readonly string[]): Promise<void> {
    return this.modifyExamples((transaction) => transaction.deleteMessages(fingerprints));
  }

  /** Must run in the job queue. */
  async deleteAllExamples(): Promise<void> {
    await this.modifyExamples((transaction) => transaction.clearAll());
    for (const cache of this.services.modelRegistry.listCaches()) await cache.unload();
  }

  /** Deletes the inferred examples that came from an excluded folder, in every label set that `isIncluded` accepts. */
  deleteExcludedExamples(isIncluded: (labelSetId: string) => boolean = () => true): Promise<void> {
    const { jobRunner, settingsService, exampleStore } = this.services;
    return jobRunner.queue.add(async () => {
      const settings = await settingsService.getSettings();
      const stats = await exampleStore.getStats();
      const counts = stats.counts.filter((count) => isExcluded(count, settings));
      const labelSetIds = listLabelSetIds({ ...stats, counts }).filter(isIncluded);
      if (labelSetIds.length > 0) await this.deleteExamples(labelSetIds, (example) => isExcluded(example, settings));
    });
  }

  /** Also deletes the extracts that no example refers to any more. Must run in the job queue. */
  deleteExamples(labelSetIds: readonly string[], isObsolete: (example: Example) => boolean): Promise<void> {
    return this.services.jobRunner.withExtractCleanup(() =>
      this.modifyExamples(async (transaction) => {
        const examples = (await Promise.all(labelSetIds.map((id) => transaction.listExamples(id)))).flat();
        await transaction.deleteExamples(examples.filter(isObsolete));
      }),
    );
  }

  renameFolder(rename: FolderRename): Promise<void> {
    return this.services.exampleStore.runTransaction(async (transaction) => {
      const isRenamed = ({ folderId }: { folderId: string }) => renameFolderId(folderId, rename) !== folderId;
      const counts = transaction.stats.counts.filter(isRenamed);
      for (const labelSetId of listLabelSetIds({ ...transaction.stats, counts })) {
        const examples = (await transaction.listExamples(labelSetId)).filter(isRenamed);
        await Promise.all(
          examples.map((example) => transaction.setFolderId(example, renameFolderId(example.folderId, rename))),
        );
      }
    });
  }

  /** Where labels are folders, mail in the Inbox or the archive can be in an excluded folder as well. */
  private async omitExcludedCopies(upserts: ExampleWithExtract[], settings: Settings): Promise<ExampleWithExtract[]> {
    const { copyFinder } = this.services;
    const inferred = upserts.flatMap(({ example }) => (example.isUserLabel ? [] : example));
    if (inferred.length === 0 || settings.trainingExcludedFolderIds.length === 0) return upserts;
    const { excluded } = await copyFinder.listOverridingFolders();
    const messageIds = await copyFinder.listMessageIds(excluded, inferred.flatMap(getDateBounds));
    return upserts.filter(({ example }) => example.isUserLabel || !messageIds.has(example.messageId));
  }

  private async modifyExamples(work: (transaction: ExampleTransaction) => Promise<unknown>): Promise<void> {
    const { exampleStore, jobRunner, modelRegistry, modelMaintenance } = this.services;
    try {
      await exampleStore.runTransaction(work);
    } catch (error) {
      jobRunner.reportError(error);
      throw error;
    }
    jobRunner.clearError("diskFull");
    modelRegistry.invalidateAll();
    modelMaintenance.schedule();
  }
}
