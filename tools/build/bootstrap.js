// Installs the npm packages if they are missing, and builds if dist is older than the source.
// Plain JavaScript, as it runs before anything that could compile TypeScript is installed.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const STAMP_FILE = join(ROOT, "dist/cache/built-from");
const SOURCES = [
  "src",
  "tools",
  "dictionaries",
  "_locales",
  "icons",
  "manifest.json",
  "package-lock.json",
  "THIRD-PARTY.md",
];

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));

/** Redirects the output of `command` to stderr, because stdout belongs to the command that runs after this script. */
function runOrExit(command, args, options) {
  const { status } = spawnSync(command, args, { cwd: ROOT, stdio: ["ignore", 2, 2], ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function arePackagesInstalled() {
  const { packages } = readJson("package-lock.json");
  return Object.keys({ ...packages[""].dependencies, ...packages[""].devDependencies }).every((name) => {
    const directory = `node_modules/${name}`;
    const manifest = `${directory}/package.json`;
    return existsSync(join(ROOT, manifest)) && readJson(manifest).version === packages[directory].version;
  });
}

function describeSources() {
  const describePath = (path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return readdirSync(path).flatMap((name) => describePath(join(path, name)));
    return `${path} ${stats?.size} ${stats?.mtimeMs}`;
  };
  return SOURCES.flatMap((source) => describePath(join(ROOT, source))).join("\n");
}

// For `npm install -g GIT_URL`, npm would report success and leave a link to its deleted temporary clone.
const { npm_config_global: isGlobal, npm_config_install_links: copiesLinks } = process.env;
if (isGlobal === "true" && copiesLinks !== "true" && basename(ROOT).startsWith("git-clone")) {
  console.error("To install globally from a git URL, add --install-links to the npm command.");
  process.exit(1);
}

if (!lstatSync(join(ROOT, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink() && !arePackagesInstalled()) {
  console.error("Installing the npm packages...");
  runOrExit("npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund", [], { shell: true });
}

const sources = describeSources();
const outputs = [STAMP_FILE, join(ROOT, "dist/addon")];
if (process.argv.includes("--rebuild") || !outputs.every(existsSync) || readFileSync(STAMP_FILE, "utf8") !== sources) {
  rmSync(STAMP_FILE, { force: true });
  runOrExit(process.execPath, ["--import", "tsx", "tools/build/build.ts"]);
  writeFileSync(STAMP_FILE, sources);
}
