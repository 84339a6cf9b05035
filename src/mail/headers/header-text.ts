// The header text that the classifiers use. An allow-list of names excludes headers added by Thunderbird, a mail store or
// a server's spam filter has added.

import { MAX_HEADER_LINE_LENGTH, MAX_HEADERS_LENGTH } from "../limits.ts";
import { decodeHeader } from "../mime/decoding.ts";
import type { HeaderMap } from "../mime/header-map.ts";
import { trimHop } from "./received.ts";

/** In output order. Received is last, so that truncation never removes the sender's headers. */
export const FEATURE_HEADERS = [
  ...["from", "reply-to", "return-path", "sender", "to", "cc", "message-id", "date", "in-reply-to"],
  ...["x-mailer", "user-agent", "x-mimeole", "organization", "x-priority", "x-msmail-priority", "importance"],
  ...["mime-version", "content-type", "content-transfer-encoding", "content-language"],
  ...["list-id", "precedence", "auto-submitted", "errors-to", "feedback-id", "list-unsubscribe"],
  ...["x-originating-ip", "x-php-originating-script", "dkim-signature", "received"],
];

/** Writes header names in lower case, because servers may change their case. */
export function formatHeaderText(headers: HeaderMap, charset: string): string {
  let lines = "";
  for (const name of FEATURE_HEADERS) {
    if (!headers.has(name)) continue;
    const values = name === "received" || name === "dkim-signature" ? headers.getAll(name) : [headers.get(name)];
    for (const value of values) {
      if (lines.length >= MAX_HEADERS_LENGTH) break;
      lines += `${name}: ${removeVolatileParts(name, value, charset).slice(0, MAX_HEADER_LINE_LENGTH)}\n`;
    }
  }
  return lines.slice(0, -1);
}

/** Removes timestamps and random tokens from `value`. */
function removeVolatileParts(name: string, value: string, charset: string): string {
  switch (name) {
    case "received":
      return trimHop(value);
    case "dkim-signature":
      return value.match(/(?<![^ ;])[acds]=[^ ;]+/g)?.join(" ") ?? "";
    case "date":
      return value
        .replace(/\b[A-Z][a-z]{2}\b/g, "Aaa")
        .replace(/(?<![+\d-])\d+/g, (digits) => "0".repeat(digits.length));
    default:
      return decodeHeader(value.slice(0, MAX_HEADER_LINE_LENGTH * 4), charset);
  }
}
