import { existsSync, fstatSync, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { isJunkLabel } from "../evaluation/dataset.ts";
import { createRowSplitter, findSeparators } from "../lib/delimited-text.ts";
import { decodeCharset } from "../mail/mime/decoding.ts";
import { InputError } from "./errors.ts";
import { isStandardInput } from "./file-contents.ts";

export interface IndexEntry {
  label: string;
  /** As written in the index. */
  path: string;
  absolutePath: string;
  /** The index's path and the line number, for error messages. */
  sourceLocation: string;
}

const STANDARD_INPUT_DESCRIPTOR = 0;
const MAX_INDEX_BYTES = 100_000_000;
const MAX_LINE_LENGTH = 5_000;
/** A line's separator is the first of these that yields the path of an existing file. */
const SEPARATORS = [/\t/, /;/, /,/, /\|/, /\s/];
const SKIPPED_LINE = /^(?:#|[\s,;|"]*$|sep=.$)/;
const COLUMN_NAMES = [/^(?:label|class|category)$/i, /^(?:path|file|file ?name)$/i];

/** Parses `label path` lines, including the CSV and TSV variants that spreadsheets save. */
export function readIndex(indexPath: string): IndexEntry[] {
  const source = isStandardInput(indexPath) ? STANDARD_INPUT_DESCRIPTOR : indexPath;
  const stats = typeof source === "string" ? statSync(source) : fstatSync(source);
  // A pipe is in no directory, so its paths are relative to the working directory.
  const directory = stats.isFile() && source === indexPath ? dirname(indexPath) : ".";
  if (stats.isDirectory()) throw new InputError(`${indexPath}: is a directory; expected a file of "label path" lines`);
  if (stats.size > MAX_INDEX_BYTES) throw new InputError(`${indexPath}: the index exceeds the limit of 100 MB`);
  const lines = decodeCharset(readFileSync(source, "latin1"))
    .split(/\r*\n|\r/)
    .map((line) => line.trimEnd());
  // Lines above the header row are a title, and are skipped.
  const rowConverters = lines.slice(0, 10).map(createRowConverter);
  const firstRowIndex = rowConverters.findIndex(Boolean) + 1;
  const convertRow = rowConverters[firstRowIndex - 1] ?? ((line) => line);
  const canonicalLabels = new Map<string, string>(["spam", "ham"].map((label) => [label, label]));
  const entries: IndexEntry[] = [];
  for (const [lineIndex, line] of lines.entries()) {
    if (lineIndex < firstRowIndex || SKIPPED_LINE.test(line.trim())) continue;
    const sourceLocation = `${indexPath}, line ${lineIndex + 1}`;
    if (line.length > MAX_LINE_LENGTH)
      throw new InputError(`${sourceLocation}: the line exceeds the limit of ${MAX_LINE_LENGTH} characters`);
    const entry = parseLine(convertRow(line).trim(), directory, sourceLocation);
    const lowerLabel = entry.label.toLowerCase();
    if (!canonicalLabels.has(lowerLabel)) canonicalLabels.set(lowerLabel, entry.label);
    entries.push({ ...entry, label: canonicalLabels.get(lowerLabel) as string });
  }
  if (entries.length === 0) throw new InputError(`${indexPath}: contains no "label path" line`);
  assertConsistentLabels(entries);
  return entries;
}

/** Throws if junk labels and category labels are mixed. A misspelt "spam" would otherwise silently become a category. */
export function assertConsistentLabels(entries: readonly Pick<IndexEntry, "label" | "sourceLocation">[]): void {
  const junkEntry = entries.find(({ label }) => isJunkLabel(label));
  const categoryEntry = entries.find(({ label }) => !isJunkLabel(label));
  if (!junkEntry || !categoryEntry) return;
  throw new InputError(
    `${categoryEntry.sourceLocation}: the label "${categoryEntry.label}" is a category, but ${junkEntry.sourceLocation} has "${junkEntry.label}". ` +
      "Use either spam and ham, or category labels",
  );
}

/** If `headerLine` names a label and a path column, returns a function that converts a row to "label path". */
function createRowConverter(headerLine: string): ((row: string) => string) | undefined {
  const separators = findSeparators(headerLine) || " ";
  const splitRow = createRowSplitter(separators);
  const names = splitRow(headerLine.slice(0, MAX_LINE_LENGTH)).map(unquoteField);
  const columns = COLUMN_NAMES.map((name) => names.findIndex((candidate) => name.test(candidate)));
  if (columns.includes(-1)) return undefined;
  if (separators === " ") return (row) => row;
  return (row) => {
    const cells = splitRow(row);
    return columns.map((column) => cells[column]).join("\t");
  };
}

function parseLine(line: string, directory: string, sourceLocation: string): IndexEntry {
  let missingPath: string | undefined;
  for (const separator of SEPARATORS) {
    const separatorIndex = line.search(separator);
    if (separatorIndex < 0) continue;
    const label = unquoteField(line.slice(0, separatorIndex)).replace(/\s+/g, "_");
    const path = unquoteField(line.slice(separatorIndex));
    if (!label || !path) continue;
    const absolutePath = [path, path.replaceAll("\\", "/")]
      .map((candidate) => resolve(directory, candidate))
      .find(existsSync);
    if (absolutePath) return { label, path, absolutePath, sourceLocation };
    missingPath ??= path;
  }
  const excerpt = JSON.stringify(line.slice(0, 80));
  if (!missingPath)
    throw new InputError(`${sourceLocation}: expected "label path", but found ${excerpt}. A comment starts with #`);
  throw new InputError(`${sourceLocation}: no such file or directory: ${missingPath}`);
}

function unquoteField(text: string): string {
  const trimmed = text.replace(/^[\s,;|]+|[\s,;|]+$/g, "");
  return /^".*"$/.test(trimmed) ? trimmed.slice(1, -1).replaceAll('""', '"').trim() : trimmed;
}
