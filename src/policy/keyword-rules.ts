import type { MessageExtract } from "../mail/extract.ts";
import { normalizeText } from "../mail/text/normalize.ts";
import type { KeywordRule } from "./settings.ts";

// A rule is a phrase, never a pattern, so matching is a plain search of a bounded text and cannot hang.

/** Scripts that are written without spaces, in which a word may start anywhere. */
const UNSPACED_SCRIPTS = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;
const PUNCTUATION = /[^\p{L}\p{N}\p{M}\s]/gu;
const LATIN_ACCENTS = /(?<=[a-z])[\u0300-\u036f]+/g;

const FIELD_GETTERS: Record<KeywordRule["field"], (message: MessageExtract) => string> = {
  subject: ({ subject }) => subject,
  sender: ({ from }) => `${normalizeText(from.name)} ${from.address}`,
  body: ({ text }) => text,
};

const SPACED_LETTER_SIGNALS = {
  subject: "spaced-letters:subject",
  sender: "spaced-letters:name",
  body: "spaced-letters:text",
};

const phraseCache = new WeakMap<KeywordRule, string>();

/** Returns the first rule whose phrase occurs in `message` as whole words. A ham rule takes precedence over a spam rule. */
export function matchRules(rules: readonly KeywordRule[], message: MessageExtract): KeywordRule | undefined {
  const searches: Partial<Record<KeywordRule["field"], (phrase: string) => boolean>> = {};
  const matching = rules.filter((rule) => {
    const phrase = getNormalizedPhrase(rule);
    searches[rule.field] ??= createSearch(message, rule.field);
    return phrase.trim() !== "" && searches[rule.field]?.(phrase);
  });
  return matching.find(({ label }) => label === "ham") ?? matching[0];
}

function createSearch(message: MessageExtract, field: KeywordRule["field"]): (phrase: string) => boolean {
  const text = normalizeWords(FIELD_GETTERS[field](message));
  const isSpaced = message.signals.includes(SPACED_LETTER_SIGNALS[field]);
  return (phrase) => text.includes(phrase) || (isSpaced && containsJoinedPhrase(text, phrase));
}

/** Normalization joins spaced letters across words, including an adjacent one-letter word: "a F r e e l u n c h". */
function containsJoinedPhrase(text: string, phrase: string): boolean {
  const joined = phrase.replaceAll(" ", "");
  return (
    text.includes(joined) && text.split(" ").some((word) => word.length <= joined.length + 1 && word.includes(joined))
  );
}

function getNormalizedPhrase(rule: KeywordRule): string {
  const phrase = phraseCache.get(rule) ?? normalizeWords(normalizeText(rule.phrase));
  phraseCache.set(rule, phrase);
  return phrase;
}

/** Surrounds each word and punctuation mark with single spaces, and removes case and accents. */
function normalizeWords(text: string): string {
  const plain = text.toUpperCase().toLowerCase().normalize("NFD").replace(LATIN_ACCENTS, "").normalize("NFC");
  return ` ${plain.replace(UNSPACED_SCRIPTS, " $& ").replace(PUNCTUATION, " $& ")} `.replace(/\s+/g, " ");
}
