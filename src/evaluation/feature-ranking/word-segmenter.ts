import type { MessageExtract } from "../../mail/extract.ts";

const WORD = /\p{L}[\p{L}\p{M}]*/gu;
const UNSPACED_SCRIPT = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]/;
const MAX_WORD_LENGTH = 40;

let segmenter: Intl.Segmenter | undefined;

function segmentRun(run: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" });
  return Array.from(segmenter.segment(run), ({ segment }) => segment);
}

/** Returns the lower-case words of `text` in order. Chinese, Japanese, Thai and Lao are segmented. */
export function splitWords(text: string): string[] {
  const runs: string[] = text.toLowerCase().match(WORD) ?? [];
  const words = UNSPACED_SCRIPT.test(text)
    ? runs.flatMap((run) => (UNSPACED_SCRIPT.test(run) ? segmentRun(run) : run))
    : runs;
  return words.filter((word) => word.length <= MAX_WORD_LENGTH);
}

export function getMessageWords(message: MessageExtract): string[] {
  return splitWords(`${message.subject}\n${message.text}`);
}
