import { type ModelAdapter, trainModel } from "../../evaluation/model-adapter.ts";
import { parseArguments } from "../arguments.ts";
import { loadNodeAssets } from "../assets.ts";
import { UsageError } from "../errors.ts";
import { formatJsonLine } from "../json-output.ts";
import { type MessageFile, readMessages } from "../message-files.ts";
import { readModel } from "../model-file.ts";
import { printLine, printParseFailures, printWarning, replaceControlCharacters } from "../output.ts";
import { ParserPool } from "../parser-pool.ts";
import { showProgress } from "../progress.ts";

async function* readArguments(paths: readonly string[]): AsyncGenerator<MessageFile> {
  for (const path of paths) {
    let isEmpty = true;
    for await (const file of readMessages(path, path)) {
      isEmpty = false;
      yield file;
    }
    if (isEmpty) printWarning(`${path}: contains no message`);
  }
}

async function loadModel(file: string | undefined): Promise<ModelAdapter> {
  const assets = await loadNodeAssets();
  return file === undefined ? trainModel(assets, [], []) : readModel(assets, file);
}

export async function runClassify(args: string[]): Promise<void> {
  const { values, positionals } = parseArguments(args, { model: { type: "string" }, json: { type: "boolean" } });
  if (positionals.length === 0) throw new UsageError("expected at least one FILE argument, or - for standard input");
  const pool = new ParserPool(readArguments(positionals));
  try {
    await pool.readAhead();
    const model = await loadModel(values.model);
    let messageCount = 0;
    for await (const [{ path, readError }, result] of pool) {
      if (readError) {
        printWarning(readError);
        process.exitCode = 1;
        continue;
      }
      const message = "message" in result ? result.message : undefined;
      const prediction = message && model.classify(message);
      const columns = prediction ? `${prediction.verdict} ${prediction.score.toFixed(3)}` : "unscored -";
      printLine(
        values.json ? formatJsonLine(path, message, prediction) : replaceControlCharacters(`${columns} ${path}`),
      );
      printParseFailures([{ path, ...result }]);
      showProgress("Classifying", ++messageCount);
    }
  } finally {
    await pool.close();
  }
}
