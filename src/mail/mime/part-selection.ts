// Selects the parts that a mail client displays, and decodes only those.

import { MAX_ATTACHMENT_COUNT, MAX_ENCODED_DEPTH, MAX_TEXT_BYTES } from "../limits.ts";
import type { SignalCollector } from "../signals.ts";
import { addAttachmentSignals, type DocumentFormat, getDocumentFormat } from "./attachments.ts";
import { decodeHeader, decodeTransfer, isAscii } from "./decoding.ts";
import type { MimeDialect } from "./dialect.ts";
import type { HeaderMap } from "./header-map.ts";
import { type MimePart, parseHeaderBlock, scanParts } from "./part-scanner.ts";

/** Enough of the plain-text alternative to compare it with the HTML. */
const MAX_ALTERNATIVE_BYTES = 3_000;

export interface TextPart {
  text: string;
  isHtml: boolean;
  /** Whether it belongs to an attached message. */
  isEnclosed?: boolean;
}

export interface AttachedDocument {
  format: Exclude<DocumentFormat, "pdf">;
  text: string;
  /** Whether the fingerprint covers `text`. It covers only attachments of a text or HTML media type. */
  isHashed: boolean;
}

export interface MessageContent {
  /** The body, followed by any attached messages. */
  inline: TextPart[];
  /** The attachments that have readable text. */
  documents: AttachedDocument[];
  /** Not decoded, because most are too many or too large to be read. */
  pdfParts: MimePart[];
  /** The start of the plain-text alternative to the displayed HTML. */
  plainAlternative?: string;
  attachments: { name: string; part: MimePart }[];
  hasEncryptedPart: boolean;
}

export function selectContent(
  parts: readonly MimePart[],
  dialect: MimeDialect,
  signals: SignalCollector,
): MessageContent {
  const content: MessageContent = { inline: [], documents: [], pdfParts: [], attachments: [], hasEncryptedPart: false };
  const expandedParts = expandEncodedMessages(parts, dialect, signals, MAX_ENCODED_DEPTH);
  const displayedBranches = selectAlternatives(expandedParts);
  const displayedParts: MimePart[] = [];
  const documentFormats = new Map<MimePart, AttachedDocument["format"]>();
  const unhashedParts: MimePart[] = [];
  for (const part of expandedParts) {
    const name = content.attachments.length < MAX_ATTACHMENT_COUNT ? dialect.getFileName(part.headers) : "";
    const isAttachment = /^attachment/i.test(part.headers.get("content-disposition"));
    if (isEncryptedPart(part)) content.hasEncryptedPart = true;
    else if (part.type.endsWith("-signature")) signals.add("signed");
    else if (isAttachment || !isTextPart(part)) {
      addAttachmentSignals(part, name, signals);
      if (content.attachments.length < MAX_ATTACHMENT_COUNT) content.attachments.push({ name, part });
      else signals.add("past-limit", "parts");
      if (/\.[sx]?html?$/i.test(name)) part.type = "text/html";
      const isText = isTextPart(part) || isDisplayedAsText(part, isAttachment);
      const namedFormat = getDocumentFormat(part, name);
      if (namedFormat === "pdf") content.pdfParts.push(part);
      const format = namedFormat && namedFormat !== "pdf" ? namedFormat : isText && "text";
      if (!format) continue;
      documentFormats.set(part, format);
      (isTextPart(part) ? displayedParts : unhashedParts).push(part);
    } else if (!part.alternative || displayedBranches.get(part.alternative.group) === part.alternative.branchIndex) {
      displayedParts.push(part);
    } else if (part.type === "text/plain") {
      content.plainAlternative ??= decodeText(
        part,
        dialect,
        decodeTransfer(part.body.slice(0, MAX_ALTERNATIVE_BYTES), part.encoding),
      );
    }
  }

  const byteLimit = computePartByteLimit(displayedParts.map(({ body }) => body.length));
  let enclosingHeaders: HeaderMap | undefined;
  for (const part of displayedParts) {
    if (part.enclosingHeaders && part.enclosingHeaders !== enclosingHeaders) {
      signals.add("attached-message");
      content.inline.push({
        text: decodeHeader(part.enclosingHeaders.get("subject")),
        isHtml: false,
        isEnclosed: true,
      });
    }
    enclosingHeaders = part.enclosingHeaders;
    const format = documentFormats.get(part);
    if (part.body.length > byteLimit && !format) signals.add("past-limit", "text");
    const bytes = decodeHeadAndTail(part, byteLimit);
    if (part.encoding === "base64" && !format && isAscii(bytes)) signals.add("needless-encoding");
    const text = decodeText(part, dialect, bytes);
    if (format) content.documents.push({ format, text, isHashed: true });
    else content.inline.push({ text, isHtml: part.type === "text/html", isEnclosed: enclosingHeaders !== undefined });
  }

  const unhashedByteLimit = computePartByteLimit(unhashedParts.map(({ body }) => body.length));
  for (const part of unhashedParts) {
    const text = decodeText(part, dialect, decodeHeadAndTail(part, unhashedByteLimit));
    content.documents.push({ format: documentFormats.get(part) as AttachedDocument["format"], text, isHashed: false });
  }
  return content;
}

