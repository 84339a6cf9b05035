import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { renderDocuments, renderPdfParts } from "./documents/render-documents.ts";
import type { HtmlExtractor, MessageExtract, ParseResult, PdfReader, VisibleContent } from "./extract.ts";
import { computeFingerprint, FINGERPRINT_BYTES } from "./fingerprint.ts";
import { extractHeaderFeatures, MESSAGE_HEADERS } from "./headers/header-features.ts";
import { findWrappedOriginal, isDeliveryReport, removeQuotedHeaders } from "./headers/server-reports.ts";
import { getCharset, MimeDialect } from "./mime/dialect.ts";
import { isFooterOnly, removeCiphertext } from "./mime/encryption.ts";
import { type HeaderBlock, parseHeaderBlock, scanParts } from "./mime/part-scanner.ts";
import { type MessageContent, selectContent } from "./mime/part-selection.ts";
import { SignalCollector } from "./signals.ts";
import {
  concatContent,
  createPlainContent,
  extractBodyFeatures,
  isAlternativeDifferent,
  renderTextParts,
} from "./text/body-features.ts";

/** A byte-order mark, empty lines, and the mbox "From " line. */
const MESSAGE_PREFIX = /^(?:\xef\xbb\xbf)?[\r\n]*(?:>?From (?! *:)[^\n]*\n)?/;

/** `raw` is a binary string. The result's strings may be slices of it, so clone the result before retaining it. */
export async function parseMessage(
  raw: string,
  extractHtml: HtmlExtractor,
  account = "",
  readPdf?: PdfReader,
): Promise<ParseResult> {
  if (!/\S/.test(raw)) return { parseFailure: "empty" };
  const [source, headerBlock] = unwrapMessage(raw);
  const { headers } = headerBlock;
  if (!MESSAGE_HEADERS.names.some((name) => headers.has(name))) return { parseFailure: "malformed" };

  const signals = new SignalCollector();
  const dialect = new MimeDialect("extended");
  const parts = scanParts(source, headerBlock, dialect, signals);
  const content = selectContent(parts, dialect, signals);
  const hasDashedHeader = source.slice(headerBlock.start, headerBlock.bodyStart).includes("\n--");
  const fingerprint =
    dialect.differsFromBasic || hasDashedHeader
      ? computeBasicFingerprint(source, headerBlock.start)
      : computeFingerprint(headers, content);
  if (isDeliveryReport(headers, parts, content.inline)) {
    signals.add("delivery-report");
    content.inline = removeQuotedHeaders(content.inline);
  }
  const rendered = await renderMessage(content, extractHtml, readPdf, signals);
  const visible = { ...rendered, text: removeCiphertext(rendered.text) };
  const hasCiphertext = content.hasEncryptedPart || visible.text.length < rendered.text.length;
  if (hasCiphertext && isFooterOnly(visible) && !signals.has("attachment-program") && !signals.has("attachment-active"))
    return { parseFailure: "encrypted" };

  const charset = getCharset(parts[0]?.headers.get("content-type") ?? "");
  const [headerFeatures, linkContext] = extractHeaderFeatures(headers, charset, signals);
  const body = extractBodyFeatures(visible, linkContext, signals);
  if (content.plainAlternative && isAlternativeDifferent(content.plainAlternative, body.text))
    signals.add("text-differs");
  return {
    message: { fingerprint: await fingerprint, account, ...headerFeatures, ...body, signals: signals.toArray() },
  };
}

export function parseTextDocument(text: string): MessageExtract {
  return createDocumentExtract(text, createPlainContent(text), new SignalCollector());
}

export async function parseHtmlDocument(html: string, extractHtml: HtmlExtractor): Promise<MessageExtract> {
  const signals = new SignalCollector();
  return createDocumentExtract(
    html,
    await renderTextParts([{ text: html, isHtml: true }], extractHtml, signals),
    signals,
  );
}

function unwrapMessage(raw: string): [string, HeaderBlock] {
  const headerBlock = parseHeaderBlock(raw, MESSAGE_PREFIX.exec(raw)?.[0].length ?? 0, MESSAGE_HEADERS);
  const original = findWrappedOriginal(raw, headerBlock.headers);
  return original ? [original, parseHeaderBlock(original, 0, MESSAGE_HEADERS)] : [raw, headerBlock];
}

function computeBasicFingerprint(source: string, start: number): Promise<string> {
  const [dialect, signals] = [new MimeDialect("basic"), new SignalCollector()];
  const headerBlock = parseHeaderBlock(source, start, MESSAGE_HEADERS, () => dialect.endsHeadersAtDashes());
  const content = selectContent(scanParts(source, headerBlock, dialect, signals), dialect, signals);
  return computeFingerprint(headerBlock.headers, content);
}

async function renderMessage(
  content: MessageContent,
  extractHtml: HtmlExtractor,
  readPdf: PdfReader | undefined,
  signals: SignalCollector,
): Promise<VisibleContent> {
  const { inline, documents, pdfParts, plainAlternative, attachments } = content;
  const hasHtml = inline.some(({ isHtml }) => isHtml);
  const hasText = inline.some(({ text }) => text);
  signals.add("body", hasHtml ? (plainAlternative === undefined ? "html" : "both") : hasText ? "plain" : "none");
  const visible = await renderTextParts(inline, extractHtml, signals);
  visible.imageCount ||= attachments.filter(({ part }) => part.type.startsWith("image/")).length;
  const fileNames = attachments.map(({ name }) => name).join("\n");
  if (fileNames) visible.text += `\n${fileNames}`;
  if (attachments.length === 0) return visible;
  const contents = await renderDocuments(documents, extractHtml, signals);
  if (readPdf) contents.push(...(await renderPdfParts(pdfParts, readPdf, signals)));
  return contents.reduce(concatContent, visible);
}

function createDocumentExtract(source: string, visible: VisibleContent, signals: SignalCollector): MessageExtract {
  const body = extractBodyFeatures(visible, { fromDomain: "", recipient: "" }, signals);
  return {
    fingerprint: bytesToHex(sha256(utf8ToBytes(source.replaceAll("\r", ""))).subarray(0, FINGERPRINT_BYTES)),
    messageId: "",
    references: [],
    account: "",
    from: { name: "", address: "" },
    subject: "",
    headers: "",
    ...body,
    signals: signals.toArray(),
  };
}
