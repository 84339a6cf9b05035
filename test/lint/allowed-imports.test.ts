import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix, resolve } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";

/** Each is "importer's directory, import kind, target", with paths relative to src/. */
const FORBIDDEN = [
  "lib value mail/extract.ts",
  "mail type classifier/types.ts",
  "mail/mime value policy/settings.ts",
  "mail value unlisted/module.ts",
  "classifier/wasm/kernel value evaluation/evaluate.ts",
  "policy value classifier/ensemble.ts",
  "evaluation value policy/settings.ts",
  "storage value mail/parse-message.ts",
  "protocol value classifier/ensemble.ts",
  "protocol type storage/database.ts",
  "i18n value policy/settings.ts",
  "thunderbird value policy/settings.ts",
  "thunderbird type background/main.ts",
  "background value evaluation/evaluate.ts",
  "background dynamic evaluation/evaluate.ts",
  "background value workers/parser-worker.ts",
  "background/filtering value background/app-ui/menus.ts",
  "background/training value background/filtering/reconciler.ts",
  "background/training/jobs type background/app-ui/menus.ts",
  "workers value evaluation/evaluate.ts",
  "workers value thunderbird/messages.ts",
  "ui value options/section.ts",
  "options value evaluation/baselines/registry.ts",
  "options/sections value storage/database.ts",
  "popup reexport classifier/ensemble.ts",
  "popup type background/main.ts",
  "cli value storage/database.ts",
  "cli value ../tools/demo/main.ts",
  "mail value node:fs",
  "policy value idb",
  "storage value webextension-polyfill",
  "background value node:fs",
  "cli value webextension-polyfill",
];
const ALLOWED = [
  "mail/mime value lib/collections.ts",
  "mail/mime value mail/text/links.ts",
  "storage type mail/extract.ts",
  "background type workers/parser-worker.ts",
  "background/app-ui value background/filtering/reconciler.ts",
  "background/filtering value background/training/job-runner.ts",
  "workers/evaluation value evaluation/evaluate.ts",
  "options type evaluation/baselines/registry.ts",
  "cli value node:fs",
];
const STATEMENT_TEMPLATES = {
  value: 'import { name } from "%";',
  type: 'import type { Name } from "%";',
  reexport: 'export { name } from "%";',
  dynamic: 'await import("%");',
};

const projectDirectory = mkdtempSync(join(tmpdir(), "lzspam-test-"));
const getFileName = (testCase) => `case-${[...FORBIDDEN, ...ALLOWED].indexOf(testCase)}.ts`;
let reportedFileNames;

beforeAll(() => {
  for (const path of ["biome.json", "tools/lint"]) cpSync(path, join(projectDirectory, path), { recursive: true });
  for (const testCase of [...FORBIDDEN, ...ALLOWED]) {
    const [directory, kind, target] = testCase.split(" ");
    const source = target.endsWith(".ts") ? posix.relative(`/src/${directory}`, `/src/${target}`) : target;
    const path = join(projectDirectory, "src", directory, getFileName(testCase));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, STATEMENT_TEMPLATES[kind].replace("%", source));
  }
  const args = ["lint", "--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none", "src"];
  const { stdout } = spawnSync(resolve("node_modules/.bin/biome"), args, { cwd: projectDirectory, encoding: "utf8" });
  const importErrors = stdout.split("\n").filter((line) => /title=(?:plugin|\S*noRestrictedImports)/.test(line));
  reportedFileNames = importErrors.map((line) => /case-\d+\.ts/.exec(line)?.[0]);
}, 60_000);

afterAll(() => rmSync(projectDirectory, { recursive: true }));

it.each(FORBIDDEN)("the linter rejects %s", (testCase) => expect(reportedFileNames).toContain(getFileName(testCase)));

it.each(ALLOWED)("the linter accepts %s", (testCase) => expect(reportedFileNames).not.toContain(getFileName(testCase)));
