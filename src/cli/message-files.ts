// Finds the messages in a file, mbox, pipe or directory.
import { statSync } from "node:fs";
import { extname, join, sep } from "node:path";
import { decodeCharset } from "../mail/mime/decoding.ts";
import { listDirectory, type SubfolderFilter } from "./directory-listing.ts";
import { formatUserError } from "./errors.ts";
import { type FileContents, isStandardInput, openFile, readToEnd } from "./file-contents.ts";
import { hasSeparator, isMboxStart, LOOKAHEAD_LENGTH, readMboxMessages } from "./mbox.ts";
import { printWarning } from "./output.ts";
import type { RawInput } from "./parse-input.ts";

/** `path` is the argument, followed by the file's name within a directory, or by `#` and the position in an mbox. */
export interface MessageFile extends RawInput {
  path: string;
  /** Why the file could not be read. `bytes` is then empty. */
  readError?: string;
}

const UTF_16_BOM = /^(?:\xff\xfe|\xfe\xff)/;

/** By default, the subfolders of a Maildir are read too. */
export async function* readMessages(
  file: string,
  path: string,
  includeSubfolder: SubfolderFilter = () => true,
): AsyncGenerator<MessageFile> {
  try {
    if (isStandardInput(file) || !statSync(file).isDirectory()) return yield* readFile(file, path);
    for (const name of listDirectory(file, path, includeSubfolder))
      yield* readMessages(file + sep + name, join(path, name), includeSubfolder);
  } catch (error) {
    yield { path, format: "mail", bytes: "", readError: formatUserError(error) };
  }
}

async function* readFile(file: string, path: string): AsyncGenerator<MessageFile> {
  const extension = extname(file).toLowerCase();
  const original = await openFile(file, LOOKAHEAD_LENGTH);
  const format = extension === ".txt" ? "text" : /^\.x?html?$/.test(extension) ? "html" : "mail";
  const contents = format === "html" ? original : await normalizeEncoding(original, path);
  const startsAsMbox = isMboxStart(contents.head);
  if (extension === ".mbox" || (startsAsMbox && extension !== ".eml")) {
    let messageNumber = 0;
    for await (const bytes of readMboxMessages(contents.chunks))
      yield { path: `${path}#${++messageNumber}`, format: "mail", bytes };
    return;
  }
  const bytes = await readToEnd(contents, path);
  if ((startsAsMbox || extension !== ".eml") && hasSeparator(bytes))
    printWarning(`${path}: read as one message, but it has mbox separators. Use the extension .mbox to split it`);
  yield { path, format, bytes };
}

/** Converts UTF-16 to UTF-8, and the CR line ends of old Mac programs to LF. */
async function normalizeEncoding(contents: FileContents, path: string): Promise<FileContents> {
  const isUtf16 = UTF_16_BOM.test(contents.head);
  if (!isUtf16 && (contents.head.includes("\n") || !contents.head.includes("\r"))) return contents;
  const bytes = await readToEnd(contents, path);
  const head = isUtf16 ? Buffer.from(decodeCharset(bytes)).toString("latin1") : bytes.replace(/\r\n?/g, "\n");
  return { head, chunks: [head] };
}
