// Locates the MIME parts in one pass without decoding them, so that attachments cost almost nothing.

import { MAX_PART_COUNT } from "../limits.ts";
import type { SignalCollector } from "../signals.ts";
import type { MimeDialect } from "./dialect.ts";
import { createHeaderSelector, HeaderMap, type HeaderSelector } from "./header-map.ts";

export const CONTENT_HEADERS = ["content-type", "content-transfer-encoding", "content-disposition"];
const PART_HEADERS = createHeaderSelector([...CONTENT_HEADERS, "subject"]);
/** How much of the message's end is still scanned after MAX_PART_COUNT is reached. */
const TAIL = { byteCount: 100_000, partCount: 500 };

/** A part's position in the MIME tree. */
interface PartContext {
  /** The nearest enclosing multipart/alternative, and the index of its child that contains the part. */
  alternative?: { group: object; branchIndex: number };
  /** The headers of the enclosing attached message. */
  enclosingHeaders?: HeaderMap;
}

export interface MimePart extends PartContext {
  type: string;
  encoding: string;
  headers: HeaderMap;
  /** Not transfer-decoded. */
  body: string;
}

interface Multipart extends PartContext {
  type: string;
  childCount: number;
}

export interface HeaderBlock {
  headers: HeaderMap;
  start: number;
  bodyStart: number;
}

/** Parses the headers from `start` to the next empty line, or to a line "--name" for which `isDelimiter(name)` holds. */
export function parseHeaderBlock(
  raw: string,
  start: number,
  selector: HeaderSelector = PART_HEADERS,
  isDelimiter?: (name: string) => boolean,
): HeaderBlock {
  const terminator = isDelimiter ? /\n(?:\r?\n|(?=--([^\r\n]{0,250})))/g : /\n\r?\n/g;
  terminator.lastIndex = Math.max(start - 1, 0);
  let match = terminator.exec(raw);
  while (match?.[1] !== undefined && !isDelimiter?.(match[1].trimEnd())) match = terminator.exec(raw);
  return {
    headers: new HeaderMap(raw.slice(start, match?.index), selector),
    start,
    bodyStart: match ? terminator.lastIndex : raw.length,
  };
}

/** Returns the leaf parts in order, including those of attached messages that have no transfer encoding. */
export function scanParts(
  raw: string,
  headerBlock: HeaderBlock,
  dialect: MimeDialect,
  signals: SignalCollector,
): MimePart[] {
  const parts: MimePart[] = [];
  const multiparts = new Map<string, Multipart>();
  let stepCount = 0;
  let currentPart: MimePart | undefined;
  let position = 0;
  let currentBodyStart = 0;

  function isKnownDelimiter(name: string): boolean {
    return multiparts.has(name) || (name.endsWith("--") && multiparts.has(name.slice(0, -2)));
  }

  function parsePartHeaders(start: number): HeaderBlock {
    if (multiparts.size === 0) return parseHeaderBlock(raw, start);
    // Each line that starts with two hyphens counts towards MAX_PART_COUNT, as it does in a body.
    return parseHeaderBlock(
      raw,
      start,
      PART_HEADERS,
      (name) => isKnownDelimiter(name) || dialect.endsHeadersAtDashes() || stepCount++ >= MAX_PART_COUNT,
    );
  }

  function beginPart({ headers, start, bodyStart }: HeaderBlock, context: PartContext, defaultType: string): void {
    let type = getMediaType(headers) ?? defaultType;
    while (type === "message/rfc822" && !getTransferEncoding(headers) && stepCount++ < MAX_PART_COUNT) {
      ({ headers, start, bodyStart } = parsePartHeaders(bodyStart));
      type = getMediaType(headers) ?? "text/plain";
      context = { enclosingHeaders: headers };
    }
    const { alternative, enclosingHeaders } = context;
    currentPart = { type, encoding: getTransferEncoding(headers), headers, body: "", alternative, enclosingHeaders };
    position = currentBodyStart = bodyStart;
    if (!type.startsWith("multipart/")) return;
    // Some mailers omit the empty line before the first delimiter, which then lies inside the header block.
    position = start;
    const boundary = dialect.getBoundary(headers.get("content-type")).trimEnd();
    multiparts.set(boundary, { type, childCount: 0, alternative, enclosingHeaders });
  }

  function endPart(end: number): void {
    if (!currentPart) return;
    currentPart.body = raw.slice(currentBodyStart, end);
    // Empty parts without a Content-Type are padding, and are skipped.
    if (currentPart.body || currentPart.headers.has("content-type") || currentPart.enclosingHeaders)
      parts.push(currentPart);
    currentPart = undefined;
  }

  beginPart(headerBlock, {}, "text/plain");
  const delimiter = /\n--([^\r\n]{0,250})[^\n]*/g;
  let hasSkipped = false;
  while (multiparts.size > 0) {
    if (stepCount++ >= MAX_PART_COUNT && !hasSkipped) {
      signals.add("past-limit", "parts");
      position = Math.max(position, findTailOffset(raw));
      hasSkipped = true;
    }
    delimiter.lastIndex = position - 1;
    const match = delimiter.exec(raw);
    if (!match) break;
    position = delimiter.lastIndex + 1;
    const name = (match[1] as string).trimEnd();
    if (!isKnownDelimiter(name)) continue;
    const parent = multiparts.get(name);
    // Discard a multipart's preamble. A multipart without children is treated as text.
    if (currentPart?.type.startsWith("multipart/") && parent?.childCount === 0) currentPart = undefined;
    endPart(match.index);
    if (!parent) continue;
    const branchIndex = parent.childCount++;
    const alternative = parent.type === "multipart/alternative" ? { group: parent, branchIndex } : parent.alternative;
    const defaultType = parent.type === "multipart/digest" ? "message/rfc822" : "text/plain";
    beginPart(parsePartHeaders(position), { alternative, enclosingHeaders: parent.enclosingHeaders }, defaultType);
  }
  endPart(raw.length);
  return parts;
}

function findTailOffset(raw: string): number {
  const lastSegments = raw.slice(-TAIL.byteCount).split("\n--").slice(-TAIL.partCount);
  return raw.length - lastSegments.join("\n--").length;
}

function getMediaType(headers: HeaderMap): string | undefined {
  return /^"?([\w.+-]+\/[\w.+-]+)/.exec(headers.get("content-type"))?.[1]?.toLowerCase();
}

function getTransferEncoding(headers: HeaderMap): string {
  return /base64|quoted-printable/i.exec(headers.get("content-transfer-encoding"))?.[0].toLowerCase() ?? "";
}
