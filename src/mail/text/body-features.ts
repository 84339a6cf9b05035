// Converts decoded text parts to the extract's text, headings, links and layout.

import type { HtmlExtractor, Link, MessageExtract, VisibleContent } from "../extract.ts";
import { limitHtmlSize } from "../html/input-limits.ts";
import { MAX_HEADINGS_LENGTH, MAX_LINKS_LENGTH, MAX_TEXT_LENGTH, truncate } from "../limits.ts";
import type { TextPart } from "../mime/part-selection.ts";
import type { SignalCollector } from "../signals.ts";
import { unwrapLink, unwrapUrlsInText } from "./link-wrappers.ts";
import { extractLinkFeatures, findPlainTextLinks, type LinkContext } from "./links.ts";
import { normalizeBodyText, normalizeText } from "./normalize.ts";

export type BodyFeatures = Pick<MessageExtract, "text" | "headings" | "links" | "layout">;

const MAX_IMAGE_ONLY_TEXT_LENGTH = 100;

export function createPlainContent(text: string): VisibleContent {
  return { text, headings: "", links: [], imageCount: 0, layout: "" };
}

/** Renders `textParts` as one document, as a mail client does. */
export async function renderTextParts(
  textParts: readonly TextPart[],
  extractHtml: HtmlExtractor,
  signals: SignalCollector,
): Promise<VisibleContent> {
  if (!textParts.some(({ isHtml }) => isHtml)) return createPlainContent(textParts.map(({ text }) => text).join("\n"));
  const escapeHtml = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const html = textParts.map(({ text, isHtml }) => (isHtml ? text : `<div>${escapeHtml(text)}</div>`));
  const extraction = await extractHtml(limitHtmlSize(html.join("\n"), signals));
  signals.addAll(extraction.signals);
  return extraction.content;
}

function getLinks({ links, text }: VisibleContent): Link[] {
  return links.length > 0 ? links : findPlainTextLinks(text);
}

export function concatContent(first: VisibleContent, second: VisibleContent): VisibleContent {
  return {
    text: `${first.text}\n${second.text}`,
    headings: `${first.headings}\n${second.headings}`,
    links: [...getLinks(first), ...getLinks(second)],
    imageCount: first.imageCount + second.imageCount,
    layout: first.layout || second.layout,
  };
}

export function extractBodyFeatures(
  content: VisibleContent,
  linkContext: LinkContext,
  signals: SignalCollector,
): BodyFeatures {
  const unwrappedText = unwrapUrlsInText(content.text);
  const text = normalizeBodyText(unwrappedText, MAX_TEXT_LENGTH, (obfuscation) => signals.add(obfuscation, "text"));
  signals.addBucketed("text", text.length);
  signals.addBucketed("images", content.imageCount);
  if (content.imageCount > 0 && text.length < MAX_IMAGE_ONLY_TEXT_LENGTH) signals.add("image-only");
  const links = getLinks({ ...content, text: unwrappedText }).map(unwrapLink);
  return {
    text,
    headings: content.headings && normalizeText(content.headings, MAX_HEADINGS_LENGTH),
    links: truncate(extractLinkFeatures(links, linkContext, signals), MAX_LINKS_LENGTH),
    layout: content.layout,
  };
}

/** Whether fewer than a third of the first words of `alternative` occur in `visibleText`. */
export function isAlternativeDifferent(alternative: string, visibleText: string): boolean {
  const words = normalizeText(alternative.replace(/https?:\S+|<[^<>]*>/g, " "), 600).match(
    /[A-Za-zÀ-ӿ]{4,}|[\u3040-\ud7af]{2}/g,
  );
  if (!words || words.length < 8) return false;
  const lowerVisibleText = visibleText.toLowerCase();
  const sample = words.slice(0, 30);
  return sample.filter((word) => lowerVisibleText.includes(word.toLowerCase())).length < sample.length / 3;
}
