import type { ModelAssets } from "../../classifier/assets.ts";
import { scoreHeldOutJunk } from "../../classifier/training/held-out-junk.ts";
import type { JunkLabel } from "../../classifier/types.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { Example } from "../../storage/example.ts";
import type { ExampleStore } from "../../storage/example-store.ts";

/** Returns the held-out score of each inferred spam example, by fingerprint. It changes nothing. */
export async function scoreJunkExamples(exampleStore: ExampleStore, assets: ModelAssets): Promise<Map<string, number>> {
  const examples = (await exampleStore.listExamples(JUNK_LABEL_SET_ID)) as (Example & { label: JunkLabel })[];
  const scores = await scoreHeldOutJunk(assets, { examples, load: (batch) => exampleStore.getExtracts(batch) });
  return new Map([...scores].map(([{ fingerprint }, score]) => [fingerprint, score]));
}
