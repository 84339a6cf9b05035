import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { ADDON_DIRECTORY } from "../../src/cli/assets.ts";
import type { Thunderbird } from "../../test/harness/index.ts";
import type { Probe } from "./probe/main.ts";
import { JOB_TIMEOUT_MS } from "./timing.ts";

/** Installs the built add-on with the probe's page added, and waits until the initial training is complete. */
export async function installWithProbe(
  { addon, tempEnvironment }: Thunderbird,
  files: Record<string, Uint8Array> = {},
): Promise<void> {
  const addonDirectory = join(tempEnvironment.directory, "probed");
  await cp(ADDON_DIRECTORY, addonDirectory, { recursive: true });
  await build({ entryPoints: { probe: "bench/speed/probe/main.ts" }, outdir: addonDirectory, bundle: true });
  await writeFile(
    join(addonDirectory, "probe.html"),
    '<!doctype html><meta charset="utf-8"><script src="probe.js"></script>',
  );
  for (const [name, bytes] of Object.entries(files)) await writeFile(join(addonDirectory, name), bytes);
  await addon.install(addonDirectory);
  await addon.waitUntilTrained({}, JOB_TIMEOUT_MS);
}

/** The page `probe.html` must be open. It keeps its model loaded, as the built-in filter does. */
export async function callProbe<Name extends keyof Probe>(
  { addon }: Thunderbird,
  name: Name,
  ...args: Parameters<Probe[Name]>
): Promise<Awaited<ReturnType<Probe[Name]>>> {
  const result = await addon.run("probe.html", "(name, args) => probe[name](...args)", name, args);
  return result as Awaited<ReturnType<Probe[Name]>>;
}