function isTextPart({ type }: MimePart): boolean {
  return /^(?:text\/(?:plain|html|enriched|richtext)$|multipart\/|message\/(?:rfc822|.*delivery-status))/.test(type);
}

/** An unknown subtype of text is displayed as plain text (RFC 2046, section 4.1.4). */
function isDisplayedAsText({ type, alternative }: MimePart, isAttachment: boolean): boolean {
  return !isAttachment && !alternative && /^text\/(?!rfc822-headers|(?:x-)?vcard|css)/.test(type);
}

function isEncryptedPart({ type, headers }: MimePart): boolean {
  if (type === "application/pgp-encrypted") return true;
  return type.endsWith("pkcs7-mime") && !/certs-only/i.test(headers.get("content-type"));
}

/** Replaces each transfer-encoded attached message, and each opaque-signed S/MIME part, by the parts inside it. */
function expandEncodedMessages(
  parts: readonly MimePart[],
  dialect: MimeDialect,
  signals: SignalCollector,
  remainingDepth: number,
): MimePart[] {
  const isOpaqueSigned = (part: MimePart) =>
    /pkcs7-mime.*signed-data/i.test(part.headers.get("content-type").slice(0, 200));
  const wrappers = new Set(
    parts.filter(
      (part) =>
        part.type === "message/rfc822" ||
        isOpaqueSigned(part) ||
        /\.eml\b/i.test(part.headers.get("content-disposition") + part.headers.get("content-type")),
    ),
  );
  if (wrappers.size === 0 || remainingDepth === 0) return [...parts];
  const byteLimit = computePartByteLimit([...wrappers].map(({ body }) => body.length));
  const expandedParts = parts.flatMap((part) => {
    if (!wrappers.has(part)) return part;
    const raw = decodeHeadAndTail(part, byteLimit);
    const isSigned = isOpaqueSigned(part);
    if (isSigned) signals.add("signed");
    // The signed content is embedded verbatim in the PKCS #7 structure.
    const headerBlock = parseHeaderBlock(raw, isSigned ? Math.max(raw.search(/content-type:/i), 0) : 0);
    const enclosingHeaders = isSigned ? part.enclosingHeaders : headerBlock.headers;
    return scanParts(raw, headerBlock, dialect, signals).map((inner) => ({ ...inner, enclosingHeaders }));
  });
  return expandEncodedMessages(expandedParts, dialect, signals, remainingDepth - 1);
}

/** Returns the displayed child of each multipart/alternative: the last HTML one, or else the last plain-text one. */
function selectAlternatives(parts: readonly MimePart[]): Map<object, number> {
  const branches = new Map<object, number>();
  for (const preferredType of ["text/plain", "text/html"]) {
    for (const { type, alternative, body } of parts) {
      if (alternative && type === preferredType && /\S/.test(body))
        branches.set(alternative.group, alternative.branchIndex);
    }
  }
  return branches;
}

/** Divides MAX_TEXT_BYTES by max-min fairness, so that large parts cannot displace small ones. */
function computePartByteLimit(lengths: number[]): number {
  let remainingBytes = MAX_TEXT_BYTES;
  for (const [index, length] of lengths.sort((a, b) => a - b).entries()) {
    const equalLimit = Math.floor(remainingBytes / (lengths.length - index));
    if (length > equalLimit) return equalLimit;
    remainingBytes -= length;
  }
  return MAX_TEXT_BYTES;
}

function decodeHeadAndTail({ body, encoding }: MimePart, byteLimit: number): string {
  if (body.length <= byteLimit) return decodeTransfer(body, encoding);
  const tail = body.slice(-byteLimit / 2);
  // Base64 decoding can only resume at the start of a line.
  const segments = [body.slice(0, byteLimit / 2), tail.slice(tail.slice(0, 1_000).indexOf("\n") + 1)];
  return segments.map((segment) => decodeTransfer(segment, encoding)).join("\n");
}

function decodeText({ type, headers }: MimePart, dialect: MimeDialect, bytes: string): string {
  return (
    dialect
      .decodeBody(bytes, headers.get("content-type"), type === "text/html")
      .replaceAll("\r", "")
      // Undo mbox escaping, so that local and IMAP copies have the same text.
      .replace(/^>+From /gm, "From ")
      .trimEnd()
  );
}
