import { type ParseArgsConfig, parseArgs } from "node:util";
import { UsageError } from "./errors.ts";

export function parseArguments<Options extends ParseArgsConfig["options"]>(args: string[], options: Options) {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message.split(/\.\s/, 1)[0]);
  }
}

export function getIndexArgument(positionals: readonly string[]): string {
  const [indexPath] = positionals;
  if (!indexPath || positionals.length > 1)
    throw new UsageError(`expected one INDEX argument; got ${positionals.length}`);
  return indexPath;
}

export function parseChoice<Name extends string>(option: string, value: string | undefined, choices: readonly Name[]) {
  const choice = choices.find((choice) => choice === value?.toLowerCase());
  if (value !== undefined && !choice)
    throw new UsageError(`${option} must be one of ${choices.join(", ")}; got "${value}"`);
  return choice;
}
