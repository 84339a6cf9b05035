// A line for each language: its code, and its words with the most frequent first.
import type { Sample } from "./samples.ts";
import { loadCorpus, loadDeclaration } from "./sources.ts";

/** ISO 639-1 codes, each with that of its translation of the Declaration. */
const LANGUAGES = `ar:arb bg:bul ca:cat cs:ces da:dan de:deu_1996 el:ell_monotonic en:eng es:spa et:est fa:pes_1 fi:fin
  fr:fra he:heb hi:hin hr:hrv hu:hun id:ind it:ita ja:jpn ko:kor la:lat lt:lit lv:lav nb:nob nl:nld pl:pol pt:por_BR
  ro:ron_2006 ru:rus sk:slk sl:slv sv:swe th:tha tr:tur uk:ukr vi:vie zh:cmn_hans`;
const MAX_WORDS_PER_LANGUAGE = 2_000;
/** As in the kernel's tokenizer: in scripts without spaces, and in Korean, each character is a word. */
const WORD = /[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7af]|(?:(?![\u3040-\ud7af])[\p{L}\p{M}])+/gu;

function rankWords(texts: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of texts) {
    for (const original of text.normalize().match(WORD) ?? []) {
      const word = original.toLowerCase();
      // A capital counts for less, which keeps names out.
      counts.set(word, (counts.get(word) ?? 0) + (word === original ? 1 : 0.3));
    }
  }
  const ranked = [...counts].filter(([, count]) => count > 0.8);
  ranked.sort(([a, countA], [b, countB]) => countB - countA || a.length - b.length || (a < b ? -1 : 1));
  return ranked.slice(0, MAX_WORDS_PER_LANGUAGE).map(([word]) => word);
}

export async function buildLanguageLists(samples: readonly Sample[]): Promise<string> {
  const sentences = await loadCorpus("languages", "train.index");
  const sampleTexts = samples.map(({ language, message }) => ({ label: language, message }));
  const lines = LANGUAGES.split(/\s+/).map(async (pair) => {
    const [code = "", translation = ""] = pair.split(":");
    const texts = [...sentences, ...sampleTexts]
      .filter(({ label }) => label === code)
      .map(({ message }) => message.text);
    return `${code} ${rankWords([...texts, ...(await loadDeclaration(translation))]).join(" ")} \n`;
  });
  return (await Promise.all(lines)).join("");
}
