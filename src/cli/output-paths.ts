// Checks an output path before the work starts, so that no input is overwritten and no result is computed in vain.
import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { InputError, UsageError } from "./errors.ts";
import { isStandardInput } from "./file-contents.ts";

/** Throws unless `file`, the value of `option`, can be written and is none of `inputs` and in none of them. */
export function assertSafeOutput(option: string, file: string, inputs: readonly string[]): void {
  if (isStandardInput(file)) throw new UsageError(`${option} must name a file; got "${file}"`);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new InputError(`${file}: is a directory; ${option} must name a file`);
  if (!stats) accessSync(dirname(resolve(file)), constants.W_OK);
  if (!stats?.isFile()) return;
  const realPath = realpathSync(file);
  const isOverwritten = (input: string) => {
    const { dev, ino } = statSync(input);
    return (dev === stats.dev && ino === stats.ino) || realPath.startsWith(realpathSync(input) + sep);
  };
  if (inputs.filter(existsSync).some(isOverwritten))
    throw new InputError(`${file}: is an input, and ${option} would overwrite it. Choose another file`);
}
