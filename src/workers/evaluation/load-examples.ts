import { NO_CATEGORY } from "../../classifier/category-classifier.ts";
import type { LabeledMessage } from "../../evaluation/dataset.ts";
import { createDatabaseProvider } from "../../storage/database.ts";
import { ExampleStore } from "../../storage/example-store.ts";

/** Returns about `maxCount` of the newest examples, stratified by label. */
export async function loadNewestExamples(labelSetId: string, maxCount: number): Promise<Required<LabeledMessage>[]> {
  const exampleStore = new ExampleStore(createDatabaseProvider());
  const examples = (await exampleStore.listExamples(labelSetId))
    .filter(({ label }) => label !== NO_CATEGORY)
    .sort((a, b) => b.time - a.time);
  const ratio = Math.min(1, maxCount / examples.length);
  const selected = [...Map.groupBy(examples, ({ label }) => label).values()].flatMap((labelExamples) =>
    labelExamples.slice(0, Math.ceil(ratio * labelExamples.length)),
  );
  const messages = await exampleStore.getExtracts(selected);
  return selected.flatMap(({ label }, index) => (messages[index] ? { label, message: messages[index] } : []));
}
