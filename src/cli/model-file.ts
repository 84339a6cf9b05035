// A model file has the add-on's export format: the examples, and a snapshot that avoids retraining.
import { openAsBlob, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import type { ModelAssets } from "../classifier/assets.ts";
import { getLabels } from "../evaluation/dataset.ts";
import { type ModelAdapter, restoreModel, trainModel } from "../evaluation/model-adapter.ts";
import type { MessageExtract } from "../mail/extract.ts";
import { JUNK_LABEL_SET_ID } from "../policy/label-sets.ts";
import { createExample } from "../storage/example.ts";
import { ExportFileError, openExportFile, writeExportFile } from "../storage/export-file.ts";
import { InputError } from "./errors.ts";

const CATEGORY_LABEL_SET_ID = "categories";

type TrainingExample = { label: string; message: MessageExtract };

/** Throws unless `file` is missing, empty or a model, because a mistyped --model must not destroy another file. */
export async function assertReplaceableModel(file: string): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0)) return;
  const refusal = new InputError(
    `${file}: exists and is not a model, so --model does not overwrite it. Choose another file`,
  );
  if (!stats.isFile()) throw refusal;
  await openExportFile(await openAsBlob(file)).catch((error) => {
    throw error instanceof ExportFileError ? refusal : error;
  });
}

export async function writeModel(
  file: string,
  examples: readonly TrainingExample[],
  model: ModelAdapter,
): Promise<void> {
  const set = model.isCategoryModel ? CATEGORY_LABEL_SET_ID : JUNK_LABEL_SET_ID;
  const batch = examples.map(({ label, message }) => ({
    example: createExample(message, { labelSetId: set, label, isUserLabel: false }),
    message,
  }));
  const archive = await writeExportFile({ batches: [batch], model: model.serialize() });
  // Write and rename, so that a failed write leaves an existing model file intact.
  const temporaryPath = `${file}.${process.pid}.part`;
  try {
    writeFileSync(temporaryPath, new Uint8Array(await archive.arrayBuffer()), { mode: 0o600 });
    renameSync(temporaryPath, file);
  } catch (error) {
    rmSync(temporaryPath, { force: true });
    throw Object.assign(error as Error, { path: file });
  }
}

/** A `DecompressionStream` makes a round trip to Node's thread pool for every 16 KB. */
function decompressSnapshot(compressed: Uint8Array, maxOutputLength: number): Uint8Array {
  return gunzipSync(compressed, { maxOutputLength, chunkSize: 1 << 24 });
}

export async function readModel(assets: ModelAssets, file: string): Promise<ModelAdapter> {
  if (statSync(file).isDirectory()) throw new InputError(`${file}: is a directory; expected a model file`);
  try {
    const archive = await openExportFile(await openAsBlob(file));
    const set = archive.labelSetIds.includes(JUNK_LABEL_SET_ID)
      ? JUNK_LABEL_SET_ID
      : (archive.labelSetIds[0] ?? JUNK_LABEL_SET_ID);
    const snapshot = await archive.readModel(decompressSnapshot);
    try {
      if (snapshot) return restoreModel(assets, snapshot, set !== JUNK_LABEL_SET_ID);
    } catch {
      // The snapshot has another MODEL_FORMAT, so retrain from the examples.
    }
    const examples: TrainingExample[] = [];
    for await (const batch of archive.readBatches()) {
      for (const { example, message } of batch)
        if (example.labelSetId === set) examples.push({ label: example.label, message });
    }
    return await trainModel(assets, examples, getLabels(examples));
  } catch (error) {
    throw error instanceof ExportFileError ? new InputError(`${file}: ${error.message}`) : error;
  }
}
