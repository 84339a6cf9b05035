// Removes the inferred examples that the current folder settings would not have produced.

import { resolveFolderRoles } from "../../policy/folder-roles.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { Settings } from "../../policy/settings.ts";
import { listLabelSetIds } from "../../storage/example-stats.ts";
import type { Dependencies } from "../services.ts";
import { getDateBounds } from "./example-service.ts";

type CleanupDependencies = Dependencies<
  | "mailClient"
  | "exampleStore"
  | "settingsService"
  | "folderService"
  | "jobRunner"
  | "copyFinder"
  | "exampleService"
  | "initialTraining"
>;

/** Call it once `changes` have been applied to the `previous` settings. */
export async function applyFolderSettings(
  services: CleanupDependencies,
  previous: Settings,
  changes: Partial<Settings>,
): Promise<void> {
  const { mailClient, exampleService } = services;
  if (changes.trainingExcludedFolderIds)
    await Promise.all([exampleService.deleteExcludedExamples(), deleteExcludedCopies(services)]);
  if (!changes.folderRoles) return;
  const settings = { ...previous, ...changes };
  const folders = await mailClient.listFolders();
  const [oldRoles, roles] = [resolveFolderRoles(folders, previous), resolveFolderRoles(folders, settings)];
  // Assigning the role that a folder has already overrides the check of its content.
  const isAssigned = ({ folderRoles }: Settings, id: string) => folderRoles.some(({ folderId }) => folderId === id);
  const changedIds = [...roles.keys()].filter(
    (id) => roles.get(id) !== oldRoles.get(id) || isAssigned(settings, id) !== isAssigned(previous, id),
  );
  await reconcileExamplesWithRoles(services, changedIds);
}

/** Deletes the examples that came from All Mail or another label, and have a copy in an excluded folder. */
async function deleteExcludedCopies(services: CleanupDependencies): Promise<void> {
  const { exampleStore, folderService, jobRunner, copyFinder, exampleService } = services;
  await jobRunner.queue.add(async () => {
    const { excluded } = await copyFinder.listOverridingFolders();
    if (excluded.length === 0) return;
    await folderService.syncUnopened(excluded);
    const labelSetIds = listLabelSetIds(await exampleStore.getStats());
    const examples = (await Promise.all(labelSetIds.map((id) => exampleStore.listExamples(id)))).flat();
    const inferred = examples.filter(({ isUserLabel }) => !isUserLabel);
    const messageIds = await copyFinder.listMessageIds(excluded, inferred.flatMap(getDateBounds));
    if (!inferred.some(({ messageId }) => messageIds.has(messageId))) return;
    await exampleService.deleteExamples(
      labelSetIds,
      ({ isUserLabel, messageId }) => !isUserLabel && messageIds.has(messageId),
    );
  });
}

/**
 * Deletes the ham that came from a junk folder which was not recognized then, and learns that folder as spam.
 * The folders of `changedFolderIds` are learned again in their new role.
 */
export async function reconcileExamplesWithRoles(
  services: CleanupDependencies,
  changedFolderIds: readonly string[] = [],
): Promise<void> {
  const { mailClient, exampleStore, settingsService, exampleService, initialTraining } = services;
  const [settings, folders, stats] = await Promise.all([
    settingsService.getSettings(),
    mailClient.listFolders(),
    exampleStore.getStats(),
  ]);
  const roles = resolveFolderRoles(folders, settings);
  const hamFolderIds = stats.counts.flatMap(({ labelSetId, label, folderId }) =>
    labelSetId === JUNK_LABEL_SET_ID && label === "ham" ? folderId : [],
  );
  // The user can select a folder with the junk special use as ham when retraining.
  const candidates = folders.filter(
    ({ id, specialUse }) => roles.get(id) === "junk" && !specialUse?.includes("junk") && hamFolderIds.includes(id),
  );
  // `stats` also counts user labels. These are never deleted, so they would cause a retraining at every start.
  const examples = candidates.length > 0 ? await exampleStore.listExamples(JUNK_LABEL_SET_ID) : [];
  const unrecognized = candidates.filter(({ id }) =>
    examples.some(({ label, isUserLabel, folderId }) => label === "ham" && !isUserLabel && folderId === id),
  );
  const outdated = [...unrecognized, ...folders.filter(({ id }) => changedFolderIds.includes(id))];
  if (outdated.length === 0) return;
  // One job, so that no junk scan scores these folders with a model that has learned them as ham.
  await initialTraining.trainFolders(outdated, () =>
    exampleService.deleteExamples(
      [JUNK_LABEL_SET_ID],
      ({ isUserLabel, folderId }) => !isUserLabel && outdated.some(({ id }) => id === folderId),
    ),
  );
}
