import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { BuildResult } from "esbuild";

const PACKAGE_DIRECTORY = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const EMBEDDED_LICENCES = "dist/licenses";

function formatNotice(directory: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
  const files = readdirSync(directory).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  // unpdf keeps the licences of the code that it embeds, such as PDF.js, in this directory.
  if (existsSync(join(directory, EMBEDDED_LICENCES)))
    files.push(...readdirSync(join(directory, EMBEDDED_LICENCES)).map((file) => join(EMBEDDED_LICENCES, file)));
  const texts = files.sort().map((file) => readFileSync(join(directory, file), "utf8").trim());
  return [`${name} ${version} (${license})`, `https://www.npmjs.com/package/${name}`, "", ...texts].join("\n");
}

/** Returns the licence notice of each npm package in `bundles`. */
export function collectLicences(bundles: readonly BuildResult[]): string {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  const directories = new Set(inputs.flatMap((path) => PACKAGE_DIRECTORY.exec(path)?.[0] ?? []));
  return `${[...directories]
    .sort()
    .map(formatNotice)
    .join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}
