// Builds dictionaries/pretrained.txt.
import type { ModelAssets } from "../../../src/classifier/assets.ts";
import { Lexicon, MAX_LOAD_FACTOR } from "../../../src/classifier/features/lexicon.ts";
import { detectLanguage } from "../../../src/classifier/language-detector.ts";
import {
  LEXICON_CELL_COUNT,
  loadFieldTerms,
  PRETRAINED_FIELDS,
  TERM_LIST_TOKENIZERS,
} from "../../../src/classifier/pretrained-model.ts";
import { chunk, groupBy } from "../../../src/lib/collections.ts";
import { fitWeights } from "./fit-weights.ts";
import { type LabeledText, loadCorpus, loadListMail, loadReceiptTemplates } from "./sources.ts";
import { selectVocabulary, type Term } from "./vocabulary.ts";

const WEIGHT_STEP = 0.1;
/** No single term may decide a message. */
const MAX_WEIGHT = 8;
/** A line must fit the kernel's text buffer. */
const MAX_TERMS_PER_LINE = 200;

export type WeightedText = LabeledText & { weight: number; isRealMail: boolean };

/** Today's mail weighs most. `scams` has many copies of few campaigns. */
export async function loadTrainingTexts(samples: readonly LabeledText[]): Promise<WeightedText[]> {
  const assignWeight = (texts: readonly LabeledText[], weight: number, isRealMail: boolean) =>
    texts.map((text) => ({ ...text, weight, isRealMail }));
  const modernHam = await loadCorpus("pretraining-ham");
  const hasSender = ({ message }: LabeledText) => message.from.address !== "";
  const templates = [...modernHam.filter((text) => !hasSender(text)), ...(await loadReceiptTemplates())];
  const news = (await loadCorpus("languages", "train.index")).map(({ message }) => ({ label: "ham", message }));
  return [
    ...assignWeight(await loadCorpus("spamassassin"), 0.05, true),
    ...assignWeight(await loadCorpus("scams"), 0.5, true),
    ...assignWeight(await loadListMail("ham"), 0.1, true),
    ...assignWeight(await loadListMail("spam"), 1, true),
    ...assignWeight(modernHam.filter(hasSender), 6, true),
    ...assignWeight(news, 0.5, true),
    ...assignWeight(templates, 0.5, false),
    ...assignWeight(samples, 4, false),
  ];
}

/** Gives both labels the same total weight in each language, so that a language is no evidence. */
function balanceLanguages(assets: ModelAssets, texts: readonly WeightedText[]): WeightedText[] {
  const totals = new Map<string, number>();
  const getTotal = (language: string, label: string) => totals.get(`${language} ${label}`) ?? 1;
  const languages = texts.map(({ message, label, weight }) => {
    const language = detectLanguage(assets, message);
    totals.set(`${language} ${label}`, getTotal(language, label) + weight);
    return language;
  });
  return texts.map((text, index) => {
    const language = languages[index] as string;
    const balancedTotal = Math.sqrt(getTotal(language, "ham") * getTotal(language, "spam"));
    return { ...text, weight: (text.weight * balancedTotal) / getTotal(language, text.label) };
  });
}

function formatWeights(terms: readonly Term[], weights: Float64Array): string {
  const steps = weights.map((weight) => Math.round(Math.max(-MAX_WEIGHT, Math.min(MAX_WEIGHT, weight)) / WEIGHT_STEP));
  const ranked = terms
    .map((term, index) => ({ ...term, step: steps[index] as number }))
    .sort((a, b) => b.step - a.step);
  return [...groupBy(ranked, ({ kind, step }) => `${kind} ${(step * WEIGHT_STEP).toFixed(1)}`)]
    .flatMap(([head, group]) =>
      chunk(group, MAX_TERMS_PER_LINE).map(
        (line) => `${head} ${line.map(({ text }) => text).join("  ")}
`,
      ),
    )
    .join("");
}

/** `assets` supplies the kernel and the language lists. */
export function buildPretrainedModel(assets: ModelAssets, texts: readonly WeightedText[]): string {
  const getMessages = (isRealMail: boolean) =>
    texts.filter((text) => text.isRealMail === isRealMail).map(({ message }) => message);
  const lexicon = new Lexicon(assets.kernel, 1, LEXICON_CELL_COUNT);
  // Terms are identified by the kernel's hashes, so that the fit sees exactly what scoring will.
  const termsByRow = new Map<number | undefined, Term>();
  for (const term of selectVocabulary(getMessages(true), getMessages(false))) {
    lexicon.loadTerms([term.text, TERM_LIST_TOKENIZERS[term.kind], 0]);
    termsByRow.set(lexicon.getRows()[0], term);
  }
  const maxTermCount = MAX_LOAD_FACTOR * LEXICON_CELL_COUNT;
  if (termsByRow.size > maxTermCount) throw new Error(`${termsByRow.size} terms exceed the limit of ${maxTermCount}`);
  const indexByRow = new Map([...termsByRow.keys()].map((row, index) => [row, index]));
  const documents = balanceLanguages(assets, texts).map(({ label, weight, message }) => ({
    isSpam: label === "spam",
    weight,
    fields: PRETRAINED_FIELDS.map(({ getText }) => {
      loadFieldTerms(lexicon, getText(message));
      return lexicon.getRows().flatMap((row) => indexByRow.get(row) ?? []);
    }),
  }));
  return formatWeights([...termsByRow.values()], fitWeights(documents, termsByRow.size));
}
