// Reads a file, a pipe or standard input as binary strings.
import { createReadStream, readFileSync, statSync } from "node:fs";
import { InputError } from "./errors.ts";

const CHUNK_BYTES = 1 << 20;
const MAX_FILE_BYTES = 200_000_000;

/** /dev/stdin is not opened as a file, because that fails if the parent process connected it to a socket. */
export const isStandardInput = (file: string): boolean => file === "-" || file === "/dev/stdin";

export interface FileContents {
  /** At least the first `headLength` bytes, unless the file is shorter. */
  head: string;
  /** The whole file, including `head`. It can be iterated once. */
  chunks: AsyncIterable<string> | Iterable<string>;
}

/** A pipe cannot be read twice, so the format is detected from a `head` that stays part of the `chunks`. */
export async function openFile(file: string, headLength: number): Promise<FileContents> {
  const stats = isStandardInput(file) ? undefined : statSync(file);
  if (stats?.isFile() && stats.size <= CHUNK_BYTES) {
    const head = readFileSync(file, "latin1");
    return { head, chunks: [head] };
  }
  const stream = isStandardInput(file) ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  const iterator: AsyncIterableIterator<string> = stream.setEncoding("latin1")[Symbol.asyncIterator]();
  let head = "";
  while (head.length < headLength) {
    const { done, value } = await iterator.next();
    if (done) break;
    head += value;
  }
  async function* iterateChunks(): AsyncGenerator<string> {
    yield head;
    yield* iterator;
  }
  return { head, chunks: iterateChunks() };
}

/** `path` names the file in the error message. */
export async function readToEnd({ chunks }: FileContents, path: string): Promise<string> {
  let bytes = "";
  for await (const chunk of chunks) {
    bytes += chunk;
    if (bytes.length > MAX_FILE_BYTES)
      throw new InputError(`${path}: the file exceeds the limit of ${MAX_FILE_BYTES / 1e6} MB`);
  }
  return bytes;
}
