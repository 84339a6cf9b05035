import { unzipSync, Zip, ZipPassThrough } from "fflate";
import * as v from "valibot";
import type { MessageExtract } from "../mail/extract.ts";
import type { AccountDescriptor } from "../policy/account-matching.ts";
import type { Settings } from "../policy/settings.ts";
import type { ExampleWithExtract } from "./example.ts";
import {
  decodeExample,
  decodeSettings,
  ExtractSchema,
  encodeExample,
  encodeSettings,
  type StoredExample,
  StoredExampleSchema,
} from "./schemas.ts";

// The export file, which is also the command line's model file: a zip of a manifest and gzipped parts.
// The platform's gzip is native code, so it is fast with the JIT off, and it checks each part's CRC.

/** The `format` in the manifest. It is independent of the database's version. */
export const EXPORT_VERSION = 1;

const PRODUCT = "lz-spam-filter";
const MANIFEST = "manifest.json";
const SETTINGS = "settings.json.gz";
const MODEL = "model.bin.gz";
const getPartName = (partNumber: number) => `examples/${partNumber}.json.gz`;

const EXAMPLES_PER_PART = 200;
export const MAX_EXPORT_FILE_BYTES = 250_000_000;
const MAX_PART_BYTES = 100_000_000;
const MAX_UNPACKED_BYTES = 1_000_000_000;
const MAX_PART_COUNT = 1_000;
export const MAX_ACCOUNT_COUNT = 200;
const MAX_EXTRACT_BYTES = 200_000;

const ERROR_MESSAGES = {
  corrupt: "The file is damaged.",
  oversized: `The file is too large: at most ${MAX_EXPORT_FILE_BYTES / 1e6} MB, ${MAX_UNPACKED_BYTES / 1e6} MB unpacked and ${MAX_PART_COUNT * EXAMPLES_PER_PART} examples.`,
  newerVersion: "The file was written by a newer version of LZ Spam Filter.",
  unknownFormat: "The file was not written by LZ Spam Filter.",
};

export class ExportFileError extends Error {
  constructor(readonly code: keyof typeof ERROR_MESSAGES) {
    super(ERROR_MESSAGES[code]);
  }
}

const Manifest = v.object({
  parts: v.pipe(v.number(), v.integer(), v.minValue(0)),
  sets: v.array(v.string()),
  hasSettings: v.boolean(),
  accounts: v.optional(
    v.pipe(
      v.array(v.object({ id: v.string(), type: v.string(), name: v.string(), addresses: v.array(v.string()) })),
      v.maxLength(MAX_ACCOUNT_COUNT),
    ),
  ),
});

const Part = v.array(
  v.pipe(
    v.object({ example: StoredExampleSchema, message: ExtractSchema }),
    v.check(({ example, message }) => example.fingerprint === message.fingerprint),
    v.check(({ example }) => example.bytes <= MAX_EXTRACT_BYTES),
  ),
);

type StoredPart = { example: StoredExample; message: MessageExtract }[];

export interface ExportContents {
  batches: Iterable<ExampleWithExtract[]> | AsyncIterable<ExampleWithExtract[]>;
  settings?: Settings;
  accounts?: AccountDescriptor[];
  /** A snapshot that saves the command line a rebuild. The add-on always builds its own. */
  model?: Uint8Array;
}

/** Each method throws an `ExportFileError` if its part of the file is invalid. */
export interface ExportFile {
  labelSetIds: string[];
  /** Missing in files of release 0.1.0 and of the command line. */
  accounts?: AccountDescriptor[];
  readBatches(): AsyncGenerator<ExampleWithExtract[]>;
  readSettings(): Promise<Settings | undefined>;
  /** `decompress` must throw if the gzip data is corrupt or expands to over `maxBytes`. */
  readModel(decompress?: (compressed: Uint8Array, maxBytes: number) => Uint8Array): Promise<Uint8Array | undefined>;
}

export async function writeExportFile({ batches, settings, accounts, model }: ExportContents): Promise<Blob> {
  const chunks: BlobPart[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk as BlobPart);
  });
  const addEntry = (name: string, bytes: Uint8Array) => {
    const entry = new ZipPassThrough(name);
    zip.add(entry);
    entry.push(bytes, true);
  };
  const sets = new Set<string>();
  let partCount = 0;
  for await (const part of encodeParts(batches)) {
    for (const { example } of part) sets.add(example.set);
    addEntry(getPartName(++partCount), await gzip(JSON.stringify(part)));
  }
  if (settings) addEntry(SETTINGS, await gzip(JSON.stringify(encodeSettings(settings))));
  if (model) addEntry(MODEL, await gzip(model as BlobPart));
  const manifest = {
    product: PRODUCT,
    format: EXPORT_VERSION,
    parts: partCount,
    sets: [...sets],
    hasSettings: settings !== undefined,
    accounts,
  };
  addEntry(MANIFEST, new TextEncoder().encode(JSON.stringify(manifest)));
  zip.end();
  return new Blob(chunks, { type: "application/zip" });
}

