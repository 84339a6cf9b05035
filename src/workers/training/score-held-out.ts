import type { ModelAssets } from "../../classifier/assets.ts";
import { JunkClassifier } from "../../classifier/junk-classifier.ts";
import { iterateExamples } from "../../classifier/training/example-order.ts";
import type { JunkLabel } from "../../classifier/types.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { Example } from "../../storage/example.ts";
import type { ExampleStore } from "../../storage/example-store.ts";

const MAX_LEARNED_COUNT = 4_000;

export interface HeldOutParams {
  assets: ModelAssets;
  fingerprints: string[];
}

/** Scores the examples of `fingerprints` with a model of the newest other examples. It changes nothing. */
export async function scoreHeldOut(
  exampleStore: ExampleStore,
  { assets, fingerprints }: HeldOutParams,
): Promise<Map<string, number>> {
  const heldOut = new Set(fingerprints);
  const examples = await exampleStore.listExamples(JUNK_LABEL_SET_ID);
  const load = (batch: readonly Example[]) => exampleStore.getExtracts(batch);
  const learned = examples
    .filter(({ fingerprint }) => !heldOut.has(fingerprint))
    .sort((a, b) => b.time - a.time)
    .slice(0, MAX_LEARNED_COUNT);
  const classifier = new JunkClassifier(assets);
  await iterateExamples({ examples: learned, load }, (message, { label }) =>
    classifier.learn(message, label as JunkLabel),
  );
  classifier.finishTraining();
  const scores = new Map<string, number>();
  await iterateExamples(
    { examples: examples.filter(({ fingerprint }) => heldOut.has(fingerprint)), load },
    (message) => void scores.set(message.fingerprint, classifier.score(message)),
  );
  return scores;
}
