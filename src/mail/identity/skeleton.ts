// Comparison of names and domains as a reader sees them.
import { toLatinHomoglyphs } from "../text/confusables.ts";
import { ROLE_WORDS } from "./role-words.ts";

const ASCII_HOMOGLYPHS: Record<string, string> = { rn: "m", vv: "w", i: "l", 1: "l", 0: "o", 3: "e", 5: "s" };

/** Returns `text` without case and accents, and with one form for each group of characters that look alike. */
export function toSkeleton(text: string): string {
  const lowerText = text.toLowerCase();
  const latin = /[^ -~]/.test(lowerText)
    ? toLatinHomoglyphs(lowerText.normalize("NFKD").replace(/[\u0300-\u036f]/g, "")).normalize()
    : lowerText;
  return latin.replace(/rn|vv|[i1035]/g, (match) => ASCII_HOMOGLYPHS[match] as string);
}

/** Returns the skeletons of the words of `text`. */
export function splitWords(text: string): string[] {
  return toSkeleton(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

const ROLE_SKELETONS = new Set(splitWords(ROLE_WORDS.join(" ")));

export const isRoleWord = (skeleton: string): boolean => ROLE_SKELETONS.has(skeleton);

/** A shorter name or brand also occurs in unrelated words, and is one edit away from others by chance. */
export const MIN_DISTINCT_LENGTH = 6;

/** Whether `text` is in a script that writes a full name as one word. */
export const isUnspacedName = (text: string): boolean =>
  /^[\p{sc=Han}\p{sc=Hangul}\p{sc=Katakana}\p{sc=Hiragana}ー]{2}/u.test(text);

/** Returns the words of a display name that identify someone: "PayPal Support" and "Ann B. Lee" lose one each. */
export function getNameWords(name: string): string[] {
  const words = splitWords(name).filter((word) => !isRoleWord(word));
  const withoutInitials = words.filter((word) => !/^[a-z]$/.test(word));
  return withoutInitials.length >= 2 ? withoutInitials : words;
}

/** Whether one insertion, deletion, substitution or transposition of neighbours turns `a` into `b`. */
export function isOneEditApart(a: string, b: string): boolean {
  if (a === b) return false;
  let index = 0;
  while (a[index] === b[index]) index++;
  const [restA, restB] = [a.slice(index + 1), b.slice(index + 1)];
  if (restA === restB || restA === b.slice(index) || restB === a.slice(index)) return true;
  return a[index] === b[index + 1] && a[index + 1] === b[index] && restA.slice(1) === restB.slice(1);
}
