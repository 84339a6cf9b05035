import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { getMissingExampleCounts } from "../../policy/training-eligibility.ts";
import type { JobProgress, TrainingStatus } from "../../protocol/training.ts";
import { countExamples } from "../../storage/example-stats.ts";
import type { Dependencies } from "../services.ts";

const PENDING_REBUILD: JobProgress = { kind: "rebuild", phase: "building", done: 0, total: 0 };

export async function getTrainingStatus({
  jobRunner,
  scoringService,
  exampleStore,
}: Dependencies<"jobRunner" | "scoringService" | "exampleStore">): Promise<TrainingStatus> {
  // A job that ends during the reads below is still reported, as their results may predate it.
  const progressBefore = jobRunner.progress;
  const [{ model, isCorrupt, isStale }, stats] = await Promise.all([
    scoringService.getJunkModel(),
    exampleStore.getStats(),
  ]);
  const { lastError, progress } = jobRunner;
  const categoryExampleCounts: TrainingStatus["categoryExampleCounts"] = {};
  for (const { labelSetId, label } of stats.counts.filter((entry) => entry.labelSetId !== JUNK_LABEL_SET_ID)) {
    const count = countExamples(stats, labelSetId, label);
    categoryExampleCounts[labelSetId] = { ...categoryExampleCounts[labelSetId], [label]: count };
  }
  return {
    exampleCounts: {
      spam: countExamples(stats, JUNK_LABEL_SET_ID, "spam"),
      ham: countExamples(stats, JUNK_LABEL_SET_ID, "ham"),
    },
    missingExampleCounts: getMissingExampleCounts(model.exampleCounts),
    sources: stats.counts
      .filter(({ labelSetId, folderId }) => labelSetId === JUNK_LABEL_SET_ID && folderId !== "")
      .map(({ folderId, label, count }) => ({ folder: folderId, label, count })),
    dictionaryBytes: model.dictionarySizes,
    categoryExampleCounts,
    minSpamThreshold: model.minSpamThreshold,
    progress: progress ?? progressBefore ?? (isStale && !lastError ? PENDING_REBUILD : undefined),
    lastError: lastError ?? (isCorrupt ? "corruptModel" : undefined),
  };
}
