// score = sum over the fields of field weight * (sum of the known terms' weights) / sqrt(known terms + smoothing)
// A term is a word, a punctuation mark, or a pair of those. In Chinese, Japanese and Korean each character is a word.
import { sum } from "../lib/collections.ts";
import type { MessageExtract } from "../mail/extract.ts";
import { type ModelAssets, memoizeByAssets } from "./assets.ts";
import { tokenizeListedPairs, tokenizeOnWhitespace, tokenizeWordsPairsAndPunctuation } from "./features/fields.ts";
import { Lexicon } from "./features/lexicon.ts";

export const LEXICON_CELL_COUNT = 1 << 18;
const URL_PATTERN = /https?:\S+/g;

export const PRETRAINED_FIELDS = [
  { getText: ({ from, subject }: MessageExtract) => `${from.name} ${subject}`, weight: 0.5, smoothing: 4 },
  { getText: ({ text }: MessageExtract) => text.replace(URL_PATTERN, ""), weight: 1, smoothing: 12 },
];

/** A line of dictionaries/pretrained.txt is a key of this table, a weight, and the terms that have that weight. */
export const TERM_LIST_TOKENIZERS = { words: tokenizeOnWhitespace, pairs: tokenizeListedPairs };
export type TermListKind = keyof typeof TERM_LIST_TOKENIZERS;

export const getPretrainedLexicon = memoizeByAssets(({ kernel, pretrained }) => {
  const lexicon = new Lexicon(kernel, 1, LEXICON_CELL_COUNT);
  for (const [, kind, weight, terms] of pretrained.matchAll(/^(\w+) (\S+) (.*)$/gm)) {
    lexicon.loadTerms([terms as string, TERM_LIST_TOKENIZERS[kind as TermListKind], 0]);
    lexicon.insertTerms(0, Number(weight));
  }
  return lexicon;
});

export function loadFieldTerms(lexicon: Lexicon, text: string): void {
  lexicon.loadTerms([text.toLowerCase(), tokenizeWordsPairsAndPunctuation, 0]);
}

/** Returns the log odds of spam from the message's words alone, by the shipped weights. */
export function computePretrainedScore(assets: ModelAssets, message: MessageExtract): number {
  const lexicon = getPretrainedLexicon(assets);
  return sum(
    PRETRAINED_FIELDS.map(({ getText, weight, smoothing }) => {
      loadFieldTerms(lexicon, getText(message));
      const { sums, matchCount } = lexicon.sumWeights();
      return (weight * (sums[0] as number)) / Math.sqrt(matchCount + smoothing);
    }),
  );
}
