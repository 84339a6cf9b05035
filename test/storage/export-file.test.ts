import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, it } from "vitest";
import { parseSettings } from "../../src/policy/settings.ts";
import {
  ExportFileError,
  MAX_EXPORT_FILE_BYTES,
  openExportFile,
  writeExportFile,
} from "../../src/storage/export-file.ts";
import { createSampleExamples } from "./sample-examples.ts";

const settings = parseSettings({ allow: ["fernhill.example"], trainingExcludedFolderIds: ["a://Health"] });
const examples = createSampleExamples("ham", 3);
const validFile = new Uint8Array(await (await writeExportFile({ batches: [examples], settings })).arrayBuffer());
const manifest = JSON.parse(new TextDecoder().decode(unzipSync(validFile)["manifest.json"]));

async function readContents(file) {
  const exportFile = await openExportFile(file instanceof Uint8Array ? new Blob([file]) : file);
  const read = [];
  for await (const batch of exportFile.readBatches()) read.push(...batch);
  return { examples: read, settings: await exportFile.readSettings(), model: await exportFile.readModel() };
}

const repack = (changes) => zipSync({ ...unzipSync(validFile), ...changes });
const replaceManifest = (change) => repack({ "manifest.json": strToU8(JSON.stringify({ ...manifest, ...change })) });
const replacePart = (part) => repack({ "examples/1.json.gz": gzipSync(part) });

it("returns what was written, over several parts", async () => {
  const manyExamples = createSampleExamples("spam", 450);
  const model = Uint8Array.of(1, 2, 3);
  const file = await writeExportFile({ batches: [manyExamples.slice(0, 7), manyExamples.slice(7)], settings, model });
  expect(await readContents(file)).toEqual({ examples: manyExamples, settings, model });
});

it("writes format 1 with its original field names, so that the first release can import it", () => {
  const readEntry = (name) => JSON.parse(gunzipSync(unzipSync(validFile)[name]).toString());
  expect(manifest.format).toBe(1);
  expect(readEntry("settings.json.gz").unlearnedFolderIds).toEqual(["a://Health"]);
  expect(readEntry("examples/1.json.gz")[0].example).toMatchObject({ set: "junk", explicit: false, folder: "" });
});

it("opens a file that was unpacked and zipped again", async () => {
  expect(await readContents(repack({ ".DS_Store": strToU8("x") }))).toEqual({ examples, settings });
});

it.each([
  ["unknownFormat", "an empty file", () => new Uint8Array()],
  ["unknownFormat", "text", () => strToU8("ann@fernhill.example")],
  ["unknownFormat", "another zip", () => zipSync({ "manifest.json": strToU8('{"name":"other"}') })],
  ["newerVersion", "a later format", () => replaceManifest({ format: 2, parts: "other" })],
  ["corrupt", "a truncated file", () => validFile.slice(0, -40)],
  ["corrupt", "a missing part", () => replaceManifest({ parts: 2 })],
  ["corrupt", "an example that fails validation", () => replacePart('[{"example":{}}]')],
  ["oversized", "a part that decompresses beyond the limit", () => replacePart(Buffer.alloc(101_000_000))],
  ["oversized", "too many parts", () => replaceManifest({ parts: 1e9 })],
  ["oversized", "a huge file", () => ({ size: MAX_EXPORT_FILE_BYTES + 1 })],
])("rejects as %s: %s", async (code, _, createFile) => {
  await expect(readContents(createFile())).rejects.toMatchObject({ code });
});

it("never returns other contents for a file with a changed byte", async () => {
  await fc.assert(
    fc.asyncProperty(fc.nat(validFile.length - 1), fc.integer({ min: 1, max: 255 }), async (index, flip) => {
      const result = await readContents(validFile.with(index, validFile[index] ^ flip)).catch((error) => error);
      if (!(result instanceof ExportFileError)) expect(result).toEqual({ examples, settings });
    }),
    { seed: 4, numRuns: 600 },
  );
});
