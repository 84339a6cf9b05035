// The fields and signals that come from a message's top-level headers.

import { getRegistrableDomain } from "../domains.ts";
import type { MessageExtract } from "../extract.ts";
import { MAX_HEADERS_LENGTH, MAX_REFERENCE_COUNT, MAX_SUBJECT_LENGTH, truncate } from "../limits.ts";
import { decodeHeader } from "../mime/decoding.ts";
import { createHeaderSelector, type HeaderMap } from "../mime/header-map.ts";
import { CONTENT_HEADERS } from "../mime/part-scanner.ts";
import type { SignalCollector } from "../signals.ts";
import { replaceAsciiConfusables } from "../text/confusables.ts";
import type { LinkContext } from "../text/links.ts";
import { normalizeText } from "../text/normalize.ts";
import { findAddresses, parseAddresses } from "./addresses.ts";
import { parseAuthentication } from "./authentication-results.ts";
import { FEATURE_HEADERS, formatHeaderText } from "./header-text.ts";
import { findEntryHop, parseReceivedTime } from "./received.ts";
import { addSenderSignals } from "./sender-features.ts";
import { removeSpamTag } from "./server-reports.ts";

export const MESSAGE_HEADERS = createHeaderSelector([
  ...new Set([...FEATURE_HEADERS, ...CONTENT_HEADERS]),
  ...["subject", "references", "authentication-results", "x-failed-recipients", "x-spam-flag"],
]);

export type HeaderFeatures = Pick<
  MessageExtract,
  "messageId" | "references" | "received" | "from" | "sendingIp" | "authentication" | "subject" | "headers"
>;

const MAX_NAME_LENGTH = 200;
const MAX_MESSAGE_ID_LENGTH = 998;

export function extractHeaderFeatures(
  headers: HeaderMap,
  charset: string,
  signals: SignalCollector,
): [HeaderFeatures, LinkContext] {
  const senders = parseAddresses(headers.get("from"), charset);
  const sendersWithAddress = senders.filter(({ address }) => address);
  // An unquoted comma splits a name from its address.
  const name = senders.slice(0, senders.findIndex(({ address }) => address) + 1 || undefined).map(({ name }) => name);
  const from = {
    name: normalizeHeaderValue(name.join(" "), MAX_NAME_LENGTH, "name", signals),
    address: sendersWithAddress[0]?.address ?? "",
  };
  if (sendersWithAddress.length > 1 || headers.getAll("from").length > 1) signals.add("from-several");
  const fromDomain = headers.has("from") || headers.has("received") ? addSenderSignals(from, headers, signals) : "";

  const decodedSubject = decodeHeader(headers.get("subject"), charset);
  const subject = removeSpamTag(normalizeHeaderValue(decodedSubject, MAX_SUBJECT_LENGTH * 2, "subject", signals));
  const references = [...new Set(parseMessageIds(`${headers.get("references")} ${headers.get("in-reply-to")}`))];
  const entryHop = findEntryHop(headers);
  const features: HeaderFeatures = {
    messageId:
      parseMessageIds(headers.get("message-id"))[0] ?? headers.get("message-id").slice(0, MAX_MESSAGE_ID_LENGTH),
    references: references.slice(-MAX_REFERENCE_COUNT),
    received: parseReceivedTime(headers),
    from,
    sendingIp: entryHop?.ip,
    authentication: parseAuthentication(headers, fromDomain, entryHop?.index),
    subject: truncate(subject, MAX_SUBJECT_LENGTH),
    headers: truncate(formatHeaderText(headers, charset), MAX_HEADERS_LENGTH),
  };
  if (headers.isTruncated) signals.add("past-limit", "header");
  addMessageTypeSignals(features, headers, signals);
  return [features, { fromDomain, recipient: addRecipientSignals(features, headers, signals) }];
}

function normalizeHeaderValue(value: string, maxLength: number, fieldName: string, signals: SignalCollector): string {
  if (!value) return "";
  const normalized = normalizeText(value, maxLength, (obfuscation) => signals.add(obfuscation, fieldName));
  const unconfused = replaceAsciiConfusables(normalized);
  if (unconfused !== normalized) signals.add("look-alike-letters", fieldName);
  return unconfused;
}

function parseMessageIds(header: string): string[] {
  return header.match(/(?<=<)[^<>]{1,998}(?=>)/g) ?? [];
}

function refersToOtherSender({ references, messageId, from }: HeaderFeatures): boolean {
  const ownDomains = [getRegistrableDomain(from.address), getRegistrableDomain(messageId)];
  return references.some((id) => !ownDomains.includes(getRegistrableDomain(id)));
}

function addMessageTypeSignals(features: HeaderFeatures, headers: HeaderMap, signals: SignalCollector): void {
  const { subject, references } = features;
  if (headers.has("list-id")) signals.add("list");
  if (headers.has("list-unsubscribe")) signals.add("unsubscribe");
  if (/bulk/i.test(headers.get("precedence"))) signals.add("bulk");
  if (/^auto/i.test(headers.get("auto-submitted"))) signals.add("automatic");
  if (references.length > 0) signals.add(refersToOtherSender(features) ? "reply" : "self-reply");
  else if (/^re ?:/i.test(subject) && headers.has("message-id")) signals.add("false-reply");
  if (!subject) signals.add("subject-shape", "empty");
  if (/[A-ZА-Я]{4}/.test(subject) && subject === subject.toUpperCase()) signals.add("subject-shape", "capitals");
  if (/[\u2190-\u2bff\ud83c-\ud83e]/.test(subject)) signals.add("subject-shape", "symbols");
}

/** Returns the first recipient's address. */
function addRecipientSignals({ from, subject }: HeaderFeatures, headers: HeaderMap, signals: SignalCollector): string {
  if (!headers.has("from")) return "";
  const recipients = new Set(findAddresses(`${headers.get("to")} ${headers.get("cc")}`));
  signals.addBucketed("recipients", recipients.size);
  const [recipient = ""] = recipients;
  if (!recipient) return "";
  if (recipient === from.address) signals.add("from-is-recipient");
  else if (from.name.toLowerCase().includes(recipient.slice(recipient.indexOf("@") + 1)))
    signals.add("recipient-in-name");
  if (subject.toLowerCase().includes(recipient)) signals.add("recipient-in-subject");
  return recipient;
}
