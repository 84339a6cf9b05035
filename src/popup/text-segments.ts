import type { MatchSpan } from "../classifier/types.ts";

export interface TextSegment {
  start: number;
  text: string;
  /** The label of the matching dictionary, if any. */
  label?: string;
  origin?: string;
}

/** Partitions `text` at the boundaries of `spans`. Where two spans overlap, the earlier one takes precedence. */
export function splitAtSpans(text: string, spans: readonly MatchSpan[]): TextSegment[] {
  const segments: TextSegment[] = [];
  let start = 0;
  const appendSegment = (endOffset: number, span?: MatchSpan) => {
    const end = Math.min(endOffset, text.length);
    if (end <= start) return;
    segments.push({ start, text: text.slice(start, end), label: span?.label, origin: span?.origin });
    start = end;
  };
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    appendSegment(span.start);
    appendSegment(span.end, span);
  }
  appendSegment(text.length);
  return segments;
}
