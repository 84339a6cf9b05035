// The mbox readers on npm split at every line that starts with "From ", which not every program escapes in a body.

const FROM_LINE = /(?<=\n)From [^\n]{0,1000}\n(?=[!-9;-~]{1,100}:)/g;
/** "From ", a sender and a date as ctime or RFC 5322 writes it. Thunderbird may write only "From " or "From - ". */
const POSTMARK =
  /^From (?:-?|(?:\S+|\S+ at \S+|".*"\S*)? *[A-Z][a-z]{2},? +(?:[A-Z][a-z]{2} +\d\d?|\d\d?[ -][A-Z][a-z]{2}[ -]\d{4}) +\d\d?:\d\d[\w :+()-]{0,40})\s*$/;
/** A sender without a date, or with one in another notation. */
const LOOSE_POSTMARK = /^From (?:\S+|(?:\S+@\S+|-|MAILER-DAEMON) .*\d:\d\d.*)\s*$/;
const HEADER_BLOCK = /^(?:(?:[!-9;-~]+:|[ \t]).*\r?\n)+/;
const TRANSPORT_HEADER = /^(?:received|return-path|delivered-to|message-id|mime-version|x-mozilla-status):/im;
const MBOX_START = /^(?:\xef\xbb\xbf)?\s*From (?! *:)[^\n]*\n[!-9;-~]+:/;
/** The characters after the start of a "From " line that decide whether it is a separator. */
export const LOOKAHEAD_LENGTH = 16_384;
/** Thunderbird leaves a deleted message in the file, with bit 8 of its status set, until the folder is compacted. */
const DELETED = /^(?:[^\r\n]+\r?\n){0,4}X-Mozilla-Status: [\da-f]{3}[89a-f]\r?\n/i;
const ESCAPED_FROM_LINE = /(?<=\n)>(?=>*From )/g;

export const isMboxStart = (head: string): boolean => MBOX_START.test(head);

function isSeparator(line: string, followingText: string): boolean {
  if (POSTMARK.test(line)) return true;
  if (!LOOSE_POSTMARK.test(line)) return false;
  const headers = HEADER_BLOCK.exec(followingText)?.[0] ?? "";
  return TRANSPORT_HEADER.test(headers) || (/^from:/im.test(headers) && /^(?:date|subject|to):/im.test(headers));
}

/** Yields the start and end offsets of each separator line in `text` that starts before `limit`. */
function* findSeparators(text: string, limit: number): Generator<[number, number]> {
  for (const { 0: line, index } of text.matchAll(FROM_LINE)) {
    if (index >= limit) return;
    const end = index + line.length;
    if (isSeparator(line, text.slice(end, index + LOOKAHEAD_LENGTH))) yield [index, end];
  }
}

export const hasSeparator = (text: string): boolean => !findSeparators(text, Infinity).next().done;

/** Streams the messages of an mbox. `chunks` and the messages are binary strings. */
export async function* readMboxMessages(chunks: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string> {
  for await (const raw of splitMbox(chunks))
    if (/[^\s\xef\xbb\xbf]/.test(raw) && !DELETED.test(raw)) yield raw.replace(ESCAPED_FROM_LINE, "");
}

async function* splitMbox(chunks: AsyncIterable<string> | Iterable<string>): AsyncGenerator<string> {
  let message = "";
  let buffer = "";
  function* consumeBuffer(limit: number): Generator<string> {
    let offset = 0;
    for (const [start, end] of findSeparators(buffer, limit)) {
      yield message + buffer.slice(offset, start);
      message = "";
      offset = end;
    }
    // One searched character stays in the buffer, because FROM_LINE looks behind.
    const keptOffset = Math.max(offset, limit - 1);
    message += buffer.slice(offset, keptOffset);
    buffer = buffer.slice(keptOffset);
  }
  for await (const chunk of chunks) {
    buffer += chunk;
    if (buffer.length > 2 * LOOKAHEAD_LENGTH) yield* consumeBuffer(buffer.length - LOOKAHEAD_LENGTH);
  }
  yield* consumeBuffer(buffer.length);
  yield message + buffer;
}
