import { sum } from "../lib/collections.ts";
import type { MessageExtract } from "../mail/extract.ts";
import { hasPreloadedHam, JUNK_CODER, type PreloadedDictionary } from "./algorithms/preloaded-lz.ts";
import { SlidingWindow } from "./algorithms/sliding-window.ts";
import { type ModelAssets, memoizeByAssets } from "./assets.ts";
import { readLanguageSignal } from "./features/language-signals.ts";
import { UNKNOWN_LANGUAGE } from "./language-detector.ts";
import { JUNK_LABELS, type JunkLabel } from "./types.ts";
import { MAX_TEXT_BYTES, WasmMemory } from "./wasm/wasm-memory.ts";

/** The content of dictionaries/preloaded.json: for each label and language, texts of at most `MAX_TEXT_BYTES`. */
export type PreloadedTexts = Record<JunkLabel, Record<string, string[]>>;

/** The builder of the dictionaries fails beyond these, since a window would silently drop its oldest text. */
export const PRELOADED_CAPACITY_BYTES: Record<JunkLabel, number> = { ham: 1 << 20, spam: 1 << 19 };

/** A shorter text has an unknown language because it is short, not because the language is rare. */
const MIN_UNKNOWN_LANGUAGE_LENGTH = 100;

/** Returns the shipped dictionaries, indexed by label. The user's examples never displace them. */
export const getPreloadedDictionaries = memoizeByAssets((assets): PreloadedDictionary[] => {
  const texts: PreloadedTexts = JSON.parse(assets.preloaded);
  const memory = new WasmMemory(assets.kernel);
  const costsOffset = memory.allocateScratch(MAX_TEXT_BYTES * 4);
  return JUNK_LABELS.map((label) => {
    const window = new SlidingWindow(memory, PRELOADED_CAPACITY_BYTES[label], JUNK_CODER);
    const appendText = (text: string): number => {
      const textRef = memory.writeText(text);
      window.append(textRef);
      return textRef[1];
    };
    return {
      bytesByLanguage: Object.fromEntries(
        Object.entries(texts[label]).map(([language, languageTexts]) => [language, sum(languageTexts.map(appendText))]),
      ),
      encode(text) {
        const textRef = memory.writeText(text);
        const bits = window.computeCodeLength(textRef, costsOffset);
        return { bits, byteCosts: memory.getFloats(costsOffset, textRef[1]) };
      },
    };
  });
});

/** Whether the shipped ham has no text in the language that `message` has as a signal. */
export function isUncoveredLanguage(assets: ModelAssets, message: MessageExtract): boolean {
  const language = readLanguageSignal(message);
  if (language === UNKNOWN_LANGUAGE && message.text.length < MIN_UNKNOWN_LANGUAGE_LENGTH) return false;
  return !hasPreloadedHam(getPreloadedDictionaries(assets), language);
}
