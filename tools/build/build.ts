// Writes the unpacked add-on to dist/addon and the command line to dist/cli.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { collectLicences } from "./licences.ts";

const ADDON_DIRECTORY = "dist/addon";
const KERNEL_SOURCE = "src/classifier/wasm/kernel";

const PAGE_ENTRIES = {
  background: "src/background/main.ts",
  options: "src/options/main.tsx",
  popup: "src/popup/main.tsx",
};
/** A worker has no `messenger`, and the banner runs for each message shown, so these omit the polyfill. */
const PLAIN_ENTRIES = {
  "parser-worker": "src/workers/parser-worker.ts",
  "pdf-worker": "src/workers/pdf-worker.ts",
  "training-worker": "src/workers/training-worker.ts",
  "evaluation-worker": "src/workers/evaluation-worker.ts",
  banner: "src/popup/banner.ts",
};
const COPIED_FILES = {
  "manifest.json": "manifest.json",
  "options.html": "src/options/options.html",
  "popup.html": "src/popup/popup.html",
  LICENSE: "LICENSE",
  "THIRD-PARTY.md": "THIRD-PARTY.md",
  _locales: "_locales",
  icons: "icons",
  dictionaries: "dictionaries",
};

/** The bundle is evaluated at each wake-up, and JSON.parse is much faster than evaluating a large object literal. */
const JSON_AS_TEXT: Plugin = {
  name: "json-as-text",
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.json$/ }, async ({ path }) => {
      const compact = JSON.stringify(JSON.parse(await readFile(path, "utf8")));
      return { contents: `export default JSON.parse(${JSON.stringify(compact)});` };
    }),
};

/** Bundles contain source paths, which must not depend on whether node_modules is a symbolic link. */
const BUNDLE_OPTIONS = {
  bundle: true,
  metafile: true as const,
  preserveSymlinks: true,
  plugins: [JSON_AS_TEXT],
} satisfies BuildOptions;

function bundleForThunderbird(entryPoints: Record<string, string>, options?: BuildOptions) {
  return build({
    entryPoints,
    outdir: ADDON_DIRECTORY,
    ...BUNDLE_OPTIONS,
    target: "firefox140",
    external: ["/icons/*", "icons/*"],
    ...options,
  });
}

/** Every library is bundled: the package then has no dependency, and one file starts faster than hundreds. */
function bundleCommandLine() {
  return build({
    entryPoints: {
      main: "src/cli/main.ts",
      "parser-worker": "src/cli/parser-worker.ts",
      "pdf-worker": "src/cli/pdf-worker.ts",
    },
    outdir: "dist/cli",
    ...BUNDLE_OPTIONS,
    format: "esm",
    inject: ["tools/build/node-digest.js"],
    platform: "node",
    target: "node20",
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  });
}

/** Returns the path of the compiled kernel. Compilation takes seconds, so it is cached by a hash of its inputs. */
async function getCompiledKernel(): Promise<string> {
  const sources = (await readdir(KERNEL_SOURCE)).sort().map((name) => join(KERNEL_SOURCE, name));
  const hash = createHash("sha256");
  for (const file of [...sources, "tools/build/build-kernel.ts", "node_modules/assemblyscript/package.json"]) {
    hash.update(await readFile(file));
  }
  const kernel = `dist/cache/kernel-${hash.digest("hex").slice(0, 16)}.wasm`;
  if (!existsSync(kernel)) {
    await mkdir("dist/cache", { recursive: true });
    const { buildKernel } = await import("./build-kernel.ts");
    await buildKernel(kernel);
  }
  return kernel;
}

async function copyFiles() {
  for (const [name, source] of Object.entries({ ...COPIED_FILES, "kernel.wasm": await getCompiledKernel() })) {
    await cp(source, join(ADDON_DIRECTORY, name), { recursive: true, filter: isNeededAtRunTime });
  }
}

/** Excludes the inputs from which the dictionaries are built. */
function isNeededAtRunTime(path: string): boolean {
  return !/^dictionaries[\\/](samples|.*\.md$)/.test(path);
}

for (const directory of [ADDON_DIRECTORY, "dist/cli"]) await rm(directory, { recursive: true, force: true });
const [pages, workers, commandLine] = await Promise.all([
  bundleForThunderbird(PAGE_ENTRIES, { inject: ["tools/build/thunderbird-api.js"] }),
  bundleForThunderbird(PLAIN_ENTRIES),
  bundleCommandLine(),
  copyFiles(),
]);
await writeFile(join(ADDON_DIRECTORY, "THIRD-PARTY-LICENSES.txt"), collectLicences([pages, workers]));
await writeFile("dist/cli/THIRD-PARTY-LICENSES.txt", collectLicences([commandLine]));
