// Bytes are binary strings (one character per byte) throughout, so that each step is a native call.
import { decodeWords } from "postal-mime";

const NOT_ASCII = /[^\0-\x7f]/;
/** Escapes of ISO-2022-JP and the zero bytes of UTF-16 are ASCII, yet need decoding. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it detects control bytes
const NEEDS_DECODING = /[\0\x1b\x80-\xff]/;
const BYTE_ORDER_MARKS = new Map([
  ["\xff\xfe", "utf-16le"],
  ["\xfe\xff", "utf-16be"],
]);
/** Matches from a non-ASCII byte to the next tag or line end, without splitting a UTF-8 sequence. */
const UTF_8_RUN = /[\x80-\xff][^<\n]{0,2000}[\x80-\xbf]*/g;
/** An encoded word that a mailer or a length limit has truncated. */
const UNTERMINATED_ENCODED_WORD = /=\?[\w-]{1,40}\?[bq]\?[^?\s]+$/i;
const META_CHARSET = /charset ?= ?["']?(?!utf-?16)([\w-]+)/i;

export function isAscii(text: string): boolean {
  return !NOT_ASCII.test(text);
}

/** Decodes a Content-Transfer-Encoding (RFC 2045, section 6), as leniently as a mail client. */
export function decodeTransfer(body: string, encoding: string): string {
  if (encoding === "quoted-printable") {
    const unwrapped = body.replace(/=[ \t]*\r?\n/g, "").replace(/%(?=[\da-fA-F]{2}|u)/g, "%25");
    return unescape(unwrapped.replace(/=(?=[\da-fA-F]{2})/g, "%"));
  }
  if (encoding !== "base64") return body;
  try {
    return atob(body);
  } catch {
    // `body` has invalid characters, or padding on every line.
  }
  return body
    .replace(/[^A-Za-z\d+/=]+/g, "")
    .replace(/([^=]+)=*|=+/g, (_, run = "") => atob(run.length % 4 === 1 ? run.slice(0, -1) : run));
}

/** Valid UTF-8 overrides `label`, because labels are often wrong and other charsets are almost never valid UTF-8. */
export function decodeCharset(bytes: string, label = ""): string {
  if (!NEEDS_DECODING.test(bytes)) return bytes;
  const charset = BYTE_ORDER_MARKS.get(bytes.slice(0, 2)) ?? label;
  if (!/^(?:utf-?16|(?:cs)?iso-?2022)/i.test(charset)) {
    try {
      return bytes.replace(UTF_8_RUN, (run) => decodeURIComponent(escape(run))).replace(/^\ufeff/, "");
    } catch {
      // Not UTF-8.
    }
  }
  // Without `stream`, Node 20 reads windows-1252 as Latin-1.
  return createDecoder(charset).decode(toByteArray(bytes), { stream: true });
}

export function toByteArray(bytes: string): Uint8Array<ArrayBuffer> {
  const array = new Uint8Array(bytes.length);
  for (let index = 0; index < bytes.length; index++) array[index] = bytes.charCodeAt(index);
  return array;
}

export function findMetaCharset(html: string): string {
  return META_CHARSET.exec(html.slice(0, 2_000))?.[1] ?? "";
}

export function decodeHtml(bytes: string, label = ""): string {
  return decodeCharset(bytes, label || findMetaCharset(bytes));
}

function createDecoder(charset: string): TextDecoder {
  try {
    // Mail labelled GB2312 or GBK uses all of GB18030. Browsers assume that, and Node does not.
    return new TextDecoder(/^gb/i.test(charset) ? "gb18030" : charset);
  } catch {
    return new TextDecoder("windows-1252");
  }
}

/** Decodes a header's raw 8-bit text and its encoded words (RFC 2047). */
export function decodeHeader(value: string, charset?: string): string {
  const text = decodeCharset(value, charset?.replace(/^utf-?16.*/i, ""));
  if (!text.includes("=?")) return text;
  return decodeC1Controls(decodeWords(UNTERMINATED_ENCODED_WORD.test(text) ? `${text}?=` : text));
}

/** Node 20 leaves the dashes and quotes of windows-1252 in an encoded word as control characters. */
export function decodeC1Controls(text: string): string {
  return text.replace(/[\x80-\x9f]+/g, (controls) => decodeCharset(controls));
}
