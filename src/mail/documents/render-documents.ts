// Renders the attachments that a user opens to read.
import type { HtmlExtractor, PdfReader, VisibleContent } from "../extract.ts";
import { hasInlineScript } from "../html/active-content.ts";
import { MAX_PDF_BYTES, MAX_PDF_COUNT, MAX_SEPARATE_PAGE_COUNT } from "../limits.ts";
import { decodeTransfer } from "../mime/decoding.ts";
import type { MimePart } from "../mime/part-scanner.ts";
import type { AttachedDocument } from "../mime/part-selection.ts";
import { SignalCollector } from "../signals.ts";
import { createPlainContent, renderTextParts } from "../text/body-features.ts";
import { extractCalendarText } from "./calendar.ts";

/** SVG is XML, where any element may have a namespace prefix. The HTML parser knows only unprefixed names. */
const NAMESPACE_PREFIX = /<(\/?)[\w.-]{1,100}:/g;

export async function renderDocuments(
  documents: readonly AttachedDocument[],
  extractHtml: HtmlExtractor,
  signals: SignalCollector,
): Promise<VisibleContent[]> {
  const contents: VisibleContent[] = [];
  const pages: string[] = [];
  const descriptions: string[] = [];
  for (const { format, text } of documents) {
    if (format === "html") pages.push(text);
    else if (format === "svg") pages.push(text.replace(NAMESPACE_PREFIX, "<$1"));
    else if (format === "calendar") {
      const { plainText, html } = await extractCalendarText(text);
      contents.push(createPlainContent(plainText));
      if (html) descriptions.push(html);
    } else contents.push(createPlainContent(text));
  }
  if (descriptions.length > 0)
    contents.push(await renderTextParts([{ text: descriptions.join("<br>"), isHtml: true }], extractHtml, signals));
  // Pages are rendered separately, so that an unclosed comment or a style rule in one cannot hide the next.
  if (pages.length > MAX_SEPARATE_PAGE_COUNT) pages.push(pages.splice(MAX_SEPARATE_PAGE_COUNT - 1).join("\n"));
  for (const page of pages) contents.push(await renderPage(page, extractHtml, signals));
  return contents;
}

export async function renderPdfParts(
  parts: readonly MimePart[],
  readPdf: PdfReader,
  signals: SignalCollector,
): Promise<VisibleContent[]> {
  const pdfs = await Promise.all(
    parts.slice(0, MAX_PDF_COUNT).map(({ body, encoding }) => {
      // Base64 takes 4 characters for 3 bytes, plus line breaks.
      const bytes = body.length < 1.5 * MAX_PDF_BYTES && decodeTransfer(body, encoding);
      return bytes && bytes.length <= MAX_PDF_BYTES ? readPdf(bytes) : undefined;
    }),
  );
  const contents = pdfs
    .filter((pdf) => pdf !== undefined)
    .map(({ text, linkTargets }) => ({
      ...createPlainContent(text),
      links: linkTargets.map((target) => ({ target, text: "" })),
    }));
  if (contents.length < parts.length) signals.add("attachment-unread");
  return contents;
}

/** An attached page opens in a browser, which runs its scripts. A message's own HTML never runs any. */
async function renderPage(html: string, extractHtml: HtmlExtractor, signals: SignalCollector): Promise<VisibleContent> {
  const pageSignals = new SignalCollector();
  const content = await renderTextParts([{ text: html, isHtml: true }], extractHtml, pageSignals);
  if (hasInlineScript(html)) pageSignals.add("active-content", "script");
  const found = pageSignals.toArray();
  signals.addAll(found);
  for (const type of ["script", "password"])
    if (found.includes(`active-content:${type}`)) signals.add("attachment-active", type);
  return content;
}
