import { loadAssets, type ModelAssets } from "../classifier/assets.ts";

/** Loads the kernel and the dictionaries from the add-on's package. */
export function loadAddOnAssets(): Promise<ModelAssets> {
  return loadAssets(async (path) => new Uint8Array(await (await fetch(`/${path}`)).arrayBuffer()));
}
