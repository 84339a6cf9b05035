import type { ParseFailure } from "../mail/extract.ts";
import { clearProgress } from "./progress.ts";

const PARSE_FAILURE_DESCRIPTIONS: Record<ParseFailure, string> = {
  encrypted: "it is encrypted",
  empty: "it is empty",
  malformed: "it has no mail headers (use the extension .txt for plain text, and .html for a web page)",
};

/** Replaces control characters by "?", so that a file name cannot inject lines or terminal escape sequences. */
export function replaceControlCharacters(text: string): string {
  return text.replace(/\p{Cc}/gu, "?");
}

export function printLine(line: string): void {
  if (process.stdout.isTTY) clearProgress();
  process.stdout.write(`${line}\n`);
}

export function printWarning(message: string): void {
  clearProgress();
  console.error(`lzspam: ${replaceControlCharacters(message)}`);
}

export function printParseFailures(results: readonly { path: string; parseFailure?: ParseFailure }[]): void {
  for (const { path, parseFailure } of results)
    if (parseFailure) printWarning(`${path}: not parsed, because ${PARSE_FAILURE_DESCRIPTIONS[parseFailure]}`);
}
