// Maps a charset label to the encoding with which Thunderbird displays the text.
import { detect } from "chardet";
import { decodeCharset, decodeTransfer, toByteArray } from "./decoding.ts";

/** Labels that mail uses and the Encoding Standard lacks. Each pattern matches a label without its punctuation. */
const ALIASES: readonly [pattern: RegExp, replacement: string][] = [
  [/^(?:(?:cp|ms|mscp|windows|ibm)(?:932|943)|shiftjis|sjis|windows31j)$/, "shift_jis"],
  [/^(?:(?:cp|ms|windows)(?:936|54936)|euccn|gb2312\d*|gb18030\d*)$/, "gb18030"],
  [/^(?:(?:cp|ms|windows)949|uhc|euckr|(?:ksc)?5601\d*)$/, "euc-kr"],
  [/^(?:(?:cp|ms|windows)950|(?:zhtw)?big5(?:hkscs)?)$/, "big5"],
  [/^(?:(?:cp|windows)51932|eucjp(?:ms|win)?)$/, "euc-jp"],
  [/^(?:(?:cp|windows)5022[012]|(?:cs)?iso2022jp(?:\d|ms)?)$/, "iso-2022-jp"],
  [/^(?:(?:cp|ms|windows)874|tis620)$/, "windows-874"],
  [/^(?:cp|ms|win|windows|ansi)(125\d)$/, "windows-$1"],
  [/^iso8859(\d{1,2})[ie]?$/, "iso-8859-$1"],
  [/^koi8([ru])$/, "koi8-$1"],
  [/^(?:cs)?(?:unicode\d\d)?utf7$/, "utf-7"],
];
const UNINFORMATIVE_LABEL = /^(?:(?:us)?ascii|unknown(?:8bit)?|default|)$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: it matches an escape sequence
const ISO_2022_JP_ESCAPE = /\x1b\$[@B]/;
/** Text in a Latin alphabet has no such run of non-ASCII bytes, and Shift_JIS and Big5 have ASCII trail bytes. */
const NON_LATIN_RUN = /(?:[\x81-\xfe][\x40-\x7e\x80-\xfe]){4}/;
const UTF_8_START = /^[\0-\x7f]*(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2,3})(?:[^\x80-\xbf]|$)/;
const DETECTION_SAMPLE_BYTES = 1_000;

/** Returns `label` itself unless it is an alias, or says nothing while `bytes` are in a detectable encoding. */
export function resolveCharset(label: string, bytes: string): string {
  if (/^(?:utf-8|iso-8859-1)$/i.test(label)) return label;
  const key = label.toLowerCase().replace(/^x-|[^a-z\d]/g, "");
  if (UNINFORMATIVE_LABEL.test(key)) return detectCharset(bytes) ?? label;
  const alias = ALIASES.find(([pattern]) => pattern.test(key));
  return alias ? key.replace(...alias) : label;
}

function detectCharset(bytes: string): string | undefined {
  if (ISO_2022_JP_ESCAPE.test(bytes)) return "iso-2022-jp";
  const start = bytes.search(NON_LATIN_RUN);
  if (start < 0 || UTF_8_START.test(bytes)) return undefined;
  const detected = detect(toByteArray(bytes.slice(start, start + DETECTION_SAMPLE_BYTES)));
  return detected && !/^(?:utf|ascii)/i.test(detected) ? detected : undefined;
}

/** Like `decodeCharset`, for a `charset` from `resolveCharset`. */
export function decodeResolvedCharset(bytes: string, charset: string): string {
  if (charset !== "utf-7") return decodeCharset(bytes, charset);
  // TextDecoder has no UTF-7 (RFC 2152), which embeds UTF-16 as Base64.
  const decoder = new TextDecoder("utf-16be");
  return bytes.replace(/\+([A-Za-z\d+/]*)-?/g, (_, run: string) =>
    run ? decoder.decode(toByteArray(decodeTransfer(run, "base64"))) : "+",
  );
}
