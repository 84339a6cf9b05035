import type { MessageExtract } from "../../mail/extract.ts";
import type { Kernel } from "../wasm/kernel-api.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";

/** Appends a text's hashed terms to the kernel's term buffer. `seed` separates them from those of other fields. */
export type Tokenizer = (kernel: Kernel, offset: number, length: number, seed: number) => void;

/** A text of a message, its tokenizers, and the weight of their terms. */
export interface FeatureField {
  name: string;
  getText(message: MessageExtract): string;
  tokenizers: Tokenizer[];
  weight: number;
}

export const getSubjectAndText = (message: MessageExtract): string => `${message.subject}\n${message.text}`;

export const tokenizeWords: Tokenizer = (kernel, offset, length, seed) =>
  kernel.addWords(offset, length, seed, true, false, false);
export const tokenizeWordPairs: Tokenizer = (kernel, offset, length, seed) =>
  kernel.addWords(offset, length, seed, false, true, false);
export const tokenizeWordsAndPunctuation: Tokenizer = (kernel, offset, length, seed) =>
  kernel.addWords(offset, length, seed, true, false, true);
export const tokenizePairsAndPunctuation: Tokenizer = (kernel, offset, length, seed) =>
  kernel.addWords(offset, length, seed, false, true, true);
export const tokenizeOnWhitespace: Tokenizer = (kernel, offset, length, seed) =>
  kernel.addTokens(offset, length, seed, false);
export const tokenizeListedPairs: Tokenizer = (kernel, offset, length, seed) =>
  kernel.addTokens(offset, length, seed, true);
export const tokenizeWordsPairsAndPunctuation: Tokenizer = (kernel, offset, length, seed) =>
  kernel.addWords(offset, length, seed, true, true, true);
export const tokenizeShapes: Tokenizer = (kernel, offset, length, seed) => kernel.addShapes(offset, length, seed, 6);
export const createNgramTokenizer =
  (size: number): Tokenizer =>
  (kernel, offset, length, seed) =>
    kernel.addNgrams(offset, length, seed, size);

export const getLowerCaseText = (message: MessageExtract) => getSubjectAndText(message).toLowerCase();
/** A single Chinese character is a poor term, so these runs are tokenized as pairs. */
const getCjkText = (message: MessageExtract) => message.text.match(/[\u3040-\u9fff]+/g)?.join(" ") ?? "";

export const WORD_FIELDS: FeatureField[] = [
  { name: "words", getText: getLowerCaseText, tokenizers: [tokenizeWords], weight: 1 },
  { name: "pairs", getText: getCjkText, tokenizers: [tokenizeWordPairs], weight: 1 },
];

export const getHashSeed = (fieldIndex: number, tokenizer = 0): number => fieldIndex * 8 + tokenizer;

/**
 * Appends the hashed terms of `fields` to the kernel's term buffer, and returns the total term count.
 * The n terms of one tokenizer each get `weight * (n / 100 + 0.1) ** -lengthNormExponent`.
 */
export function tokenizeFields(
  memory: WasmMemory,
  message: MessageExtract,
  fields: readonly FeatureField[],
  lengthNormExponent: number,
): number {
  let length = 0;
  for (const [fieldIndex, { getText, tokenizers, weight }] of fields.entries()) {
    if (weight === 0) continue;
    const [offset, bytes] = memory.writeText(getText(message));
    for (const [index, tokenizer] of tokenizers.entries()) {
      tokenizer(memory.kernel, offset, bytes, getHashSeed(fieldIndex, index));
      length = memory.kernel.endField(weight, lengthNormExponent);
    }
  }
  return length;
}
