import type { ParseResult } from "../mail/extract.ts";
import { decodeCharset, decodeHtml } from "../mail/mime/decoding.ts";
import { parseHtmlDocument, parseMessage, parseTextDocument } from "../mail/parse-message.ts";
import { extractHtml } from "./html-parser.ts";
import { readPdf } from "./pdf-reader.ts";

export interface RawInput {
  format: "mail" | "text" | "html";
  /** A binary string. */
  bytes: string;
}

async function parseInput({ format, bytes }: RawInput): Promise<ParseResult> {
  if (!/\S/.test(bytes)) return { parseFailure: "empty" };
  if (format === "text") return { message: parseTextDocument(decodeCharset(bytes)) };
  if (format === "html") return { message: await parseHtmlDocument(decodeHtml(bytes), extractHtml) };
  return parseMessage(bytes, extractHtml, "", readPdf);
}

/** The results' strings may be slices of the inputs, so clone a result before retaining it. */
export async function parseInputs(inputs: readonly RawInput[]): Promise<ParseResult[]> {
  const results: ParseResult[] = [];
  // One at a time, because the PDF reader skips a document that waits too long in its queue.
  for (const input of inputs) results.push(await parseInput(input));
  return results;
}
