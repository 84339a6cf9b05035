import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { type DeflateOptions, zipSync } from "fflate";

/** Zip entries store local time, so a local date gives the same bytes in every time zone. */
const FIXED_TIME = new Date(2020, 0, 1, 12);

export function listFilesRecursively(directory: string): string[] {
  return readdirSync(directory, { recursive: true, encoding: "utf8" })
    .filter((path) => statSync(join(directory, path)).isFile())
    .map((path) => path.replaceAll("\\", "/"));
}

export function readFiles(directory: string, paths = listFilesRecursively(directory)): Record<string, Uint8Array> {
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(directory, path))]));
}

/** The output is deterministic: it does not depend on the order of `files`, or on file times and modes. */
export function zipFiles(files: Record<string, Uint8Array>, level: DeflateOptions["level"] = 9): Uint8Array {
  const entries = Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1));
  return zipSync(Object.fromEntries(entries), { level, mtime: FIXED_TIME });
}
