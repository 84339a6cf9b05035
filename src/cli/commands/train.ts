import { deduplicate, getLabels } from "../../evaluation/dataset.ts";
import { trainModel } from "../../evaluation/model-adapter.ts";
import { getIndexArgument, parseArguments } from "../arguments.ts";
import { loadNodeAssets } from "../assets.ts";
import { InputError, UsageError } from "../errors.ts";
import { loadEntries } from "../example-loader.ts";
import { readIndex } from "../index-file.ts";
import { assertReplaceableModel, writeModel } from "../model-file.ts";
import { printParseFailures } from "../output.ts";
import { assertSafeOutput } from "../output-paths.ts";
import { clearProgress, showProgress } from "../progress.ts";

export async function runTrain(args: string[]): Promise<void> {
  const { values, positionals } = parseArguments(args, { model: { type: "string" } });
  const indexPath = getIndexArgument(positionals);
  if (!values.model) throw new UsageError("--model FILE is required");
  const entries = readIndex(indexPath);
  assertSafeOutput("--model", values.model, [indexPath, ...entries.map(({ absolutePath }) => absolutePath)]);
  await assertReplaceableModel(values.model);
  const indexedExamples = await loadEntries(entries);
  printParseFailures(indexedExamples);
  const examples = deduplicate(indexedExamples);
  if (examples.length === 0) throw new InputError(`${indexPath}: no message could be parsed`);
  const labels = getLabels(examples);
  const onProgress = (done: number, total: number) => showProgress("Learning", done, total);
  await writeModel(values.model, examples, await trainModel(await loadNodeAssets(), examples, labels, { onProgress }));
  clearProgress();
  const counts = labels.map((label) => `${examples.filter((example) => example.label === label).length} ${label}`);
  console.log(`Learned ${counts.join(", ")}.`);
  console.log(`Wrote ${values.model}. It holds text from your mail, so keep it as private as the mail itself.`);
}
