// The examples that look mislabelled.
import { findNoiseCandidates } from "../../classifier/training/label-noise.ts";
import type { ValidationScore } from "../../classifier/types.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { NoiseCandidate } from "../../protocol/training.ts";
import type { Dependencies } from "../services.ts";

type NoiseDependencies = Dependencies<"getAssets" | "runTrainingTask" | "stateStore" | "exampleStore" | "recordStore">;

/** Omits the examples that the user has since confirmed, relabeled or deleted. */
export async function listNoiseCandidates(services: NoiseDependencies): Promise<NoiseCandidate[]> {
  const { stateStore, exampleStore } = services;
  const unverified = findNoiseCandidates(await scoreUnverifiedLabels(services));
  const candidates = [...unverified, ...((await stateStore.get("validation"))?.noiseCandidates ?? [])];
  const [examples, messages] = await Promise.all([
    exampleStore.getExamples(JUNK_LABEL_SET_ID, candidates),
    exampleStore.getExtracts(candidates),
  ]);
  return candidates.flatMap((candidate, index) => {
    const [example, message] = [examples[index], messages[index]];
    const isUnverified = index < unverified.length;
    if (!message || example?.label !== candidate.label || example.isUserLabel !== isUnverified) return [];
    return { ...candidate, subject: message.subject, sender: example.sender, isUnverified };
  });
}

/**
 * Release 0.1.0 stored some verdicts of other filters as the user's spam labels. All labels without recorded evidence are
 * held out together, as the wrong ones would otherwise support each other. A label from the options page has no folder.
 */
async function scoreUnverifiedLabels(services: NoiseDependencies): Promise<ValidationScore[]> {
  const { getAssets, runTrainingTask, stateStore, exampleStore, recordStore } = services;
  const labeled = (await exampleStore.listExamples(JUNK_LABEL_SET_ID))
    .filter(({ label, isUserLabel, folderId }) => label === "spam" && isUserLabel && folderId !== "")
    .map(({ fingerprint }) => fingerprint);
  const records = await recordStore.getByFingerprints(labeled);
  const fingerprints = labeled.filter((_, index) => !records[index]?.isLabelVerified);
  let scores = (await stateStore.get("unverifiedLabelScores")) ?? new Map<string, number>();
  if (fingerprints.some((fingerprint) => !scores.has(fingerprint))) {
    scores = await runTrainingTask("scoreHeldOut", { assets: await getAssets(), fingerprints });
    await stateStore.put("unverifiedLabelScores", scores);
  }
  return fingerprints.map((fingerprint) => ({ fingerprint, label: "spam", score: scores.get(fingerprint) ?? 0 }));
}
