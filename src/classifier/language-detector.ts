// A word of rank r in a language's dictionary saves about log(size of the language / r) of what it costs to spell it
// out. The language that saves most wins. Character trigrams of the same dictionaries cover unknown words.
import type { MessageExtract } from "../mail/extract.ts";
import { type ModelAssets, memoizeByAssets, parseEntries } from "./assets.ts";
import { createNgramTokenizer, type Tokenizer, tokenizeWords } from "./features/fields.ts";
import { Lexicon } from "./features/lexicon.ts";

export const UNKNOWN_LANGUAGE = "unknown";

const WORD_SAVING = { weight: 10, rankDecay: 0.8, cellCount: 1 << 17 };
const TRIGRAM_SAVING = { weight: 2.6, rankDecay: 0.25, cellCount: 1 << 19 };
/** Enough to be sure, and short enough to end before most footers. */
const PREFIX_LENGTH = 400;
const MIN_SAVING = 25;
const MIN_MARGIN = 3;
/** With this margin from words alone, the trigrams, which cost five times as much, are skipped. */
const CLEAR_MARGIN = 20;
const LINKS_AND_ADDRESSES = /(?:https?:|www\.|@)\S*/g;

const getLanguages = memoizeByAssets(({ languages }) => parseEntries(languages));

/** Returns a function that computes the bits that each language saves on the terms of `tokenizer`. */
const createLexiconScorer = (tokenizer: Tokenizer, { weight, rankDecay, cellCount }: typeof WORD_SAVING) =>
  memoizeByAssets((assets) => {
    const languages = getLanguages(assets);
    const lexicon = new Lexicon(assets.kernel, languages.length, cellCount);
    for (const [language, [, rankedWords]] of languages.entries()) {
      lexicon.loadTerms([rankedWords, tokenizer, 0]);
      lexicon.insertTerms(language, weight, rankDecay);
    }
    return (text: string) => {
      lexicon.loadTerms([text, tokenizer, 0]);
      return lexicon.sumWeights().sums;
    };
  });

export const getLanguageLexicon = createLexiconScorer(tokenizeWords, WORD_SAVING);
const getTrigramLexicon = createLexiconScorer(createNgramTokenizer(3), TRIGRAM_SAVING);

function findBestIndex(savings: Float32Array, minMargin: number): number | undefined {
  const [second = 0, best = 0] = savings.slice().sort().subarray(-2);
  return best >= MIN_SAVING && best - second >= minMargin ? savings.indexOf(best) : undefined;
}

/** The ISO 639-1 code of the language that the message is written in, or "unknown" when unsure. */
export function detectLanguage(
  assets: ModelAssets,
  { subject, text }: Pick<MessageExtract, "subject" | "text">,
): string {
  const prefix = ` ${subject} ${text.slice(0, PREFIX_LENGTH)} `.toLowerCase().replace(LINKS_AND_ADDRESSES, "");
  const wordSavings = getLanguageLexicon(assets)(prefix);
  const addTrigramSavings = () =>
    getTrigramLexicon(assets)(prefix).map((saving, index) => saving + (wordSavings[index] as number));
  const bestIndex = findBestIndex(wordSavings, CLEAR_MARGIN) ?? findBestIndex(addTrigramSavings(), MIN_MARGIN);
  return getLanguages(assets)[bestIndex ?? -1]?.[0] ?? UNKNOWN_LANGUAGE;
}
