// Bounds the HTML parser's input, because its time and memory can grow superlinearly.
import { MAX_HTML_LENGTH, MAX_HTML_WORD_COUNT, MAX_TAG_COUNT, truncateMiddle } from "../limits.ts";
import type { SignalCollector } from "../signals.ts";

/** Shorter HTML always parses quickly. */
const MIN_CHECKED_LENGTH = 3_000;
/** The length to which oversized HTML is truncated. It cannot exceed MAX_HTML_WORD_COUNT words. */
const TRUNCATED_LENGTH = 2 * MAX_HTML_WORD_COUNT;
/** Indentation accounts for half of the nodes of a table layout, and is not rendered. */
const INDENTATION = />\s+(?=<\/?(?:t[dr]|table|tbody|div|p)[\s>])/g;
const BASE64_DATA = /;base64,[\w+/=\n]{1000}[\w+/=\n]*/g;

/** The parser clones an unclosed formatting element, with its attributes, into every later paragraph. */
const FORMATTING_TAG = "(?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)";
const ATTRIBUTE = String.raw`[\s/]*[^\s/>][^\s/>=]*(?![^\s/>=])(?:\s*=\s*(?:"[^"]*"|'[^']*'|(?![\s"'])[^\s>]*(?![^\s>]))|(?!\s*=))`;
const FORMATTING_START_TAG = new RegExp(String.raw`<${FORMATTING_TAG}[\s/>]`, "gi");
const FORMATTING_TAG_WITH_MANY_ATTRIBUTES = new RegExp(
  String.raw`<(?:a|${FORMATTING_TAG})(?=[\s/])(?:${ATTRIBUTE}){12}`,
  "i",
);
const FORMATTING_TAG_OPENER = new RegExp(String.raw`<(/?)(?=(?:a|${FORMATTING_TAG})[\s/>])`, "gi");
const MAX_CLONE_COUNT = 50_000;
/** Makes a formatting element an unknown element, which the parser does not clone. */
export const INERT_TAG_PREFIX = "plain-";

export function limitHtmlSize(rawHtml: string, signals: SignalCollector): string {
  const source = rawHtml.replace(INDENTATION, ">");
  if (source.length < MIN_CHECKED_LENGTH) return source;
  let html = source.length > TRUNCATED_LENGTH ? source.replace(BASE64_DATA, ";base64,") : source;
  let tagCount = countTags(html);
  if (html.length > MAX_HTML_LENGTH || tagCount > MAX_TAG_COUNT || hasTooManyWords(html)) {
    signals.add("past-limit", "html");
    html = truncateMiddleTags(truncateMiddle(removePadding(html), TRUNCATED_LENGTH));
    tagCount = countTags(html);
  }
  const cloneCount = (html.match(FORMATTING_START_TAG)?.length ?? 0) * tagCount;
  return cloneCount > MAX_CLONE_COUNT || FORMATTING_TAG_WITH_MANY_ATTRIBUTES.test(html)
    ? html.replace(FORMATTING_TAG_OPENER, `<$1${INERT_TAG_PREFIX}`)
    : html;
}

function countTags(html: string): number {
  return html.split("<", MAX_TAG_COUNT + 2).length - 1;
}

/** Any word could be an attribute of one tag, and the parser compares each attribute with all before it. */
function hasTooManyWords(html: string): boolean {
  return html.length > TRUNCATED_LENGTH && html.split(/[\s/"']+/, MAX_HTML_WORD_COUNT + 1).length > MAX_HTML_WORD_COUNT;
}

/** Removes comments, empty elements, repeated whitespace, and the middle of each long text run. */
function removePadding(html: string): string {
  return html
    .replace(/<!--[\s\S]*?(?:-->|$)/g, "")
    .replace(/\s{2,}/g, " ")
    .replace(/<(\w{1,10})(?: [^<>]{0,200})?> ?<\/\1>/g, "")
    .replace(/[<>][^<>]{20000}[^<>]*/g, (run) => truncateMiddle(run, 20_000));
}

function truncateMiddleTags(html: string): string {
  const segments = html.split("<");
  if (segments.length > MAX_TAG_COUNT) segments.splice(MAX_TAG_COUNT / 2, segments.length - MAX_TAG_COUNT);
  return segments.join("<");
}
