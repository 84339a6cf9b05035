import type { ModelAssets } from "../../classifier/assets.ts";
import type { ProgressListener } from "../../lib/worker-rpc.ts";
import type { AccountDescriptor, Profile } from "../../policy/account-matching.ts";
import type { Stores } from "../../storage/stores.ts";
import { collectGarbage } from "./collect-garbage.ts";
import { exportData, type ImportParams, importData } from "./import-export.ts";
import { type RebuildParams, rebuildModel } from "./rebuild-model.ts";
import { type HeldOutParams, scoreHeldOut } from "./score-held-out.ts";
import { scoreJunkExamples } from "./score-junk-examples.ts";

export function createTrainingTasks(stores: Stores) {
  return {
    rebuildModel: (params: RebuildParams, onProgress: ProgressListener) =>
      rebuildModel(stores.exampleStore, params, onProgress),
    scoreHeldOut: (params: HeldOutParams) => scoreHeldOut(stores.exampleStore, params),
    scoreJunkExamples: (assets: ModelAssets) => scoreJunkExamples(stores.exampleStore, assets),
    collectGarbage: () => collectGarbage(stores.exampleStore),
    exportData: (accounts: AccountDescriptor[]) => exportData(stores, accounts),
    importData: (params: ImportParams & { profile: Profile }) => importData(stores.exampleStore, params),
  };
}

export type TrainingTasks = ReturnType<typeof createTrainingTasks>;
