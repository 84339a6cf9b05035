import type { MessageExtract } from "../../mail/extract.ts";
import { UNKNOWN_LANGUAGE } from "../language-detector.ts";

const PREFIX = "language:";
const CODE_RADIX = 36;
/** One index for each two-letter code, and 0 for an unknown language. */
export const LANGUAGE_INDEX_COUNT = CODE_RADIX ** 2;

export function getLanguageSignals(language: string): string[] {
  return language === UNKNOWN_LANGUAGE ? [] : [PREFIX + language];
}

export function readLanguageSignal({ signals }: MessageExtract): string {
  return signals.findLast((signal) => signal.startsWith(PREFIX))?.slice(PREFIX.length) ?? UNKNOWN_LANGUAGE;
}

export function getLanguageIndex(language: string): number {
  return language === UNKNOWN_LANGUAGE ? 0 : Number.parseInt(language, CODE_RADIX);
}
