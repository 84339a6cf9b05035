// Restores the state that a released version of the add-on left in a Thunderbird profile and on its IMAP server.
import { readFileSync } from "node:fs";
import { DAY_MS } from "../../src/lib/duration.ts";
import type { Untyped } from "../../tools/thunderbird-driver/session.ts";
import { TestFixture } from "./fixture.ts";
import { startServer } from "./server.ts";

/** In `rows`, a value that JSON lacks is an object with one key: `$map`, `$set`, `$number` or `$deflatedBlob`. */
interface RecordedStore {
  name: string;
  keyPath: string | string[] | null;
  indexes: { name: string; keyPath: string | string[]; multiEntry: boolean }[];
  rows: [key: IDBValidKey, value: unknown][];
}

export interface Recording {
  recordedAt: number;
  folders: Record<string, string>;
  messages: { folder: string; flags: string[]; source: string }[];
  tags: { key: string; tag: string; color: string }[];
  stores: RecordedStore[];
}

/** Shifts the stored timestamps and the Received headers to the present, so that nothing expires as the file ages. */
export function loadRecording(path: string): Recording {
  const json = readFileSync(path, "utf8");
  const { recordedAt } = JSON.parse(json) as Recording;
  const shiftMs = 1000 * Math.floor((Date.now() - recordedAt) / 1000);
  const shift = (time: number) => (Math.abs(time - recordedAt) < DAY_MS ? time + shiftMs : time);
  return JSON.parse(
    json
      .replace(/(?<![\w.])\d{13}(?![\w.])/g, (time) => String(shift(Number(time))))
      .replace(/(?<="source":"Received: by [\w.]+; ).*? GMT/g, (date) =>
        new Date(shift(Date.parse(date))).toUTCString(),
      ),
  );
}

/** Runs in a page of the add-on. Creates database version 1 and the tags. */
async function writeProfileData(stores: RecordedStore[], tags: Recording["tags"]): Promise<void> {
  const decode = async (value: Untyped): Promise<Untyped> => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return Promise.all(value.map(decode));
    if (value.$map) return new Map(value.$map);
    if (value.$set) return new Set(value.$set);
    if (value.$number) return Number(value.$number);
    if (!value.$deflatedBlob) return Object.fromEntries(await decode(Object.entries(value)));
    const deflated = new Blob([Uint8Array.from(atob(value.$deflatedBlob), (byte) => byte.charCodeAt(0))]);
    return new Response(deflated.stream().pipeThrough(new DecompressionStream("deflate"))).blob();
  };
  const decodedStores: RecordedStore[] = await decode(stores);
  const request = indexedDB.open("lz-spam-filter", 1);
  request.onupgradeneeded = () => {
    for (const { name, keyPath, indexes, rows } of decodedStores) {
      const store = request.result.createObjectStore(name, { keyPath });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      for (const [key, value] of rows) store.put(value, keyPath ? undefined : key);
    }
  };
  await new Promise((resolve, reject) => {
    request.onsuccess = resolve;
    request.onerror = () => reject(request.error);
  });
  request.result.close();
  for (const { key, tag, color } of tags) await messenger.messages.tags.create(key, tag, color);
}

/** Starts a fixture in the recorded state. The installed add-on has no code, and the next installation updates it. */
export async function restoreRecording({ folders, messages, stores, tags }: Recording): Promise<TestFixture> {
  const server = await startServer({ folders });
  for (const { folder, flags, source } of messages) await server.getMailbox().append(folder, source, { flags });
  const fixture = await TestFixture.start(server);
  const { addon, thunderbird } = fixture;
  for (const path of Object.keys(folders)) await thunderbird.syncFolder(thunderbird.getFolderId(path));
  await addon.installModified({
    "background.js": () => "",
    "manifest.json": (json) => JSON.stringify({ ...JSON.parse(json), version: "0.0.1" }),
  });
  await addon.run("hidden", writeProfileData, stores, tags);
  return fixture;
}
