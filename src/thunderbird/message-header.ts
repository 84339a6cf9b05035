export type MessageList = messenger.messages.MessageList;

/** What Thunderbird knows about a message in a folder without reading it. */
export type MessageHeader = Omit<messenger.messages.MessageHeader, "folder" | "date"> & { folder: Folder; date: Date };

/** A real folder of an account. The API's own type leaves these fields optional. */
export interface Folder {
  id: string;
  accountId: string;
  name: string;
  path: string;
  specialUse?: string[];
}

export interface MessageQuery {
  folderId?: string | string[];
  headerMessageId?: string;
  fromDate?: Date;
  toDate?: Date;
  new?: boolean;
  junk?: boolean;
  tags?: { mode: "any"; tags: Record<string, true> };
  messagesPerPage?: number;
}

const MAX_HEADER_KEY_LENGTH = 300;

/** Identifies a message across moves and restarts, unless its sender reuses these fields. */
export function getHeaderKey({ headerMessageId, author, subject }: MessageHeader): string {
  return `${headerMessageId} ${author} ${subject}`.slice(0, MAX_HEADER_KEY_LENGTH);
}

/** Returns the lower-case address in a header's `author`, or in one of its `recipients`. */
export function parseAddress(mailbox: string): string {
  return (/<([^<>]*)>\s*$/.exec(mailbox)?.[1] ?? mailbox).trim().toLowerCase();
}

export function compareNewestFirst(a: MessageHeader, b: MessageHeader): number {
  return b.date.getTime() - a.date.getTime();
}

/** Stops after the page with which the result exceeds `maxCount`. */
export async function collectPages(
  pages: AsyncIterable<MessageHeader[]>,
  maxCount = Number.POSITIVE_INFINITY,
): Promise<MessageHeader[]> {
  const headers: MessageHeader[] = [];
  for await (const page of pages) if (headers.push(...page) > maxCount) break;
  return headers;
}
