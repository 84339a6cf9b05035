// The source archive for the add-on store's reviewers. It holds only what rebuilds the xpi.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import packageJson from "../../package.json" with { type: "json" };
import { listFilesRecursively, readFiles } from "./zip.ts";

/** An allow-list, so that no private file in a checkout is published. */
const SOURCES =
  /^(_locales|dictionaries|icons|src|tools|LICENSE|THIRD-PARTY\.md|(manifest|package-lock|tsconfig)\.json)$/;
const EXCLUDED_PATH = /^tools\/(?!build\/)|^tools\/build\/screenshots\.ts$|(^|\/)\./;
/** The store's linter rejects an archive inside the source archive. */
const ARCHIVE_PATH = /\.(zip|xpi|jar|tar|tgz|gz|bz2|xz|zst|7z|rar)$/i;

function formatBuildInstructions(xpiPath: string, npmVersion: string): string {
  return `# Building LZ Spam Filter ${packageJson.version}

The submitted xpi was built with Node ${process.versions.node} and npm ${npmVersion} on ${process.platform} (${process.arch}).

\`\`\`sh
npm ci --ignore-scripts
npm run package
\`\`\`

This writes \`${xpiPath}\`, identical byte for byte, and its unpacked files in \`dist/addon\`.

- esbuild bundles \`src\` with the npm packages in THIRD-PARTY.md. \`tools/build/build.ts\` lists the entry points.
- AssemblyScript compiles \`kernel.wasm\` from \`src/classifier/wasm/kernel\`.
- \`dictionaries\` holds data that is copied unchanged. \`tools/build/build-dictionaries.ts\` generated it from public corpora,
  and is not part of the build.
`;
}

/** Returns the archive's files by path. Throws if one of them is itself an archive. */
export function collectSourceFiles(xpiPath: string): Record<string, Uint8Array> {
  const paths = readdirSync(".")
    .filter((name) => SOURCES.test(name))
    .flatMap((name) => (statSync(name).isFile() ? name : listFilesRecursively(name).map((path) => `${name}/${path}`)))
    .filter((path) => !EXCLUDED_PATH.test(path));
  const nestedArchive = paths.find((path) => ARCHIVE_PATH.test(path));
  if (nestedArchive) throw new Error(`The source archive must not contain another archive: ${nestedArchive}`);
  const npmVersion = execSync("npm --version", { encoding: "utf8" }).trim();
  // The linter flags install hooks such as `prepare`, and the other scripts need files that are left out.
  const scripts = { build: packageJson.scripts.build, package: packageJson.scripts.package };
  const engines = { node: process.versions.node, npm: npmVersion };
  return {
    ...readFiles(".", paths),
    "package.json": Buffer.from(`${JSON.stringify({ ...packageJson, engines, scripts }, null, 2)}\n`),
    "README.md": Buffer.from(formatBuildInstructions(xpiPath, npmVersion)),
  };
}
