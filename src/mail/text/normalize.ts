import { truncate, truncateMiddle } from "../limits.ts";
import { isAscii } from "../mime/decoding.ts";
import type { SignalKind } from "../signals.ts";
import { replaceConfusables } from "./confusables.ts";

/** Controls, joiners, direction marks, fillers and variation selectors; the last range is the tag characters. */
const INVISIBLE =
  "(?:[\\0-\\x08\\x0e-\\x1f\\x7f-\\x9f\\xad\\u034f\\u061c\\u115f\\u1160\\u17b4\\u17b5\\u180b-\\u180f\\u200b-\\u200f\\u202a-\\u202e\\u2060-\\u206f\\u2800\\u3164\\ufe00-\\ufe0f\\ufeff\\uffa0\\ufff0-\\ufffb]|\\udb40[\\udc00-\\uddef])";
const EACH_INVISIBLE = new RegExp(INVISIBLE, "g");
/** Persian and the Indic scripts need joiners inside words, so only these letters count. */
const LETTER = "[A-Za-zÀ-ɏͰ-ӿ一-鿿]";
/** A single soft hyphen between syllables is legitimate. */
const INVISIBLE_IN_WORD = new RegExp(`${LETTER}(?:(?!\\xad${LETTER})${INVISIBLE}{1,20}|\\xad${LETTER}\\xad)${LETTER}`);
/** Mathematical and circled letters. */
const STYLED = /\ud835[\udc00-\udfff]|[Ⓐ-ⓩ]{2}|\ud83c[\udd30-\udd49]/;
/** Combining marks that remain on a Latin letter after NFKC, except the tone marks of languages such as Yoruba. */
const STACKED_MARKS = /(?<=[A-Za-z])[\u0305-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff][\u0300-\u036f]*/g;
const SPACED_LETTERS =
  /(?<![\wÀ-ӿ'’./-])[A-Za-zÀ-ÖØ-öø-ӿ]([ ._*|-])(?:[A-Za-zÀ-ÖØ-öø-ӿ]\1){2,40}[A-Za-zÀ-ÖØ-öø-ӿ](?![\wÀ-ӿ])/g;

/** Text after a right-to-left override is displayed reversed. */
const OVERRIDDEN_RUN = /\u202e([^\u202c\n]{1,2000})/g;
const MAX_OVERRIDE_COUNT = 2_000;
const RIGHT_TO_LEFT = /[\u0590-\u08ff]/;
const REPEATED_CHARACTER = /(\S)\1{9,5000}/g;

/** The input is first truncated to this multiple of `maxLength`, because normalization shortens it. */
const LENGTH_MARGIN_FACTOR = 1.5;

type OnObfuscation = (obfuscation: SignalKind) => void;

/**
 * Removes invisible characters, replaces confusable and styled letters, joins spaced letters ("F r e e")
 * and collapses whitespace. Letter case is preserved.
 */
export function normalizeText(
  text: string,
  maxLength = Infinity,
  onObfuscation?: OnObfuscation,
  truncateText = truncate,
): string {
  const reportIfChanged = (obfuscation: SignalKind, before: string, after: string) => {
    if (after !== before) onObfuscation?.(obfuscation);
    return after;
  };
  // Double spaces are preserved until later, because they separate the words of letter-spaced text.
  let normalized = removeInvisibleCharacters(text, onObfuscation)
    .replace(/[^\S \n]/g, " ")
    .replace(/ {3,}/g, "  ")
    .replace(/ {0,2}\n\s*/g, "\n");
  if (normalized.length > maxLength)
    normalized = truncateText(normalized.replace(REPEATED_CHARACTER, "$1$1$1"), maxLength * LENGTH_MARGIN_FACTOR);
  if (!isAscii(normalized)) {
    if (STYLED.test(normalized)) onObfuscation?.("styled-letters");
    normalized = normalized.normalize("NFKC");
    normalized = reportIfChanged("stacked-marks", normalized, normalized.replace(STACKED_MARKS, ""));
    normalized = reportIfChanged("look-alike-letters", normalized, replaceConfusables(normalized));
  }
  const joined = normalized.replace(SPACED_LETTERS, (word, separator: string) => word.replaceAll(separator, ""));
  return truncateText(
    reportIfChanged("spaced-letters", normalized, joined).replace(/ {2,}/g, " ").trim(),
    maxLength,
  ).toWellFormed();
}

/** Like `normalizeText`, but truncates the middle, because padding may precede the real content. */
export function normalizeBodyText(text: string, maxLength: number, onObfuscation: OnObfuscation): string {
  return normalizeText(text, maxLength, onObfuscation, truncateMiddle);
}

function removeInvisibleCharacters(text: string, onObfuscation?: OnObfuscation): string {
  const visible = text.replace(EACH_INVISIBLE, "");
  if (visible.length === text.length) return text;
  const segmentCount = text.split("\u202e", MAX_OVERRIDE_COUNT).length;
  const reordered =
    segmentCount === MAX_OVERRIDE_COUNT
      ? text
      : text.replace(OVERRIDDEN_RUN, (match, run: string) =>
          RIGHT_TO_LEFT.test(run) ? match : [...run].reverse().join(""),
        );
  if (reordered !== text || INVISIBLE_IN_WORD.test(text)) onObfuscation?.("invisible-characters");
  return reordered === text ? visible : reordered.replace(EACH_INVISIBLE, "");
}
