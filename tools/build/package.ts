// Writes the installable add-on and the source archive that rebuilds it, and checks both as the add-on store would.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import manifest from "../../manifest.json" with { type: "json" };
import { collectSourceFiles } from "./source-archive.ts";
import { readFiles, zipFiles } from "./zip.ts";

const OUTPUT_PREFIX = `dist/lz-spam-filter-${manifest.version}`;
const MAX_XPI_BYTES = 5_000_000;

function writeArtifact(path: string, bytes: Uint8Array): void {
  writeFileSync(path, bytes);
  console.log(`${path}  ${bytes.length} bytes  SHA-256 ${createHash("sha256").update(bytes).digest("hex")}`);
}

/** The linter is Firefox's, so it warns about each of Thunderbird's own permissions and calls. Only errors count. */
function getLintErrors(): string[] {
  const webExt = ["node_modules/web-ext/bin/web-ext.js", "lint", "--source-dir", "dist/addon", "--output", "json"];
  const { stdout } = spawnSync(process.execPath, [...webExt, "--no-config-discovery"], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, NO_UPDATE_NOTIFIER: "1" },
  });
  const { errors } = JSON.parse(stdout) as { errors: { file?: string; message: string }[] };
  return errors.map(({ file, message }) => `web-ext lint: ${file}: ${message}`);
}

const xpi = zipFiles(readFiles("dist/addon"));
const errors = [
  ...getLintErrors(),
  ...(xpi.length > MAX_XPI_BYTES ? [`The xpi has ${xpi.length} bytes, over the limit of ${MAX_XPI_BYTES}.`] : []),
];
if (errors.length > 0) {
  console.error(errors.join("\n"));
  process.exit(1);
}
writeArtifact(`${OUTPUT_PREFIX}.xpi`, xpi);
writeArtifact(`${OUTPUT_PREFIX}-source.zip`, zipFiles(collectSourceFiles(`${OUTPUT_PREFIX}.xpi`)));
