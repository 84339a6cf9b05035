// The evidence that a message which resembles another sender's mail is honest.
import type { HamSenders } from "../../classifier/types.ts";
import { getHostInfo, getRegistrableDomain } from "../../mail/domains.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import { findAddresses } from "../../mail/headers/addresses.ts";
import { getAuthenticationOutcome, getListKey, listNamedDomains } from "../../mail/identity/provenance.ts";
import { getSenderId, isMailboxId } from "../../mail/identity/sender-id.ts";
import { MAX_LINKS_LENGTH, MAX_SIGNAL_VALUE_COUNT } from "../../mail/limits.ts";
import { getSignalValues } from "../../mail/signals.ts";

/** How a message resembles the mail of a known sender. */
export interface Resemblance {
  isVerbatim: boolean;
  /** It has a person's name. */
  isPerson: boolean;
  isNameOnly: boolean;
}

const UNSUBSCRIBE_TEXT =
  /unsubscribe|opt.?out|abmelden|abbestellen|désabonn|désinscri|darse de baja|descadastr|disiscri|afmelden|wypisz|отписаться|退订|配信停止|수신 ?거부/i;
/** The prefixes of replies and forwards in the languages of the pretrained model, after any list tag. */
const QUOTING_SUBJECT =
  /^(?:\[[^\]]*\] *)?\[?(?:re|fwd?|aw|wg|tr|rv|enc|res|r|i|antw|doorst|odp|pd|sv|vs|отв|пересл|回复|答复|转发|轉寄|返信|転送|회신|전달) ?[:：]/i;
/** Country codes that are sold to anyone as generic or cheap suffixes. */
const GENERIC_COUNTRY_CODES = new Set("ai cc cf cm co ga gq io me ml om pw su tk to tv us ws".split(" "));

const THROWAWAY_HOST_SIGNAL =
  /^(?:from-hosted|from-shape:unlisted|link-hosted|link-to-ip|link-with-login|link-mismatch)/;
/** These forward a user's mail from an address of their own, and keep the original display name and text. */
const ALIAS_SERVICES = new Set(
  `33mail.com addy.io aleeas.com anonaddy.com anonaddy.me appleid.com duck.com firefox.com mozmail.com passmail.net
  passinbox.com simplelogin.co simplelogin.com simplelogin.fr simplelogin.io slmail.me`.split(/\s+/),
);
/** Apple's Hide My Email writes the original sender into the local part. */
const ICLOUD_ALIAS = /_at_[\w-]+_\w+@icloud\.com$/;

export function isFromAliasService(message: MessageExtract): boolean {
  const { address } = message.from;
  const isAlias = ALIAS_SERVICES.has(getRegistrableDomain(address)) || ICLOUD_ALIAS.test(address);
  return isAlias && (getAuthenticationOutcome(message) ?? "passed") === "passed";
}

/** A sender can claim this, so it excuses only quoted text, and never a borrowed name or domain. */
export function isQuoting({ subject, signals, text }: MessageExtract): boolean {
  const kinds = ["reply", "self-reply", "attached-message", "delivery-report"];
  return kinds.some((kind) => signals.includes(kind)) || QUOTING_SUBJECT.test(subject) || /^>/m.test(text);
}

/** Whether the ham has posts that the same list relayed. */
export function isFromKnownList(message: MessageExtract, hamSenders: HamSenders): boolean {
  const listKey = getListKey(message);
  return listKey !== undefined && hamSenders.hasList(listKey);
}

/** Whether the extract lists all of its links, and those to `domain` only unsubscribe. */
function onlyUnsubscribesAt({ links, signals }: MessageExtract, domain: string): boolean {
  if (links.length >= MAX_LINKS_LENGTH - 1 || signals.includes(`reply-to-domain:${domain}`)) return false;
  const lines = links.split("\n").filter((line) => line.split(" ", 1)[0]?.toLowerCase().includes(domain));
  return lines.length > 0 && lines.every((line) => UNSUBSCRIBE_TEXT.test(line.slice(line.indexOf(" "))));
}

/** Whether the message links to `claimed`, and sends the reader nowhere that the ham of `claimed` does not. */
export function leadsOnlyTo(message: MessageExtract, claimed: string, hamSenders: HamSenders): boolean {
  const linkDomains = getSignalValues(message.signals, "link-domain");
  if (linkDomains.length >= MAX_SIGNAL_VALUE_COUNT || message.signals.includes("link-to-ip")) return false;
  const usualDomains = [claimed, ...hamSenders.getAssociatedDomains(claimed)];
  return (
    linkDomains.includes(claimed) &&
    listNamedDomains(message).every((domain) => usualDomains.includes(domain) || onlyUnsubscribesAt(message, domain))
  );
}

/** Whether `domain` is `other` in another country, as shop.de is for shop.com. */
export function isNationalVariant(domain: string, other: string): boolean {
  const [{ suffix, isPrivateSuffix }, otherSuffix] = [getHostInfo(domain), getHostInfo(other).suffix];
  if (isPrivateSuffix || domain.slice(0, -suffix.length) !== other.slice(0, -otherSuffix.length)) return false;
  const isNational = (text: string) => /(?:^|\.)[a-z]{2}$/.test(text) && !GENERIC_COUNTRY_CODES.has(text);
  return isNational(suffix) || (suffix === "com" && isNational(otherSuffix));
}

/** Returns the sender id of the Reply-To address, or "". */
function getReplyToId({ headers }: MessageExtract): string {
  return getSenderId(findAddresses(/^reply-to: .*/m.exec(headers)?.[0] ?? "").at(-1) ?? "");
}

/** Whether the sender of `message` appears to be another domain of `claimed`, or a service that sends for them. */
export function isRelatedSender(
  message: MessageExtract,
  claimed: string,
  { isVerbatim, isPerson, isNameOnly }: Resemblance,
  hamSenders: HamSenders,
): boolean {
  const { from, signals, authentication } = message;
  const actual = getSenderId(from.address);
  if (isMailboxId(actual) || getAuthenticationOutcome(message) === "failed") return false;
  // A parcel tracker or a calendar writes its own text in a customer's name, and refers the reader to that customer.
  const mayBeService = isNameOnly && !signals.some((signal) => THROWAWAY_HOST_SIGNAL.test(signal));
  if (mayBeService && getReplyToId(message) === claimed) return true;
  if (isMailboxId(claimed)) return false;
  if (authentication?.spf === "pass" && signals.includes(`return-path-domain:${claimed}`)) return true;
  if (hamSenders.getAssociatedDomains(claimed).includes(actual)) return true;
  if (!isVerbatim && isNationalVariant(actual, claimed)) return true;
  // Someone who poses as a person wants a reply, so harmless links prove nothing.
  if (isPerson && !isVerbatim) return false;
  return leadsOnlyTo(message, claimed, hamSenders) || (mayBeService && signals.includes(`link-domain:${claimed}`));
}
