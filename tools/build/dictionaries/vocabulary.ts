// Selects the terms that the pretrained model may have. From real mail they are only single words that several senders
// wrote, mostly in lower case: never a name, an address or a phrase.
import { PRETRAINED_FIELDS, type TermListKind } from "../../../src/classifier/pretrained-model.ts";
import { getRegistrableDomain } from "../../../src/mail/domains.ts";
import type { MessageExtract } from "../../../src/mail/extract.ts";

const MIN_SENDER_COUNT = 3;
const MIN_SAMPLE_COUNT = 2;
const MAX_TERM_LENGTH = 40;
/** What the public sets and the samples put in place of private details. */
const PLACEHOLDER = /\b(?:redacted|removed|hxxps?|example|alex)\b/;
/** Approximates the kernel's tokenizer. A term that the kernel would not produce is never matched, and gets no weight. */
const TOKEN = /(?:(?![\u0e00-\u0eff\u2000-\uffff])[\p{L}\p{M}\d])+|\S/gu;
const UNSPACED_LETTER = /^[\u3040-\ud7af]$/;
const LINK_OR_ADDRESS = /[!-~]*(?:[@/_=]|\.\w)[!-~]*/g;

export interface Term {
  kind: TermListKind;
  /** A pair is two tokens with a space between them. */
  text: string;
}

function getFieldTexts(message: MessageExtract): string[] {
  return PRETRAINED_FIELDS.map(({ getText }) => getText(message));
}

/** Returns the tokens of `text`, and the pairs of adjacent tokens that both satisfy `mayPair`. */
function listTerms(text: string, mayPair: (token: string) => boolean): string[] {
  const tokens: string[] = text.match(TOKEN) ?? [];
  const pairs = tokens.slice(1).flatMap((token, index) => {
    const previous = tokens[index] as string;
    return mayPair(previous) && mayPair(token) ? `${previous} ${token}` : [];
  });
  return [...tokens, ...pairs].filter((term) => !/\d/.test(term) && term.length <= MAX_TERM_LENGTH);
}

/** Returns, for each term, the number of distinct sources that have it. */
function countSources(documents: readonly (readonly [source: unknown, terms: string[]])[]): Map<string, number> {
  const sources = new Map<string, Set<unknown>>();
  for (const [source, terms] of documents) {
    for (const term of terms) sources.set(term, (sources.get(term) ?? new Set()).add(source));
  }
  return new Map(Array.from(sources, ([term, termSources]) => [term, termSources.size]));
}

function selectFromRealMail(messages: readonly MessageExtract[]): string[] {
  // Where a script has no spaces, two characters are a word.
  const isUnspaced = (token: string) => UNSPACED_LETTER.test(token);
  const senderCounts = countSources(
    messages.map(({ from, subject, text }) => [
      getRegistrableDomain(from.address),
      listTerms(`${subject}\n${text}`.replace(LINK_OR_ADDRESS, " "), isUnspaced),
    ]),
  );
  const isCommon = (term: string, senderCount: number) => {
    const capitalizedCount = senderCounts.get(term.charAt(0).toUpperCase() + term.slice(1)) ?? 0;
    return senderCount >= Math.max(MIN_SENDER_COUNT, capitalizedCount / 2);
  };
  return [...senderCounts]
    .filter(([term, count]) => term === term.toLowerCase() && isCommon(term, count))
    .map(([term]) => term);
}

function selectFromSamples(messages: readonly MessageExtract[]): string[] {
  const sampleCounts = countSources(
    messages.map((message) => [
      message,
      getFieldTexts(message).flatMap((text) => listTerms(text.toLowerCase(), () => true)),
    ]),
  );
  return [...sampleCounts].filter(([, count]) => count >= MIN_SAMPLE_COUNT).map(([term]) => term);
}

/** `samples` are model-written messages and permissively licensed templates. */
export function selectVocabulary(realMail: readonly MessageExtract[], samples: readonly MessageExtract[]): Term[] {
  return [...new Set([...selectFromRealMail(realMail), ...selectFromSamples(samples)])]
    .filter((text) => text.isWellFormed() && !PLACEHOLDER.test(text) && !/[\p{Cc}\ufffd]/u.test(text))
    .sort()
    .map((text) => ({ kind: text.includes(" ") ? "pairs" : "words", text }));
}
