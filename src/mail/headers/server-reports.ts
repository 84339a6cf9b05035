// Server-generated mail about another message: delivery reports and spam filter reports.

import type { HeaderMap } from "../mime/header-map.ts";
import type { MimePart } from "../mime/part-scanner.ts";
import type { TextPart } from "../mime/part-selection.ts";
import { findAddresses } from "./addresses.ts";
import { findEntryHop } from "./received.ts";

const DAEMON = /mailer-?daemon|post_?master|mail.?delivery/i;
/** The trace and MIME headers of the failed message, as a plain-text delivery report quotes them. */
const QUOTED_HEADER =
  /^[> \t]{0,8}(?:return-path|received|delivered-to|authentication-results|message-id|mime-version|(?:x|arc|dkim|content|received)-[\w-]{1,60}): .{0,300}(?:\n[ \t].{0,120}){0,12}\n/gim;
/** The remote server's reply, from its code (RFC 5321, RFC 3463) to the end of the paragraph. It often cites a help page. */
const SMTP_REPLY = /(?<![\w.$-])(?:[45][0-7]\d(?=[ :-])|[45]\.[0-7]\.\d{1,3}\b)(?:[^\n]|\n[ \t]+(?=\S)){0,400}/g;
/** Where a report in one part starts to quote the failed message. */
const QUOTE_START = /^[> \t]{0,8}(?:return-path|received|message-id|from): /im;
const LINK_HOST = /(?:https?:[/\\]*(?:[^\s/\\"'<>@]{0,200}@)?|\bwww\.)([^\s/\\"'<>:?#),;\]]{1,255})/gi;
/** The help pages that mail servers and block lists cite in reports, and the XML namespaces of their HTML. */
const HELP_HOST =
  /^(?:(?:support|mail|groups|www)\.google\.com|(?:[\w-]+\.)*(?:microsoft\.com|office\.com|live\.com|yahoo(?:inc)?\.com|aol\.com|apple\.com|mimecast\.com|proofpoint\.com|spamhaus\.org|spamcop\.net|postfix\.org|w3\.org)|aka\.ms)$/;
const STATUS_TYPE = /^message\/(?:global-)?(?:delivery-status|disposition-notification|feedback-report)$/;
const MAX_SEARCHED_LENGTH = 20_000;
const SPAM_TAG =
  /^(?:(?:[[{(<]|\*+|-{2,}|\+{2,}) ?(?:(?:possible|probable|probably|suspected|likely|maybe) )?(?:spam|junk|phishing|virus|bulk)(?:[-:?! ]{0,2}(?:\(?[\d./]+\)?|high|medium|low)?) ?(?:[\]})>]|\*+|-{2,}|\+{2,}):? ?|spam(?:-\w+)?: )+/i;
const WRAPPED_ORIGINAL = /^content-type: message\/rfc822; x-spam-type=original/im;

/** Whether the headers claim a report. The fingerprint depends on the result. */
export function resemblesDeliveryReport(headers: HeaderMap): boolean {
  const type = headers.get("content-type");
  if (/^multipart\/report/i.test(type) || headers.has("x-failed-recipients")) return true;
  // A report has a null reverse-path (RFC 5321, section 4.5.5), but some servers use their own address.
  const returnPath = headers.get("return-path");
  return DAEMON.test(headers.get("from")) && (!returnPath.includes("@") || DAEMON.test(returnPath));
}

/**
 * Whether the message is a report by its envelope, form and content. A sender can imitate all of these, but not
 * without giving up the link that its spam needs.
 */
export function isDeliveryReport(headers: HeaderMap, parts: readonly MimePart[], inline: readonly TextPart[]): boolean {
  if (!resemblesDeliveryReport(headers)) return false;
  const sender = findAddresses(headers.get("from")).at(-1) ?? "";
  const isDaemon = (address: string) => !address.includes("@") || DAEMON.test(address.split("@", 1)[0] as string);
  const hasStatusPart = parts.some(({ type }) => STATUS_TYPE.test(type));
  if (!hasStatusPart && !(isDaemon(sender) && isDaemon(headers.get("return-path")))) return false;

  const ownParts = inline.filter(({ isEnclosed }) => !isEnclosed);
  const ownText = ownParts
    .map(({ text, isHtml }) => (isHtml ? text : text.split(QUOTE_START, 1)[0]?.replace(SMTP_REPLY, "")))
    .join("\n");
  const recipients = findAddresses(headers.get("to"));
  const namesFailedRecipient = ownParts.some(({ text }) =>
    findAddresses(text.slice(0, MAX_SEARCHED_LENGTH)).some((address) => !recipients.includes(address)),
  );
  if (!hasStatusPart && !namesFailedRecipient && ownParts.length === inline.length) return false;
  return Array.from(ownText.matchAll(LINK_HOST)).every(([, host = ""]) => HELP_HOST.test(host.toLowerCase()));
}

export function removeQuotedHeaders(textParts: readonly TextPart[]): TextPart[] {
  return textParts.map((part) => (part.isHtml ? part : { ...part, text: part.text.replace(QUOTED_HEADER, "") }));
}

export function removeSpamTag(subject: string): string {
  return subject.replace(SPAM_TAG, "");
}

/** Returns the message inside a SpamAssassin report. A report with an external sending IP is forged, and is ignored. */
export function findWrappedOriginal(raw: string, headers: HeaderMap): string | undefined {
  if (!headers.has("x-spam-flag") || findEntryHop(headers)) return undefined;
  const partStart = raw.search(WRAPPED_ORIGINAL);
  if (partStart < 0) return undefined;
  const part = raw.slice(partStart, raw.lastIndexOf("\n--"));
  return part.slice(part.search(/\n\r?\n/)).trimStart();
}
