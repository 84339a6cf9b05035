import { createRowSplitter, findSeparators } from "../../lib/delimited-text.ts";
import { parseEntries } from "./entry.ts";

export interface ParsedList {
  /** Normalized and deduplicated, in order of first occurrence. */
  entries: string[];
  rejected: { line: number; text: string }[];
}

interface ParsedCell {
  found: string[];
  invalidEntries: string[];
  hasWords: boolean;
}

const WORD = /[^\s<>()[\]"“”«»,;]+/g;
const QUOTES = /^['‘’]|['‘’]$/g;
const COMMENT = /(?:^|\s)(?:#|\/\/).*/;
const MAILBOX = /(?:"[^"<>]{0,200}" ?|[^<>"]{0,200})<([^<>]{0,400})>/g;
const SENDER_COLUMN = /e-?mail|sender|domain|entry|^\W*(?:address(?:es)?|from|ip\b.*)\W*$/i;
const NAME_COLUMN = /name|type|label/i;
/** Distinguishes a malformed entry from a name, a heading or a date. */
const LOOKS_LIKE_ENTRY = /@|^\d+\.\d+\.\d+\.\d|^[a-z\d][a-z\d-]+\.[a-z\d.-]*[a-z]{2}$/;
const LOWER_CASE_WORD = /^\s*\p{Ll}\S*\s*$/u;
const MAX_DISPLAY_LENGTH = 200;

/** Decodes UTF-8, or UTF-16 with a byte order mark, as Notepad and Excel write it. */
export function decodeList(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

/**
 * Parses a free-form list. Names, comments and a title are skipped, and of a table with headings only the sender
 * columns are read. Any other text that yields no entry is returned in `rejected`.
 */
export function parseList(text: string): ParsedList {
  const entries = new Set<string>();
  const rejected: ParsedList["rejected"] = [];
  const titles: ParsedList["rejected"] = [];
  let columns: number[] | undefined;
  let splitRow = createRowSplitter();
  for (const [index, line] of splitLines(text).entries()) {
    const cells = splitRow(line.replace(COMMENT, ""));
    const parsedCells = (columns?.map((column) => cells[column] ?? "") ?? cells).map(parseCell);
    const found = parsedCells.flatMap((cell) => cell.found);
    const invalidEntries = parsedCells.flatMap((cell) => cell.invalidEntries);
    if (found.length > 0 && !columns)
      for (const cell of findUnrecognizedCells(cells, parsedCells)) invalidEntries.push(cell);
    const locate = (invalidEntry: string) => ({ line: index + 1, text: invalidEntry.slice(0, MAX_DISPLAY_LENGTH) });
    for (const entry of found) entries.add(entry);
    for (const invalidEntry of invalidEntries) rejected.push(locate(invalidEntry));
    if (found.length + invalidEntries.length > 0 || !parsedCells.some((cell) => cell.hasWords)) continue;
    const headings = cells.flatMap((cell, column) => (isSenderHeading(cell) ? [column] : []));
    const isTitle = entries.size === 0 && (headings.length > 0 || /[\s=]/.test(line));
    if (isTitle && headings.length > 0 && cells.length > 1) {
      columns = headings;
      splitRow = createRowSplitter(findSeparators(line));
    }
    (isTitle ? titles : rejected).push(locate(line));
  }
  return { entries: [...entries], rejected: entries.size > 0 ? rejected : [...titles, ...rejected] };
}

function splitLines(text: string): string[] {
  return text
    .replace(/[\u200b-\u200f\u202a-\u202e\u2060\ufeff]/g, "")
    .normalize("NFKC")
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/ +/g, " ").replace(/^ | $/g, ""));
}

function isSenderHeading(cell: string): boolean {
  return cell.length < 40 && SENDER_COLUMN.test(cell) && !NAME_COLUMN.test(cell.replace(/domain name/i, ""));
}

/**
 * Returns the cells of a row without headings that have words but no entry. Beside a single entry, such a cell is
 * usually a name or a date, and so is the first half of "Brennan, Ann <ann@example.org>".
 */
function findUnrecognizedCells(cells: readonly string[], parsedCells: readonly ParsedCell[]): string[] {
  const isList = parsedCells.filter(({ found }) => found.length > 0).length > 1;
  return cells
    .filter((cell, index) => {
      const { found, invalidEntries, hasWords } = parsedCells[index] as ParsedCell;
      if (!hasWords || found.length + invalidEntries.length > 0) return false;
      return LOWER_CASE_WORD.test(cell) || (isList && !cells[index + 1]?.includes("<"));
    })
    .map((cell) => cell.trim());
}

function parseCell(cell: string): ParsedCell {
  // Before an address in angle brackets, "Amazon.com" is a name, and must not list a whole domain.
  const addressText = cell.includes("<") ? cell.replace(MAILBOX, " $1 ") : cell;
  const compactText = addressText.replace(/ ?@ /g, "@").replace(/(?<=\d) ?[-–] ?(?=\d+\.\d)/g, "-");
  const words = (compactText.match(WORD) ?? []).map((word) => word.replace(QUOTES, ""));
  const found: string[] = [];
  const invalidEntries: string[] = [];
  let followsProse = false;
  for (const word of words) {
    const entries = parseEntries(word);
    // "ann at example.org" is one person, not the domain.
    if (followsProse && entries.length > 0 && /^[^@:]*\p{L}$/u.test(word)) invalidEntries.push(cell.trim());
    else if (entries.length === 0 && LOOKS_LIKE_ENTRY.test(word)) invalidEntries.push(word);
    else found.push(...entries);
    followsProse = entries.length === 0 && !LOOKS_LIKE_ENTRY.test(word) && /\p{L}$/u.test(word);
  }
  return { found, invalidEntries, hasWords: words.some((word) => /[\p{L}\p{N}]/u.test(word)) };
}
