import type { ExampleRef, TrainingSet } from "../classifier/training/example-order.ts";
import type { MessageExtract } from "../mail/extract.ts";

/** `message` is absent if parsing failed. */
export interface LabeledMessage {
  label: string;
  message?: MessageExtract;
}

/** An index with no more runs of one label than this is grouped by label, and not in date order. */
const MAX_RUNS_PER_LABEL = 3;

export const isJunkLabel = (label: string): boolean => label === "spam" || label === "ham";

export function getLabels(examples: readonly LabeledMessage[]): string[] {
  return [...new Set(examples.map(({ label }) => label))].sort();
}

/** Returns the parsed examples, one per fingerprint with its last label, as the add-on would store them. */
export function deduplicate(examples: readonly LabeledMessage[]): Required<LabeledMessage>[] {
  const byFingerprint = new Map<string, Required<LabeledMessage>>();
  for (const { label, message } of examples) if (message) byFingerprint.set(message.fingerprint, { label, message });
  return [...byFingerprint.values()];
}

/** Each of `labels` is included in the training set, even if no example has it. */
export function createTrainingSet<Label extends string>(
  examples: readonly LabeledMessage[],
  labels: readonly string[] = [],
): TrainingSet<ExampleRef<Label> & { message?: MessageExtract }> {
  const uniqueExamples = deduplicate(examples);
  const missingLabels = labels.filter((label) => !uniqueExamples.some((example) => example.label === label));
  const entries = [...uniqueExamples, ...missingLabels.map((label): LabeledMessage => ({ label }))];
  return {
    examples: entries.map(({ label, message }) => ({ label: label as Label, message, time: message?.received ?? 0 })),
    load: async (batch) => batch.map(({ message }) => message),
  };
}

/**
 * The category classifier learns in date order. For mail without a Received time, the order of `examples` stands in
 * for that, unless they are listed label by label.
 */
export function createCategoryTrainingSet(examples: readonly LabeledMessage[], labels: readonly string[] = []) {
  const trainingSet = createTrainingSet(examples, labels);
  const runCount = examples.filter(({ label }, index) => label !== examples[index - 1]?.label).length;
  if (runCount <= MAX_RUNS_PER_LABEL * getLabels(examples).length) return trainingSet;
  return {
    ...trainingSet,
    examples: trainingSet.examples.map((example, index) =>
      example.message?.headers ? { ...example, time: example.message.received ?? index } : example,
    ),
  };
}
