// Limits on the fields of an extract. Lengths are in characters.
export const MAX_HEADERS_LENGTH = 2_500;
export const MAX_HEADER_LINE_LENGTH = 240;
export const MAX_SUBJECT_LENGTH = 300;
export const MAX_TEXT_LENGTH = 4_000;
export const MAX_HEADINGS_LENGTH = 500;
export const MAX_LINKS_LENGTH = 1_000;
export const MAX_LINK_TARGET_LENGTH = 100;
export const MAX_LINK_TEXT_LENGTH = 60;
export const MAX_LAYOUT_LENGTH = 2_000;
export const MAX_SIGNAL_VALUE_LENGTH = 100;
/** For each kind of signal, such as link domains. */
export const MAX_SIGNAL_VALUE_COUNT = 12;
export const MAX_REFERENCE_COUNT = 20;

// Limits on the input. Each is well above real mail. Beyond one, only the start and the end are parsed.
export const MAX_HEADER_BYTES = 16_384;
export const MAX_HEADER_REPEAT_COUNT = 24;
/** Counts parts at any depth, and other lines that start with two hyphens. */
export const MAX_PART_COUNT = 12_000;
export const MAX_ATTACHMENT_COUNT = 500;
/** The nesting depth of attached messages that have a transfer encoding. */
export const MAX_ENCODED_DEPTH = 3;
/** Further attached pages are rendered together, as one. */
export const MAX_SEPARATE_PAGE_COUNT = 5;
export const MAX_TEXT_BYTES = 4_000_000;
export const MAX_HTML_LENGTH = 1_000_000;
export const MAX_HTML_WORD_COUNT = 80_000;
export const MAX_TAG_COUNT = 24_000;
export const MAX_LINK_COUNT = 60;
export const MAX_CALENDAR_LENGTH = 200_000;

// Limits on the PDF attachments of one message.
export const MAX_PDF_COUNT = 3;
/** For each file. A larger one is not read. */
export const MAX_PDF_BYTES = 5_000_000;
/** For each stream in a file, after decompression. */
export const MAX_PDF_STREAM_BYTES = 20_000_000;
export const MAX_PDF_PAGE_COUNT = 3;
/** For each file. The worker that reads it is then terminated. */
export const PDF_TIMEOUT_MS = 10_000;
/** A file that has waited this long for others is not read, so that its message is parsed before its own timeout. */
export const PDF_QUEUE_TIMEOUT_MS = 40_000;

/** Keeps the start and the end of `text`, because padding comes either before or after the real content. */
export function truncateMiddle(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const tailLength = maxLength >> 2;
  return `${text.slice(0, maxLength - tailLength - 1)}\n${text.slice(-tailLength)}`;
}

export function truncate(text: string, maxLength: number): string {
  return text.slice(0, maxLength).toWellFormed();
}
