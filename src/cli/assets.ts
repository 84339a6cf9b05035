import { readFile } from "node:fs/promises";
import { loadAssets, type ModelAssets } from "../classifier/assets.ts";

// This relative URL is correct from both src/cli and dist/cli.
export const ADDON_DIRECTORY = new URL("../../dist/addon/", import.meta.url);

/** Loads the kernel and dictionaries of the built add-on, so that Node runs the same files as Thunderbird. */
export function loadNodeAssets(): Promise<ModelAssets> {
  return loadAssets((path) => readFile(new URL(path, ADDON_DIRECTORY)));
}
