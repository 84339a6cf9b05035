// score(label) = -log(sum over the text's bytes of min(bits with the user's dictionary, bits with the preloaded one))
// So boilerplate that the preloaded ham contains is no evidence of spam, however often the user's spam has it.
import type { MessageExtract } from "../../mail/extract.ts";
import { getSubjectAndText } from "../features/fields.ts";
import { getLanguageIndex, LANGUAGE_INDEX_COUNT, readLanguageSignal } from "../features/language-signals.ts";
import { JUNK_LABELS } from "../types.ts";
import { MAX_TEXT_BYTES, type WasmMemory } from "../wasm/wasm-memory.ts";
import type { Classifier } from "./classifier.ts";
import { type CoderConfig, SlidingWindow } from "./sliding-window.ts";

export const JUNK_CODER: CoderConfig = { minMatchLength: 5, bucketSize: 32, literalBits: 5 };
export const USER_DICTIONARY_BYTES = 1 << 20;
/** Added to every code length, which shrinks the scores of a short text. */
export const FIXED_BITS = 200;
export const SCORE_SCALE = 18;
/**
 * A dictionary with more text of a language encodes any text of that language better. So the spam score is lowered by
 * this, times the log of the ratio of spam to ham text in the message's language.
 */
const LANGUAGE_PENALTY = 5;
const LANGUAGE_PRIOR_BYTES = 2_000;
/** What any small dictionary of an alphabet achieves. It replaces the preloaded ones for a language that they lack. */
const FALLBACK_BITS_PER_CHARACTER = 4;
const HAM = JUNK_LABELS.indexOf("ham");
const SPAM = JUNK_LABELS.indexOf("spam");

/** A read-only dictionary in a memory of its own, which all models share. */
export interface PreloadedDictionary {
  bytesByLanguage: Record<string, number>;
  /** Returns the code length of `text`, and each byte's bits in a view that is valid until the next call. */
  encode(text: string): { bits: number; byteCosts: Float32Array };
}

export function hasPreloadedHam(preloaded: readonly PreloadedDictionary[], language: string): boolean {
  return (preloaded[HAM]?.bytesByLanguage[language] ?? 0) > 0;
}

/** One label's code lengths of a message's subject and text, in bits. */
interface CodeLengths {
  user: number;
  preloaded: number;
  /** With the cheaper of the two dictionaries for each byte. */
  combined: number;
}

/** The LZ member of the junk ensemble. Its labels are ham and spam, in that order. */
export class PreloadedLz implements Classifier {
  readonly windows: [ham: SlidingWindow, spam: SlidingWindow];
  private readonly languageBytesOffset: number;
  private readonly costsOffset: number;
  private readonly preloadedCostsOffset: number;
  private cached?: { message: MessageExtract; codeLengths: [ham: CodeLengths, spam: CodeLengths] };

  /** `preloaded` is indexed by label. If it is empty, the user's dictionaries are used alone. */
  constructor(
    private readonly memory: WasmMemory,
    private readonly preloaded: readonly PreloadedDictionary[],
  ) {
    const createWindow = () => new SlidingWindow(memory, USER_DICTIONARY_BYTES, JUNK_CODER);
    this.windows = [createWindow(), createWindow()];
    this.languageBytesOffset = memory.allocatePersistent(2 * (LANGUAGE_INDEX_COUNT + 1) * 4);
    this.costsOffset = memory.allocateScratch(MAX_TEXT_BYTES * 4);
    this.preloadedCostsOffset = memory.allocateScratch(MAX_TEXT_BYTES * 4);
  }

  score(message: MessageExtract): number[] {
    const penalties = [0, this.computeLanguagePenalty(readLanguageSignal(message))];
    return this.getCodeLengths(message).map(
      ({ combined }, label) => -SCORE_SCALE * Math.log(FIXED_BITS + combined) - (penalties[label] as number),
    );
  }

