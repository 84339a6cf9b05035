#!/usr/bin/env node
import { METHOD_NAMES } from "../evaluation/baselines/registry.ts";
import { runClassify } from "./commands/classify.ts";
import { runEvaluate } from "./commands/evaluate.ts";
import { runTrain } from "./commands/train.ts";
import { formatUserError, UsageError } from "./errors.ts";
import { printWarning } from "./output.ts";
import { clearProgress } from "./progress.ts";

const USAGE = `Usage:
  lzspam train INDEX --model FILE           write a model, which the options page can import
  lzspam classify [--model FILE] FILE...    print "verdict score path" for each message
      --json                        print one JSON object a line, with warnings and text
  lzspam evaluate INDEX [OPTION...]         score each message before it may be learned
      --train INDEX                 learn these first
      --feedback all|mistakes|none  which messages to learn after scoring them (all)
      --folds K                     cross-validate in K folds
      --method NAME                 ${METHOD_NAMES.join(", ")}
      --no-starter                  start without the built-in dictionaries
      --scores FILE                 write "label score verdict path" for each message

An INDEX has one "label path" a line, relative to the index. The labels spam and ham
mean junk filtering, and any others mean categories. A path or FILE is an .eml, .txt,
.html or mbox file, a Maildir, or a directory of them. An INDEX or FILE of - is
standard input.`;

const COMMANDS = new Map<string, (args: string[]) => Promise<void>>([
  ["train", runTrain],
  ["classify", runClassify],
  ["evaluate", runEvaluate],
]);

async function runCommand(args: string[]): Promise<void> {
  const [name, ...rest] = args;
  if (name === "help" || args.includes("--help") || args.includes("-h")) return console.log(USAGE);
  const command = COMMANDS.get(name ?? "");
  if (!command) throw new UsageError(name ? `unknown command "${name}"` : "expected a command");
  await command(rest);
}

process.on("exit", clearProgress);
// A consumer such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await runCommand(process.argv.slice(2));
} catch (error) {
  printWarning(formatUserError(error));
  if (error instanceof UsageError) console.error(`\n${USAGE}`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
