import { sleep } from "../../../lib/clock.ts";
import { JUNK_LABEL_SET_ID } from "../../../policy/label-sets.ts";
import { getAccountMode } from "../../../policy/settings.ts";
import type { Folder, MessageHeader } from "../../../thunderbird/message-header.ts";
import { getOwnKind } from "../../folder-service.ts";
import type { Dependencies } from "../../services.ts";
import type { CollectLimits } from "../example-collector.ts";
import type { Job } from "../job-runner.ts";
import { createJunkSources, type JunkSourceDependencies } from "../junk-sources.ts";

const LIMITS: CollectLimits = { maxCountPerSource: 2_000, maxTotalBytes: 100_000_000 };

/** A slow server, or an account that is still being set up, fills its folders late. */
const LATE_MAIL = { pollCount: 30, pollIntervalMs: 2_000 };

/** Trains on the existing mail of each account once. */
export class InitialTraining {
  private pollingController = new AbortController();

  constructor(
    private readonly services: JunkSourceDependencies &
      Dependencies<
        "eventPage" | "exampleStore" | "folderService" | "jobRunner" | "modelMaintenance" | "exampleCollector"
      >,
  ) {}

  /** Also resumes a run that a restart interrupted. */
  async trainNewAccounts(): Promise<void> {
    const { clock, eventPage, jobRunner } = this.services;
    const [startedAt, { signal }] = [clock.now(), this.pollingController];
    let accountIds: string[] = [];
    let filledFolderIds = new Set<string>();
    await jobRunner.runJob("initialTraining", async (job) => {
      const trainedIds = await this.getTrainedAccountIds();
      accountIds = (await this.listAccountIds()).filter((id) => !trainedIds.includes(id));
      if (accountIds.length > 0)
        filledFolderIds = await this.collectAndTrain(await this.listTrainableFolders(accountIds), job);
    });
    if (accountIds.length === 0) return;
    const pollForLateMail = () => this.pollForLateMail(accountIds, filledFolderIds, startedAt, signal);
    eventPage.withKeepAlive(pollForLateMail).catch(console.error);
  }

  /** Runs `deleteOutdated`, and in the same job trains on those of `folders` that initial training would read. */
  async trainFolders(folders: readonly Folder[], deleteOutdated: () => Promise<void>): Promise<void> {
    await this.services.jobRunner.runJob("initialTraining", async (job) => {
      await deleteOutdated();
      const trainable = await this.listTrainableFolders(await this.getTrainedAccountIds());
      await this.collectAndTrain(
        trainable.filter(({ id }) => folders.some((folder) => folder.id === id)),
        job,
      );
    });
  }

  /** Prevents initial training from starting or resuming for the accounts that exist now. */
  async dismiss(): Promise<void> {
    this.services.jobRunner.cancelJobs("initialTraining");
    this.pollingController.abort();
    this.pollingController = new AbortController();
    await this.markTrained(await this.listAccountIds());
  }

  private async pollForLateMail(
    accountIds: readonly string[],
    filledFolderIds: Set<string>,
    startedAt: number,
    signal: AbortSignal,
  ): Promise<void> {
    const { clock, mailClient, folderService, jobRunner } = this.services;
    for (let pollIndex = 0; pollIndex < LATE_MAIL.pollCount; pollIndex++) {
      await sleep(clock, LATE_MAIL.pollIntervalMs);
      const emptyFolders = (await this.listTrainableFolders(accountIds)).filter(({ id }) => !filledFolderIds.has(id));
      const lateFolders = await folderService.filterNonEmpty(emptyFolders);
      if (signal.aborted) return;
      if (lateFolders.length === 0) continue;
      for (const { id } of lateFolders) filledFolderIds.add(id);
      await jobRunner.runJob("initialTraining", async (job) => {
        await Promise.all(lateFolders.map((folder) => mailClient.syncFolder(folder)));
        await this.collectAndTrain(await this.listTrainableFolders(accountIds), job, startedAt);
      });
    }
  }

  /** Returns the ids of the non-empty folders. `cutoffAt` excludes mail that may have been delivered after it. */
  private async collectAndTrain(trainable: readonly Folder[], job: Job, cutoffAt?: number): Promise<Set<string>> {
    const { settingsService, folderService, exampleCollector, exampleStore, modelMaintenance } = this.services;
    const settings = await settingsService.getSettings();
    const splitByLabel = (folders: readonly Folder[]) => ({
      spam: folders.filter((folder) => getOwnKind(folder, settings) === "junk"),
      ham: folders.filter((folder) => getOwnKind(folder, settings) !== "junk"),
    });
    const { spam, ham } = splitByLabel(trainable);
    if (!cutoffAt) await this.services.copyFinder.syncForTraining({ spam, ham }, job.signal);
    const folders = await folderService.filterNonEmpty(trainable);
    const storedExamples = await exampleStore.listExamples(JUNK_LABEL_SET_ID);
    // Stored spam is not read again, so its copy in a ham folder would replace it.
    const spamIds = new Set(storedExamples.flatMap(({ label, messageId }) => (label === "spam" ? messageId : [])));
    const sources = (await createJunkSources(this.services, splitByLabel(folders), () => true)).map((source) => ({
      ...source,
      acceptsHeader: (header: MessageHeader) =>
        source.acceptsHeader(header) &&
        (source.label === "spam" || !spamIds.has(header.headerMessageId)) &&
        (!cutoffAt || (header.date.getTime() < cutoffAt && (header.read || source.label === "spam"))),
    }));
    const storedKeys = new Set(storedExamples.map(({ folderId, messageId }) => `${folderId} ${messageId}`));
    const isComplete = await exampleCollector
      .collectExamples(
        {
          labelSetId: JUNK_LABEL_SET_ID,
          sources,
          limits: LIMITS,
          isStored: ({ folder, headerMessageId }) => storedKeys.has(`${folder.id} ${headerMessageId}`),
          storeBatch: (batch) => exampleStore.upsertBatch(batch),
        },
        job,
      )
      .finally(() => modelMaintenance.schedule());
    if (isComplete) await this.markTrained(folders.map(({ accountId }) => accountId));
    await modelMaintenance.rebuildOutdated(job);
    return new Set(folders.map(({ id }) => id));
  }

  /** Junk folders, Inboxes, archives and the user's own folders, but no subfolder of Trash, Junk or Sent. */
  private async listTrainableFolders(accountIds: readonly string[]): Promise<Folder[]> {
    const { settingsService, mailClient, folderService } = this.services;
    const settings = await settingsService.getSettings();
    const folders = (await mailClient.listFolders()).filter(
      ({ id, accountId }) =>
        accountIds.includes(accountId) &&
        getAccountMode(settings, accountId) !== "off" &&
        !settings.trainingExcludedFolderIds.includes(id),
    );
    const hamFolders = new Set(await folderService.excludeKinds(folders, ["trash", "junk", "outgoing", "unsure"]));
    return folders.filter((folder) => getOwnKind(folder, settings) === "junk" || hamFolders.has(folder));
  }

  private async listAccountIds(): Promise<string[]> {
    return (await this.services.mailClient.listAccounts()).map(({ id }) => id);
  }

  private async getTrainedAccountIds(): Promise<string[]> {
    return (await this.services.stateStore.get("trainedAccountIds")) ?? [];
  }

  private async markTrained(accountIds: readonly string[]): Promise<void> {
    const trainedIds = new Set([...(await this.getTrainedAccountIds()), ...accountIds]);
    await this.services.stateStore.put("trainedAccountIds", [...trainedIds]);
  }
}
