import { NO_CATEGORY } from "../../classifier/category-classifier.ts";
import { chunk, groupBy } from "../../lib/collections.ts";
import type { AccountDescriptor, Profile } from "../../policy/account-matching.ts";
import { createTagKey } from "../../policy/categories.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { type CategorySet, mergeImportedSettings } from "../../policy/settings.ts";
import type { TrainingRequests } from "../../protocol/training.ts";
import { isDiskFull } from "../../storage/database.ts";
import { exceedsCapacity, selectEvictions } from "../../storage/eviction.ts";
import type { Example, ExampleWithExtract } from "../../storage/example.ts";
import { computeStats } from "../../storage/example-stats.ts";
import type { ExampleStore } from "../../storage/example-store.ts";
import { ExportFileError, openExportFile, writeExportFile } from "../../storage/export-file.ts";
import type { Stores } from "../../storage/stores.ts";
import { createImportMapping } from "./import-mapping.ts";

export type ImportParams = Parameters<TrainingRequests["importData"]>[0];
export type ImportResult = ReturnType<TrainingRequests["importData"]>;

const BATCH_SIZE = 200;

export async function exportData({ exampleStore, stateStore }: Stores, accounts: AccountDescriptor[]): Promise<Blob> {
  return writeExportFile({ batches: readBatches(exampleStore), settings: await stateStore.getSettings(), accounts });
}

async function* readBatches(exampleStore: ExampleStore): AsyncGenerator<ExampleWithExtract[]> {
  for (const batch of chunk(await exampleStore.listAllExamples(), BATCH_SIZE)) {
    const messages = await exampleStore.getExtracts(batch);
    yield batch.flatMap((example, index) => (messages[index] ? [{ example, message: messages[index] }] : []));
  }
}

/** Reads the whole file before one transaction applies it, so an invalid file changes nothing. */
export async function importData(
  exampleStore: ExampleStore,
  { file, mode, profile }: ImportParams & { profile: Profile },
): Promise<ImportResult> {
  try {
    const exportFile = await openExportFile(file);
    const fileSettings = await exportFile.readSettings();
    const mapping = fileSettings && (await createImportMapping(exampleStore, exportFile, fileSettings, profile));
    const importedSettings = fileSettings && mapping?.mapSettings(fileSettings);
    const examples: Example[] = [];
    for await (const batch of exportFile.readBatches()) {
      for (const { example, message } of batch) {
        example.folderId = mapping?.mapFolderId(example.folderId) ?? example.folderId;
        message.account = mapping?.mapAccountId(message.account) ?? message.account;
      }
      examples.push(...batch.map(({ example }) => example));
      await exampleStore.stageExtracts(batch.map(({ message }) => message));
    }
    const evicted = new Set(exceedsCapacity(computeStats(examples)) ? selectEvictions(examples) : []);
    const upserts = examples.filter((example) => !evicted.has(example)).map((example) => ({ example }));
    await exampleStore.runTransaction(async (transaction) => {
      await transaction.updateSettings((settings) =>
        importedSettings
          ? mergeImportedSettings(settings, importedSettings, mode)
          : mergeImportedSettings(settings, { ...settings, categorySets: inferCategorySets(examples) }, "merge"),
      );
      if (mode === "replace") await transaction.clearExamples();
      await transaction.upsertExamples(upserts, { mode: "batch", shouldPreferExisting: true });
    });
    return { exampleCount: upserts.length, unmatched: fileSettings && mapping?.listUnmatched(fileSettings) };
  } catch (error) {
    if (error instanceof ExportFileError) return { errorCode: error.code };
    if (error instanceof RangeError) return { errorCode: "oversized" };
    if (isDiskFull(error)) return { errorCode: "diskFull" };
    throw error;
  }
}

/** A file from the command line has no settings, so each of its labels becomes a category with a tag. */
function inferCategorySets(examples: readonly Example[]): CategorySet[] {
  const categorized = examples.filter(
    ({ labelSetId, label }) => labelSetId !== JUNK_LABEL_SET_ID && label !== NO_CATEGORY,
  );
  return [...groupBy(categorized, ({ labelSetId }) => labelSetId)].map(([id, setExamples]) => {
    const labels = new Set(setExamples.map(({ label }) => label));
    const categories = [...labels].map((name) => ({ id: name, name, examples: { tag: createTagKey(name) } }));
    return { id, name: id, categories };
  });
}
