import { detectFolderRole, getDeclaredRole } from "../../../policy/folder-roles.ts";
import { JUNK_LABEL_SET_ID } from "../../../policy/label-sets.ts";
import type { TrainingRequests } from "../../../protocol/training.ts";
import type { Example, ExampleWithExtract } from "../../../storage/example.ts";
import type { Folder } from "../../../thunderbird/message-header.ts";
import type { Dependencies } from "../../services.ts";
import type { CollectLimits } from "../example-collector.ts";
import type { Job } from "../job-runner.ts";
import { createJunkSources, type JunkSourceDependencies } from "../junk-sources.ts";

const LIMITS: CollectLimits = { maxCountPerSource: 9_000, maxTotalBytes: 1_000_000_000 };

type RetrainParams = Parameters<TrainingRequests["retrain"]>[0];
type RetrainDependencies = JunkSourceDependencies &
  Dependencies<
    | "exampleStore"
    | "jobRunner"
    | "modelRegistry"
    | "modelMaintenance"
    | "exampleCollector"
    | "initialTraining"
    | "categorySync"
  >;

/**
 * Replaces the inferred examples with those from the selected folders, and then collects the categories again. User
 * labels remain. Nothing changes until the new model is complete, so cancelling loses nothing.
 */
export async function retrain(services: RetrainDependencies, params: RetrainParams): Promise<void> {
  const { jobRunner, modelRegistry, modelMaintenance, categorySync } = services;
  jobRunner.cancelJobs("retrain");
  const isComplete = await jobRunner.runJob("retrain", async (job) => {
    try {
      await jobRunner.withExtractCleanup(() => replaceExamples(services, params, job));
    } finally {
      modelRegistry.junkCache.invalidate();
      modelMaintenance.schedule();
    }
  });
  if (isComplete) await categorySync.syncCategories({ shouldCollectAll: true });
}

async function replaceExamples(services: RetrainDependencies, params: RetrainParams, job: Job): Promise<void> {
  const { mailClient, exampleStore, copyFinder, exampleCollector } = services;
  const folders = await mailClient.listFolders();
  const spam = folders.filter(({ id }) => params.spamFolderIds.includes(id));
  const ham = folders.filter(({ id }) => params.hamFolderIds.includes(id));
  await copyFinder.syncForTraining({ spam, ham }, job.signal);
  // The user has selected the folders, but new mail in an Inbox may be anything.
  const isInbox = ({ specialUse = [] }: Folder) => specialUse.includes("inbox");
  const sources = await createJunkSources(services, { spam, ham }, isInbox);
  const replacements = new Map<string, Example>();
  const storeBatch = (batch: ExampleWithExtract[]) => {
    for (const { example } of batch) replacements.set(example.fingerprint, example);
    return exampleStore.stageExtracts(batch.map(({ message }) => message));
  };
  const options = { labelSetId: JUNK_LABEL_SET_ID, sources, limits: LIMITS, storeBatch };
  if (!(await exampleCollector.collectExamples(options, job))) {
    throw new Error("Too many messages are unavailable. Thunderbird may be offline.");
  }
  await services.modelMaintenance.rebuild(services.modelRegistry.junkCache, job, [...replacements.values()]);
  await keepAsHamFolders(services, ham);
  // Resuming the initial training would add the folders that the user has deselected.
  await services.initialTraining.dismiss();
}

/** Without this, a selected ham folder with the name of a junk folder would be learned as spam at the next start. */
async function keepAsHamFolders({ settingsService }: RetrainDependencies, folders: readonly Folder[]): Promise<void> {
  const folderIds = folders.flatMap((folder) =>
    !getDeclaredRole(folder) && detectFolderRole(folder) === "junk" ? folder.id : [],
  );
  if (folderIds.length === 0) return;
  await settingsService.updateSettings(({ folderRoles }) => ({
    folderRoles: [
      ...folderRoles.filter(({ folderId }) => !folderIds.includes(folderId)),
      ...folderIds.map((folderId) => ({ folderId, role: "other" as const })),
    ],
  }));
}
