// Fills the add-on's store through an import, which is much faster than learning from folders.
import { deduplicate, type LabeledMessage } from "../../src/evaluation/dataset.ts";
import { JUNK_LABEL_SET_ID } from "../../src/policy/label-sets.ts";
import { createExample } from "../../src/storage/example.ts";
import { writeExportFile } from "../../src/storage/export-file.ts";
import type { Thunderbird } from "../../test/harness/index.ts";
import { loadSet } from "../sets.ts";
import { installWithProbe } from "./probe-client.ts";

export type ParsedExample = Required<LabeledMessage>;

/** Repeats `spamassassin`, with new fingerprints in each repetition. */
export async function createExamples(count: number): Promise<ParsedExample[]> {
  const corpus = deduplicate(await loadSet("spamassassin"));
  return Array.from({ length: count }, (_, index) => {
    // A prime stride mixes the labels, which the corpus has in long runs.
    const { label, message } = corpus[(index * 7_919) % corpus.length] as ParsedExample;
    return { label, message: { ...message, fingerprint: `${index}-${message.fingerprint}` } };
  });
}

/** Installs the add-on with an export file of `examples` inside it, for `importExamples`. */
export async function installWithExamples(thunderbird: Thunderbird, examples: readonly ParsedExample[]): Promise<void> {
  const batch = examples.map(({ label, message }) => ({
    message,
    example: createExample(message, { labelSetId: JUNK_LABEL_SET_ID, label, isUserLabel: false }),
  }));
  const file = await writeExportFile({ batches: [batch] });
  await installWithProbe(thunderbird, { "examples.zip": new Uint8Array(await file.arrayBuffer()) });
  await thunderbird.addon.sendRequest("cancelTraining");
}

export async function importExamples(thunderbird: Thunderbird): Promise<void> {
  const send = async () => {
    const file = await (await fetch("/examples.zip")).blob();
    return messenger.runtime.sendMessage({ name: "importData", params: { file, mode: "replace" } });
  };
  await thunderbird.addon.run("hidden", send);
}
