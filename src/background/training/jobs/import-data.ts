import { isDiskFull } from "../../../storage/database.ts";
import type { ImportParams, ImportResult } from "../../../workers/training/import-export.ts";
import type { Dependencies } from "../../services.ts";

type ImportDependencies = Dependencies<
  | "mailClient"
  | "runTrainingTask"
  | "settingsService"
  | "jobRunner"
  | "modelRegistry"
  | "modelMaintenance"
  | "categorySync"
  | "sortingSync"
>;

/** Resolves once the examples are stored. The models are rebuilt afterwards. */
export async function importData(services: ImportDependencies, params: ImportParams): Promise<ImportResult> {
  const { runTrainingTask, settingsService, jobRunner, modelRegistry, modelMaintenance, categorySync } = services;
  const [accounts, folders] = await Promise.all([
    services.mailClient.listAccounts(),
    services.mailClient.listFolders(),
  ]);
  const profile = { accounts, folderIds: folders.map(({ id }) => id) };
  const result = await jobRunner.queue
    .add(() => jobRunner.withExtractCleanup(() => runTrainingTask("importData", { ...params, profile })))
    .catch((error): ImportResult => {
      if (isDiskFull(error)) return { errorCode: "diskFull" };
      throw error;
    });
  if ("errorCode" in result) return result;
  modelRegistry.invalidateAll();
  await settingsService.reloadSettings();
  categorySync.syncCategories().catch(jobRunner.reportError);
  services.sortingSync.deleteObsoleteData().catch(jobRunner.reportError);
  services.sortingSync.syncFolders({ shouldCollectAll: true }).catch(jobRunner.reportError);
  jobRunner.runJob("rebuild", (job) => modelMaintenance.rebuildOutdated(job)).then(() => modelMaintenance.schedule());
  return result;
}
