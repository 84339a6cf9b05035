// Finds the parts of a page that run code or collect input.
import type { HtmlElement } from "../extract.ts";

const TYPES_BY_TAG = new Map([
  ["form", "form"],
  ["script", "script"],
  ["iframe", "frame"],
  ["object", "frame"],
  ["embed", "frame"],
  ["input", "password"],
]);
/** An event handler attribute, or a `javascript:` URL in an attribute. */
const INLINE_SCRIPT = /[\s"'/]on[a-z]{4,20}\s{0,20}=(?=[^<]{0,2000}>)|=[\s"']{0,20}javascript:/i;

/** Returns the value of the signal `active-content` for `element`, if it has one. */
export function getActiveContentType(element: HtmlElement, tag: string): string | undefined {
  const contentType = TYPES_BY_TAG.get(tag);
  if (tag !== "input" && tag !== "script") return contentType;
  const typeAttribute = element.getAttribute("type")?.trim().toLowerCase() ?? "";
  // Receipts and tickets carry JSON-LD in a script element, which is data.
  const isActive = tag === "input" ? typeAttribute === "password" : !/^application\/(?:ld\+)?json$/.test(typeAttribute);
  return isActive ? contentType : undefined;
}

export function hasInlineScript(html: string): boolean {
  return INLINE_SCRIPT.test(html);
}
