import { decodeResolvedCharset, resolveCharset } from "./charsets.ts";
import { decodeCharset, decodeHeader, findMetaCharset } from "./decoding.ts";
import { createParameterGetter, type HeaderMap } from "./header-map.ts";

const getPlainBoundary = createParameterGetter("boundary");
const getPlainCharset = createParameterGetter("charset");
const getPlainName = createParameterGetter("(?:file)?name");
/** The sections of a name, in the order in which they are written. */
const NAME_SECTION = /name\*\d*\*? ?= ?"?(?:[\w-]*'[\w-]*')?([^";]*)/gi;
/** A parameter's name, section number, encoding mark and value (RFC 2231). */
const PARAMETER_SECTION = /[; ]([a-z]{1,20})\*(\d{0,4})(\*?) ?= ?(?:"([^"]*)"?|([^; ]*))/gi;
const MAX_NAME_LENGTH = 200;

/**
 * Reads parameters and decodes text. The "extended" dialect does so as Thunderbird does: with RFC 2231, charset aliases
 * and charset detection. The fingerprint is defined on the "basic" one, which therefore must never change.
 */
export class MimeDialect {
  /** Whether any result so far would have been different in the basic dialect. */
  differsFromBasic = false;

  constructor(private readonly name: "basic" | "extended") {}

  getBoundary(contentType: string): string {
    const basic = getPlainBoundary(contentType);
    return this.select(basic, () => basic || getExtendedParameter(contentType, "boundary"));
  }

  /** Call it for a line of a header block that starts with "--" and is no delimiter. */
  endsHeadersAtDashes(): boolean {
    this.differsFromBasic = this.name !== "basic";
    return this.name === "basic";
  }

  getFileName(headers: HeaderMap): string {
    return (
      this.parseFileName(headers.get("content-disposition"), "filename") ||
      this.parseFileName(headers.get("content-type"), "name")
    );
  }

  decodeBody(bytes: string, contentType: string, isHtml: boolean): string {
    const addFallback = (label: string) => label || (isHtml ? findMetaCharset(bytes) : "");
    const basicLabel = addFallback(getPlainCharset(contentType));
    const basic = decodeCharset(bytes, basicLabel);
    return this.select(basic, () => {
      const charset = resolveCharset(addFallback(getCharset(contentType)), bytes);
      return charset === basicLabel.toLowerCase() || charset === basicLabel
        ? basic
        : decodeResolvedCharset(bytes, charset);
    });
  }

  private parseFileName(header: string, parameter: string): string {
    if (!/name/i.test(header)) return "";
    const trimName = (name: string) => name.slice(-MAX_NAME_LENGTH).trim();
    const sections = Array.from(header.matchAll(NAME_SECTION), (match) => match[1]);
    const basic = trimName(decodeHeader(getPlainName(header) || unescape(sections.join(""))));
    return this.select(basic, () => trimName(decodeHeader(getExtendedParameter(header, parameter))) || basic);
  }

  private select(basic: string, computeExtended: () => string): string {
    if (this.name === "basic") return basic;
    const extended = computeExtended();
    this.differsFromBasic ||= extended !== basic;
    return extended;
  }
}

export function getCharset(contentType: string): string {
  return getPlainCharset(contentType) || getExtendedParameter(contentType, "charset");
}

/** Joins and decodes the sections of the parameter `name` (RFC 2231). Returns "" if it has none. */
function getExtendedParameter(header: string, name: string): string {
  if (!header.includes("*")) return "";
  const sections = [...header.matchAll(PARAMETER_SECTION)]
    .filter((match) => match[1]?.toLowerCase() === name)
    .sort((a, b) => Number(a[2]) - Number(b[2]));
  let charset = "";
  const values = sections.map(([, , sectionNumber, encodingMark, quoted, token], index) => {
    const value = quoted ?? token ?? "";
    if (sectionNumber && !encodingMark) return value;
    const prefix = index === 0 ? /^([^']*)'[^']*'/.exec(value) : null;
    charset ||= prefix?.[1] ?? "";
    return unescape(value.slice(prefix?.[0].length));
  });
  const bytes = values.join("");
  return decodeResolvedCharset(bytes, resolveCharset(charset, bytes));
}
