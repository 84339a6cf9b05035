import type { MessageExtract, ParseFailure } from "../mail/extract.ts";
import type { SubfolderFilter } from "./directory-listing.ts";
import { InputError } from "./errors.ts";
import { type IndexEntry, readIndex } from "./index-file.ts";
import { type MessageFile, readMessages } from "./message-files.ts";
import { printWarning } from "./output.ts";
import { ParserPool } from "./parser-pool.ts";
import { clearProgress, showProgress } from "./progress.ts";

/** One message of an index. It has either `message` or `parseFailure`. */
export interface IndexedExample {
  label: string;
  path: string;
  sourceLocation: string;
  message?: MessageExtract;
  parseFailure?: ParseFailure;
}

async function* readEntries(entries: readonly IndexEntry[]): AsyncGenerator<MessageFile & IndexEntry> {
  const listedPaths = new Set(entries.map(({ absolutePath }) => absolutePath));
  for (const entry of entries) {
    const { label, sourceLocation } = entry;
    // A Maildir is the Inbox, and its subfolders, such as .Junk, do not share the Inbox's label.
    const includeSubfolder: SubfolderFilter = (file, path) => {
      if (!listedPaths.has(file))
        printWarning(
          `${sourceLocation}: the subfolder ${path} is skipped, because it may not be ${label}. Give it its own line`,
        );
      return false;
    };
    let messageCount = 0;
    for await (const file of readMessages(entry.absolutePath, entry.path, includeSubfolder)) {
      if (file.readError) throw new InputError(`${sourceLocation}: ${file.readError}`);
      messageCount++;
      yield { ...entry, ...file };
    }
    if (messageCount === 0) printWarning(`${sourceLocation}: ${entry.path} contains no message`);
  }
}

/** Parses every message that `entries` list, in order. See `ParserPool` for `threadCount`. */
export async function loadEntries(entries: readonly IndexEntry[], threadCount?: number): Promise<IndexedExample[]> {
  const examples: IndexedExample[] = [];
  const pool = new ParserPool(readEntries(entries), threadCount);
  try {
    for await (const [{ label, path, sourceLocation }, result] of pool) {
      examples.push({ label, path, sourceLocation, ...structuredClone(result) });
      showProgress("Reading", examples.length);
    }
  } finally {
    clearProgress();
    await pool.close();
  }
  if (entries[0] && examples.length === 0)
    throw new InputError(`${entries[0].sourceLocation}: the listed paths contain no message`);
  return examples;
}

/** Parses the messages of the index at `indexPath` on the calling thread, for tests and tools. */
export async function loadExamples(indexPath: string): Promise<IndexedExample[]> {
  return loadEntries(readIndex(indexPath), 0);
}
