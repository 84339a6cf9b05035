import { exceedsCapacity, selectEvictions } from "../../storage/eviction.ts";
import type { Example } from "../../storage/example.ts";
import type { ExampleStore } from "../../storage/example-store.ts";

const getKey = ({ fingerprint, labelSetId, isUserLabel }: Example) => `${isUserLabel} ${fingerprint} ${labelSetId}`;

/** Evicts examples if the store exceeds its capacity, and deletes the extracts that no example refers to. */
export async function collectGarbage(exampleStore: ExampleStore): Promise<void> {
  if (exceedsCapacity(await exampleStore.getStats())) {
    const evicted = selectEvictions(await exampleStore.listAllExamples());
    const evictedKeys = new Set(evicted.map(getKey));
    await exampleStore.runTransaction(async (transaction) => {
      // They are read again, because the user may have labeled one of them meanwhile.
      const current = await transaction.findExamples(evicted.map(({ fingerprint }) => fingerprint));
      await transaction.deleteExamples(current.filter((example) => evictedKeys.has(getKey(example))));
    });
  }
  await exampleStore.deleteOrphanedExtracts();
}
