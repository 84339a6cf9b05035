import type { ModelAssets } from "../../classifier/assets.ts";
import type { TrainingSet } from "../../classifier/training/example-order.ts";
import { trainCategoryClassifier, trainJunkClassifier } from "../../classifier/training/train.ts";
import type { JunkLabel } from "../../classifier/types.ts";
import type { ProgressListener } from "../../lib/worker-rpc.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { Example } from "../../storage/example.ts";
import { getRevision } from "../../storage/example-stats.ts";
import type { ExampleStore } from "../../storage/example-store.ts";
import type { State } from "../../storage/state-store.ts";

const MAX_NOISE_CANDIDATE_COUNT = 200;

export interface RebuildParams {
  assets: ModelAssets;
  labelSetId: string;
  /** Examples whose extracts are staged. They replace the inferred examples of the same labels. */
  replacements?: Example[];
}

/** Trains a model, and then stores it and `replacements` in one transaction. Until then, nothing changes. */
export async function rebuildModel(
  exampleStore: ExampleStore,
  { assets, labelSetId, replacements = [] }: RebuildParams,
  onProgress: ProgressListener,
): Promise<void> {
  const { examples: existing, stats } = await exampleStore.listExamplesWithStats(labelSetId);
  const examples = applyReplacements(existing, replacements);
  const { model, validation } = await trainModel(assets, labelSetId, {
    examples: [...examples.values()],
    load: (batch) => exampleStore.getExtracts(batch),
    onProgress,
  });
  await exampleStore.runTransaction(async (transaction) => {
    const wasRevisedMeanwhile = getRevision(transaction.stats, labelSetId) !== getRevision(stats, labelSetId);
    if (replacements.length > 0) {
      const isReplaced = ({ fingerprint, isUserLabel, sequence = 0 }: Example) =>
        !isUserLabel && sequence <= stats.sequence && !examples.has(fingerprint);
      await transaction.deleteExamples((await transaction.listExamples(labelSetId)).filter(isReplaced));
      const upserts = replacements.map((example) => ({ example }));
      await transaction.upsertExamples(upserts, { mode: "batch" });
    }
    await transaction.putSnapshot(labelSetId, {
      model,
      revision: getRevision(wasRevisedMeanwhile ? stats : transaction.stats, labelSetId),
      sequence: stats.sequence,
      baseExampleCount: examples.size,
      incrementalExampleCount: 0,
    });
    if (validation) await transaction.putState("validation", validation);
  });
}

/** Returns the examples to train on, by fingerprint. User labels are never replaced. */
function applyReplacements(existing: readonly Example[], replacements: readonly Example[]): Map<string, Example> {
  const replacedLabels = new Set(replacements.map(({ label }) => label));
  // Servers empty junk folders, so a junk folder that is selected again keeps its earlier examples.
  const junkFolderIds = new Set(replacements.flatMap(({ label, folderId }) => (label === "spam" ? folderId : [])));
  const examples = new Map(replacements.map((example) => [example.fingerprint, example]));
  for (const example of existing) {
    const { fingerprint, label, folderId, isUserLabel } = example;
    const isReplaced = replacedLabels.has(label) && !(label === "spam" && junkFolderIds.has(folderId));
    if (isUserLabel || !(isReplaced || examples.has(fingerprint))) examples.set(fingerprint, example);
  }
  return examples;
}

async function trainModel(
  assets: ModelAssets,
  labelSetId: string,
  trainingSet: TrainingSet<Example>,
): Promise<{ model?: Blob; validation?: State["validation"] }> {
  if (labelSetId !== JUNK_LABEL_SET_ID) {
    if (new Set(trainingSet.examples.map(({ label }) => label)).size < 2) return {};
    return { model: new Blob([(await trainCategoryClassifier(assets, trainingSet)).serialize() as BlobPart]) };
  }
  const { classifier, validationScores, noiseCandidates } = await trainJunkClassifier(
    assets,
    trainingSet as TrainingSet<Example & { label: JunkLabel }>,
  );
  const getScores = (label: JunkLabel) =>
    validationScores.filter((entry) => entry.label === label).map(({ score }) => score);
  return {
    model: new Blob([classifier.serialize() as BlobPart]),
    validation: {
      scores: { spam: getScores("spam"), ham: getScores("ham") },
      noiseCandidates: noiseCandidates.slice(0, MAX_NOISE_CANDIDATE_COUNT),
    },
  };
}
