import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { isMboxStart } from "./mbox.ts";
import { printWarning } from "./output.ts";

/** The metadata files of Thunderbird, Dovecot, Courier, macOS and Windows. */
const METADATA_FILE_NAME =
  /\.(?:msf|dat|db|ini|json|sqlite)$|^(?:\._|\.?dovecot[.-]|courier)|^(?:\.?subscriptions|maildir(?:folder|size)|filterlog\.html|\.DS_Store|\.uidvalidity|\.mbsyncstate)$/i;

/** Returns false for a subfolder that the caller does not want to be read. */
export type SubfolderFilter = (file: string, path: string) => boolean;

function isMboxFile(file: string): boolean {
  const head = Buffer.alloc(1_200);
  const descriptor = openSync(file, "r");
  try {
    return isMboxStart(head.toString("latin1", 0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}

const isMaildir = (directory: string) => ["cur", "new"].some((name) => existsSync(join(directory, name)));

/** Returns the sorted names in `directory` that may hold mail, and warns about each other one that is not metadata. */
export function listDirectory(directory: string, path: string, includeSubfolder: SubfolderFilter): string[] {
  const entries = readdirSync(directory, { withFileTypes: true }).filter((entry) => {
    const file = join(directory, entry.name);
    const skip = (reason: string) => {
      printWarning(`${join(path, entry.name)}: skipped, because it is ${reason}`);
      return false;
    };
    const target = entry.isSymbolicLink() ? statSync(file, { throwIfNoEntry: false }) : entry;
    // Links to directories can form a cycle.
    if (entry.isSymbolicLink() && target?.isDirectory()) return skip("a link to a directory. Name it to read it");
    if (!target?.isFile() && !target?.isDirectory()) return skip("not a regular file");
    const isMetadata = target.isFile() && METADATA_FILE_NAME.test(entry.name);
    // A mail folder may have a name such as "Subscriptions".
    if (isMetadata && !isMboxFile(file)) return false;
    if (!entry.name.startsWith(".")) return true;
    const isSubfolder = target.isFile() ? isMboxFile(file) : isMaildir(file);
    return isSubfolder ? includeSubfolder(file, join(path, entry.name)) : skip("hidden. Name it to read it");
  });
  return entries.map(({ name }) => name).sort();
}