  learn(message: MessageExtract, label: number): void {
    const text = this.memory.writeText(getSubjectAndText(message));
    this.windows[label]?.append(text);
    const byteCounts = this.getLanguageByteCounts(label);
    for (const index of [getLanguageIndex(readLanguageSignal(message)), LANGUAGE_INDEX_COUNT]) {
      byteCounts[index] = (byteCounts[index] as number) + text[1];
    }
    this.cached = undefined;
  }

  onRestore(): void {
    for (const window of this.windows) window.rebuildIndex();
  }

  /**
   * Returns log(bits with the better preloaded dictionary / bits with the user's spam). It is near or below 0 for mail
   * that is no more like the user's spam than like mail in general, and above 1 for a near copy.
   */
  computeSpamGain(message: MessageExtract): number {
    const [ham, spam] = this.getCodeLengths(message);
    const fallbackBits = hasPreloadedHam(this.preloaded, readLanguageSignal(message))
      ? Number.POSITIVE_INFINITY
      : FALLBACK_BITS_PER_CHARACTER * getSubjectAndText(message).length;
    return Math.log((FIXED_BITS + Math.min(ham.preloaded, spam.preloaded, fallbackBits)) / (FIXED_BITS + spam.user));
  }

  /** Returns, for each label, the bits of each byte of the subject, a newline and the text. */
  computeByteCosts(message: MessageExtract): Float32Array[] {
    const text = getSubjectAndText(message);
    return [HAM, SPAM].map((label) => {
      this.encode(text, label);
      return this.memory.getFloats(this.costsOffset, this.memory.writeText(text)[1]).slice();
    });
  }

  private getCodeLengths(message: MessageExtract): [ham: CodeLengths, spam: CodeLengths] {
    if (this.cached?.message !== message) {
      const text = getSubjectAndText(message);
      this.cached = { message, codeLengths: [this.encode(text, HAM), this.encode(text, SPAM)] };
    }
    return this.cached.codeLengths;
  }

  /** Leaves each byte's combined bits at `costsOffset`. */
  private encode(text: string, label: number): CodeLengths {
    const textRef = this.memory.writeText(text);
    const [, byteLength] = textRef;
    const user = (this.windows[label] as SlidingWindow).computeCodeLength(textRef, this.costsOffset);
    const preloaded = this.preloaded[label]?.encode(text);
    if (!preloaded) return { user, preloaded: byteLength * JUNK_CODER.literalBits, combined: user };
    this.memory.getFloats(this.preloadedCostsOffset, byteLength).set(preloaded.byteCosts);
    const combined = this.memory.kernel.mergeMinCosts(this.costsOffset, this.preloadedCostsOffset, byteLength);
    return { user, preloaded: preloaded.bits, combined };
  }

  private computeLanguagePenalty(language: string): number {
    const preloadedHam = this.preloaded[HAM];
    if (!preloadedHam) return 0;
    const hamBytes = this.estimateWindowBytes(HAM, language) + (preloadedHam.bytesByLanguage[language] ?? 0);
    const ratio = (this.estimateWindowBytes(SPAM, language) + LANGUAGE_PRIOR_BYTES) / (hamBytes + LANGUAGE_PRIOR_BYTES);
    return LANGUAGE_PENALTY * Math.max(0, Math.log(ratio));
  }

  /** Returns about how many bytes of `language` the label's window still holds. */
  private estimateWindowBytes(label: number, language: string): number {
    const byteCounts = this.getLanguageByteCounts(label);
    const retainedRatio = Math.min(1, USER_DICTIONARY_BYTES / (byteCounts[LANGUAGE_INDEX_COUNT] as number));
    return retainedRatio * (byteCounts[getLanguageIndex(language)] as number);
  }

  /** The bytes that were ever appended to the label's window, by language index. The last is their running total. */
  private getLanguageByteCounts(label: number): Uint32Array {
    const count = LANGUAGE_INDEX_COUNT + 1;
    return this.memory.getIntegers(this.languageBytesOffset + label * count * 4, count);
  }
}