async function* encodeParts(batches: ExportContents["batches"]): AsyncGenerator<StoredPart> {
  let part: StoredPart = [];
  for await (const batch of batches) {
    for (const { example, message } of batch) {
      part.push({ example: encodeExample({ ...example, sequence: undefined }), message });
      if (part.length < EXAMPLES_PER_PART) continue;
      yield part;
      part = [];
    }
  }
  if (part.length > 0) yield part;
}

async function gzip(content: BlobPart): Promise<Uint8Array> {
  const compressed = new Blob([content]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(compressed).arrayBuffer());
}

export async function openExportFile(file: Blob): Promise<ExportFile> {
  if (file.size > MAX_EXPORT_FILE_BYTES) throw new ExportFileError("oversized");
  const zip = new Uint8Array(await file.arrayBuffer());
  if (zip[0] !== 0x50 || zip[1] !== 0x4b) throw new ExportFileError("unknownFormat");
  const { parts, sets, hasSettings, accounts } = await mapErrorsToCorrupt(async () => readManifest(zip));
  if (parts > MAX_PART_COUNT) throw new ExportFileError("oversized");
  return {
    labelSetIds: sets,
    accounts,
    async *readBatches() {
      let remainingBytes = MAX_UNPACKED_BYTES;
      for (let partNumber = 1; partNumber <= parts; partNumber++) {
        yield await mapErrorsToCorrupt(async () => {
          const json = await gunzip(readEntry(zip, getPartName(partNumber)), Math.min(remainingBytes, MAX_PART_BYTES));
          remainingBytes -= json.size;
          const part = v.parse(Part, JSON.parse(await json.text()));
          return part.map(({ example, message }) => ({ example: decodeExample(example), message }));
        });
      }
    },
    readSettings: () =>
      mapErrorsToCorrupt(async () =>
        hasSettings ? decodeSettings(JSON.parse(await (await gunzip(readEntry(zip, SETTINGS))).text())) : undefined,
      ),
    readModel: (decompress) =>
      mapErrorsToCorrupt(async () => {
        const compressed = readEntry(zip, MODEL);
        if (compressed && decompress) return decompress(compressed, MAX_UNPACKED_BYTES);
        return compressed && new Uint8Array(await (await gunzip(compressed, MAX_UNPACKED_BYTES)).arrayBuffer());
      }),
  };
}

function readManifest(zip: Uint8Array): v.InferOutput<typeof Manifest> {
  const bytes = readEntry(zip, MANIFEST);
  const manifest = bytes && JSON.parse(new TextDecoder().decode(bytes));
  if (manifest?.product !== PRODUCT) throw new ExportFileError("unknownFormat");
  if (manifest.format !== EXPORT_VERSION)
    throw new ExportFileError(manifest.format > EXPORT_VERSION ? "newerVersion" : "corrupt");
  return v.parse(Manifest, manifest);
}

function readEntry(zip: Uint8Array, entryName: string): Uint8Array | undefined {
  let entryCount = 0;
  return unzipSync(zip, {
    filter({ name, originalSize }) {
      if (++entryCount > 100 * MAX_PART_COUNT) throw new ExportFileError("corrupt");
      if (name === entryName && originalSize > MAX_EXPORT_FILE_BYTES) throw new ExportFileError("oversized");
      return name === entryName;
    },
  })[entryName];
}

async function gunzip(compressed: Uint8Array | undefined, maxBytes = MAX_PART_BYTES): Promise<Blob> {
  if (!compressed) throw new ExportFileError("corrupt");
  // A slice is decompressed completely before its size can be checked, so the slices are small.
  let offset = 0;
  const slices = new ReadableStream<BufferSource>({
    pull(controller) {
      if (offset >= compressed.length) return controller.close();
      controller.enqueue(compressed.slice(offset, offset + 65_536));
      offset += 65_536;
    },
  });
  const reader = slices.pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > maxBytes) {
      await reader.cancel();
      throw new ExportFileError("oversized");
    }
    chunks.push(read.value);
  }
  return new Blob(chunks);
}

function mapErrorsToCorrupt<Result>(read: () => Promise<Result>): Promise<Result> {
  return read().catch((error) => {
    throw error instanceof ExportFileError ? error : new ExportFileError("corrupt");
  });
}
