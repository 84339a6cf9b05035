// Builds dictionaries/preloaded.json. It holds whole text, so it is made from the model-written samples alone.
import { getSubjectAndText } from "../../../src/classifier/features/fields.ts";
import { PRELOADED_CAPACITY_BYTES, type PreloadedTexts } from "../../../src/classifier/preloaded-dictionaries.ts";
import { JUNK_LABELS } from "../../../src/classifier/types.ts";
import type { Sample } from "./samples.ts";

export function buildPreloadedDictionaries(samples: readonly Sample[]): string {
  const texts: PreloadedTexts = { ham: {}, spam: {} };
  for (const { label, language, message } of samples) {
    texts[label][language] ??= [];
    texts[label][language].push(`${getSubjectAndText(message)}\n`);
  }
  for (const label of JUNK_LABELS) {
    const [byteCount, capacity] = [
      Buffer.byteLength(Object.values(texts[label]).flat().join("")),
      PRELOADED_CAPACITY_BYTES[label],
    ];
    if (byteCount > capacity)
      throw new Error(`The ${label} samples have ${byteCount} bytes; the capacity is ${capacity}`);
  }
  return `${JSON.stringify(texts, undefined, 1)}\n`;
}
