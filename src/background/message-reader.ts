import pLimit from "p-limit";
import type { ParseResult } from "../mail/extract.ts";
import { TAG_PREFIX } from "../policy/tags.ts";
import { isSyncedAccount } from "../thunderbird/mail-client.ts";
import type { MessageHeader } from "../thunderbird/message-header.ts";
import type { Dependencies } from "./services.ts";

/** How many messages are read, classified and moved together. */
export const BATCH_SIZE = 100;

const GROUP_SIZE = 8;
const GROUP_CONCURRENCY = 4;
const LARGE_MESSAGE_BYTES = 2_000_000;
const SIZE_TOLERANCE_BYTES = 8;

/** Thunderbird converts this header to tags, so a sender could use it to forge the add-on's. */
const OWN_TAG_IN_HEADER = new RegExp(`^x-mozilla-keys:.*(?:\\r?\\n[ \\t].*)*${TAG_PREFIX}`, "im");
const MAX_HEADER_SEARCH_BYTES = 1 << 20;

/** "unavailable" is transient: Thunderbird is offline, has only the headers, or has just moved the message. */
export type ReadResult = (ParseResult | { parseFailure: "unavailable" }) & { hasOwnTagInHeader?: boolean };

const UNAVAILABLE: ReadResult = { parseFailure: "unavailable" };

const isLarge = ({ size }: MessageHeader): boolean => size >= LARGE_MESSAGE_BYTES;

/** Splits `headers` into consecutive groups. A large message ends its group. */
function groupHeaders(headers: readonly MessageHeader[]): MessageHeader[][] {
  const groups: MessageHeader[][] = [];
  for (const header of headers) {
    const group = groups.at(-1);
    if (group && group.length < GROUP_SIZE && !group.some(isLarge)) group.push(header);
    else groups.push([header]);
  }
  return groups;
}

/** Fetches and parses messages. It never decrypts them. */
export class MessageReader {
  constructor(private readonly services: Dependencies<"mailClient" | "parser">) {}

  /** A message that cannot be read yields a `parseFailure`, and does not affect the others. */
  async readMessages(headers: readonly MessageHeader[]): Promise<ReadResult[]> {
    if (headers.length > 0) this.services.parser.start();
    // Only one large message is in memory at a time.
    const largeGroupLimit = pLimit(1);
    const groups = await pLimit(GROUP_CONCURRENCY).map(groupHeaders(headers), (group) =>
      group.some(isLarge) ? largeGroupLimit(() => this.readGroup(group)) : this.readGroup(group),
    );
    return groups.flat();
  }

  /** Parsing starts when all are fetched, so that they reach the worker in one `postMessage`. */
  private async readGroup(headers: readonly MessageHeader[]): Promise<ReadResult[]> {
    const { mailClient } = this.services;
    const raws = await Promise.all(
      headers.map(({ id, headersOnly }) => (headersOnly ? undefined : mailClient.getRawMessage(id))),
    );
    return Promise.all(headers.map((header, index) => this.parseMessage(header, raws[index])));
  }

  private async parseMessage(header: MessageHeader, raw: string | undefined): Promise<ReadResult> {
    const { parser } = this.services;
    if (!raw) return UNAVAILABLE;
    const result = (await parser.parse(raw, header.folder.accountId)) ?? UNAVAILABLE;
    if ("message" in result && (await this.isTruncated(header, raw))) result.message.signals.push("past-limit:text");
    if (header.tags.length === 0) return result;
    return { ...result, hasOwnTagInHeader: OWN_TAG_IN_HEADER.test(raw.slice(0, MAX_HEADER_SEARCH_BYTES)) };
  }

  /**
   * In a local folder, Thunderbird omits what follows a NUL byte from the source, although it displays that text.
   * No API returns it, but the size reveals the gap. A server may report an estimated size, so it is not checked.
   */
  private async isTruncated({ size, folder }: MessageHeader, raw: string): Promise<boolean> {
    if (size - raw.length <= SIZE_TOLERANCE_BYTES) return false;
    const accounts = await this.services.mailClient.listAccounts();
    return !isSyncedAccount(accounts.find(({ id }) => id === folder.accountId));
  }
}
