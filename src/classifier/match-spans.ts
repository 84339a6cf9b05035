import type { MessageExtract } from "../mail/extract.ts";
import { type Passage, rankSenders } from "./algorithms/passage-origins.ts";
import type { JunkLabel, MatchSpan } from "./types.ts";

/** Any text saves up to this much by chance. */
const MIN_BITS_SAVED = 16;
const MIN_BITS_SAVED_PER_BYTE = 0.4;

/**
 * Returns the spans that one label's dictionary encodes in fewer bits than the other's.
 * `hamBits` and `spamBits` hold the cost of each byte of the subject, a newline and the text, and `passages` has
 * offsets into the same bytes.
 */
export function findMatchSpans(
  message: MessageExtract,
  hamBits: Float32Array,
  spamBits: Float32Array,
  passages: Record<JunkLabel, Passage[]>,
): MatchSpan[] {
  const spans: (MatchSpan & { label: JunkLabel; startByte: number; endByte: number })[] = [];
  let byteIndex = 0;
  for (const field of ["subject", "text"] as const) {
    let currentSpan: (typeof spans)[number] | undefined;
    let offset = 0;
    for (const character of message[field]) {
      const size = getUtf8Length(character);
      let saved = 0;
      for (const end = byteIndex + size; byteIndex < end; byteIndex++)
        saved += (hamBits[byteIndex] ?? 0) - (spamBits[byteIndex] ?? 0);
      const label = Math.abs(saved) < MIN_BITS_SAVED_PER_BYTE * size ? undefined : saved > 0 ? "spam" : "ham";
      if (label !== currentSpan?.label) {
        currentSpan = label && {
          field,
          start: offset,
          end: offset,
          label,
          bitsSaved: 0,
          startByte: byteIndex - size,
          endByte: 0,
        };
        if (currentSpan) spans.push(currentSpan);
      }
      offset += character.length;
      if (currentSpan)
        Object.assign(currentSpan, {
          end: offset,
          endByte: byteIndex,
          bitsSaved: currentSpan.bitsSaved + Math.abs(saved),
        });
    }
    byteIndex++;
  }
  return spans
    .filter(({ bitsSaved }) => bitsSaved >= MIN_BITS_SAVED)
    .map(({ startByte, endByte, ...span }) => {
      const overlapping = passages[span.label].filter(
        ({ offset, length }) => offset < endByte && offset + length > startByte,
      );
      return { ...span, origin: rankSenders(overlapping, endByte - startByte)[0]?.senderId };
    });
}

function getUtf8Length(character: string): number {
  const code = character.codePointAt(0) as number;
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}
