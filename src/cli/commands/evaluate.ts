import { writeFileSync } from "node:fs";
import { METHOD_NAMES } from "../../evaluation/baselines/registry.ts";
import { evaluate, FEEDBACK_MODES } from "../../evaluation/evaluate.ts";
import { getIndexArgument, parseArguments, parseChoice } from "../arguments.ts";
import { loadNodeAssets } from "../assets.ts";
import { InputError, UsageError } from "../errors.ts";
import { formatReport } from "../evaluation-report.ts";
import { loadEntries } from "../example-loader.ts";
import { assertConsistentLabels, readIndex } from "../index-file.ts";
import { printParseFailures, replaceControlCharacters } from "../output.ts";
import { assertSafeOutput } from "../output-paths.ts";
import { clearProgress, showProgress } from "../progress.ts";

export async function runEvaluate(args: string[]): Promise<void> {
  const { values, positionals } = parseArguments(args, {
    train: { type: "string" },
    feedback: { type: "string" },
    folds: { type: "string" },
    method: { type: "string" },
    "no-starter": { type: "boolean" },
    scores: { type: "string" },
  });
  const indexPath = getIndexArgument(positionals);
  const feedback = parseChoice("--feedback", values.feedback, FEEDBACK_MODES);
  const method = parseChoice("--method", values.method, METHOD_NAMES);
  const foldCount = values.folds === undefined ? undefined : Number(values.folds);
  if (foldCount !== undefined && !(Number.isInteger(foldCount) && foldCount >= 2)) {
    throw new UsageError(`--folds must be an integer of at least 2; got "${values.folds}"`);
  }

  const trainEntries = values.train === undefined ? [] : readIndex(values.train);
  const entries = readIndex(indexPath);
  if (values.scores !== undefined) {
    const listedPaths = [...trainEntries, ...entries].map(({ absolutePath }) => absolutePath);
    assertSafeOutput("--scores", values.scores, [indexPath, values.train ?? indexPath, ...listedPaths]);
  }
  const train = await loadEntries(trainEntries);
  const examples = await loadEntries(entries);
  assertConsistentLabels([...train, ...examples]);
  printParseFailures([...train, ...examples]);
  if (foldCount && foldCount > examples.length)
    throw new InputError(`${indexPath}: --folds ${foldCount} exceeds the number of messages (${examples.length})`);
  const options = { train, feedback, foldCount, method, usePretrainedModel: !values["no-starter"] };
  const results = await evaluate(await loadNodeAssets(), examples, {
    ...options,
    onProgress: (done, total) => showProgress("Learning", done, total),
    onScored: (done) => showProgress("Scoring", done, examples.length),
  });
  clearProgress();
  console.log(formatReport(results));
  if (values.scores === undefined) return;
  const lines = results.map(
    ({ label, score, verdict }, index) =>
      `${replaceControlCharacters(`${label} ${score} ${verdict} ${examples[index]?.path}`)}\n`,
  );
  writeFileSync(values.scores, lines.join(""));
}
