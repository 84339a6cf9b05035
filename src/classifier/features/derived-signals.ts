// Signals that follow from an extract's other fields. They are computed when scoring, so stored examples have them too.
import { getHostInfo, getRegistrableDomain } from "../../mail/domains.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import { isCommonProvider } from "../../mail/identity/sender-id.ts";
import { getSignalValues } from "../../mail/signals.ts";

/** Suffixes whose domains are free or cost about a dollar, and are therefore used once and discarded. */
const ABUSED_SUFFIXES = new Set(
  `autos bar beauty best bid biz biz.id boats bond buzz cam cf cfd click club cyou date digital download fun ga gq hair
  help homes icu life link live loan lol makeup ml mom monster motorcycles my.id online pics pro pw quest rest ru.com
  sa.com sbs shop site skin space store stream tk today top vip website win work world xyz yachts za.com`.split(/\s+/),
);
const DECORATED_NAME = /^[^\p{L}\p{N}"'[(【「]|_/u;
/** "Re:", "AW:", "回复：" and the like, after the tag of a mailing list. */
const SUBJECT_PREFIX = /^(?:\[[^\]]*\] ?)?\p{L}{1,5} ?:/u;
const MIN_HIDDEN_LENGTH = 256;
const MIN_OWNER_LENGTH = 3;

export function deriveSignals(message: MessageExtract): string[] {
  const { signals, from, text } = message;
  const derived = from.address ? deriveSenderSignals(message) : [];
  if (DECORATED_NAME.test(from.name)) derived.push("name-decorated");
  if (getSignalValues(signals, "link-suffix").some((suffix) => ABUSED_SUFFIXES.has(suffix)))
    derived.push("link-abused-suffix");
  // The value is the lower end of a bucket that spans a factor of 2.
  const hiddenLength = Math.max(...getSignalValues(signals, "hidden-text").map(Number));
  if (hiddenLength >= MIN_HIDDEN_LENGTH && 2 * hiddenLength > text.length) derived.push("mostly-hidden");
  return derived;
}

function deriveSenderSignals(message: MessageExtract): string[] {
  const { signals, from } = message;
  const { domain, suffix, isKnownSuffix } = getHostInfo(from.address.slice(from.address.lastIndexOf("@") + 1));
  if (!isKnownSuffix) return [];
  if (isCommonProvider(domain)) {
    return signals.includes("reply-to:other") && !signals.includes("list") ? ["reply-diverted"] : [];
  }
  const derived = ABUSED_SUFFIXES.has(suffix) ? ["from-abused-suffix"] : [];
  if (isUnansweredFollowUp(message, domain)) derived.push("unanswered-follow-up");
  if (signals.includes("name-in-domain:yes")) {
    return signals.includes("signer:same") ? [...derived, "signed-brand"] : derived;
  }
  const isHtml = signals.includes("body:html") || signals.includes("body:both");
  const isReply = signals.includes("reply") && SUBJECT_PREFIX.test(message.subject);
  if (!isHtml || isReply || signals.includes("links:0")) return derived;
  const owner = domain.slice(0, -suffix.length - 1);
  return [...derived, `domain-mentioned:${mentionsOwner(message, owner) ? "yes" : "no"}`];
}

/** Colleagues share a domain, and lists and ticket systems thread their own messages, so these do not count. */
function isUnansweredFollowUp({ signals, subject, references, headers }: MessageExtract, domain: string): boolean {
  return (
    signals.includes("self-reply") &&
    !signals.includes("list") &&
    !signals.includes("automatic") &&
    /^re ?:/i.test(subject) &&
    references.every((id) => getRegistrableDomain(id) === domain) &&
    !headers.match(/^(?:to|cc): .*/gm)?.some((line) => line.toLowerCase().includes(domain))
  );
}

/** Whether the prose has the letters of `owner`, a domain without its suffix. Links and addresses do not count. */
function mentionsOwner({ subject, text }: MessageExtract, owner: string): boolean {
  const toLetters = (source: string) =>
    source
      .toLowerCase()
      .normalize("NFD")
      .replace(/[^a-z\d]+/g, "");
  const prose = `${subject} ${text}`.replace(/(?:@|\/\/)\S*/g, "");
  return owner.length >= MIN_OWNER_LENGTH && toLetters(prose).includes(toLetters(owner));
}
