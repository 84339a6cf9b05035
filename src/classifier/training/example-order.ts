import { createSeededRandom, shuffle } from "../../lib/random.ts";
import type { MessageExtract } from "../../mail/extract.ts";

/** An example without its text, so that a large store can be ordered without being loaded. */
export interface ExampleRef<Label extends string = string> {
  label: Label;
  time: number;
  /** True for a label that the user set, false for one taken from a folder. */
  isUserLabel?: boolean;
}

export interface TrainingSet<L extends ExampleRef> {
  examples: readonly L[];
  load(examples: readonly L[]): Promise<(MessageExtract | undefined)[]>;
  /** Awaited between batches; throw to cancel. */
  onProgress?(done: number, total: number): void | Promise<void>;
}

const BATCH_SIZE = 100;

/** About as many messages as a dictionary holds. */
const NEWEST_COUNT = 500;

/**
 * Spreads each label's examples evenly among the others', with its newest last, so that its dictionary ends up with
 * those. Beyond that they are shuffled: in order of time, a run of mislabelled mail would confirm its own label.
 */
function interleaveLabels<L extends ExampleRef>(examples: readonly L[]): L[] {
  const labels = [...new Set(examples.map((example) => example.label))].sort();
  return labels
    .flatMap((label) => {
      const labelExamples = examples.filter((example) => example.label === label).sort((a, b) => a.time - b.time);
      const random = createSeededRandom(1);
      const ordered = [
        ...shuffle(labelExamples.slice(0, -NEWEST_COUNT), random),
        ...shuffle(labelExamples.slice(-NEWEST_COUNT), random),
      ];
      return ordered.map((example, rank) => ({ example, position: (rank + 0.5) / labelExamples.length }));
    })
    .sort((a, b) => a.position - b.position)
    .map(({ example }) => example);
}

/** The order in which the mail arrived. Labels are interleaved among examples of the same time. */
export function sortByTime<L extends ExampleRef>(examples: readonly L[]): L[] {
  return interleaveLabels(examples).sort((a, b) => a.time - b.time);
}

export async function iterateExamples<L extends ExampleRef>(
  trainingSet: TrainingSet<L>,
  onExample: (message: MessageExtract, example: L) => void,
  orderExamples: (examples: readonly L[]) => L[] = interleaveLabels,
): Promise<void> {
  const examples = orderExamples(trainingSet.examples);
  for (let done = 0; done < examples.length; done += BATCH_SIZE) {
    const batch = examples.slice(done, done + BATCH_SIZE);
    const messages = await trainingSet.load(batch);
    for (const [index, example] of batch.entries()) {
      const message = messages[index];
      if (message) onExample(message, example);
    }
    await trainingSet.onProgress?.(done + batch.length, examples.length);
  }
}
