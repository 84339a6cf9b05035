import { chunk } from "../../lib/collections.ts";
import type { MessageExtract, ParseFailure } from "../../mail/extract.ts";
import { getProvisionalKey, getUserLabel } from "../../policy/message-state/record.ts";
import type { CopyState, FolderRef, MessageRecord } from "../../policy/message-state/types.ts";
import { getStatusTag } from "../../policy/tags.ts";
import { getHeaderKey, type MessageHeader, parseAddress } from "../../thunderbird/message-header.ts";
import { BATCH_SIZE, type ReadResult } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";

/** One copy of a message in a folder, with the message's record. */
export interface MessageCopy {
  header: MessageHeader;
  state: CopyState;
  record?: MessageRecord;
  /** Exactly one of `message` and `parseFailure` is set. */
  message?: MessageExtract;
  parseFailure?: ParseFailure | "unavailable";
}

export type ParsedCopy = MessageCopy & { message: MessageExtract };

const MAX_DISPLAY_LENGTH = 200;

export function isParsed(copy: MessageCopy): copy is ParsedCopy {
  return copy.message !== undefined;
}

export function isIncoming({ state }: MessageCopy): boolean {
  return state.folder.kind !== "outgoing";
}

function createCopy(
  header: MessageHeader,
  folder: FolderRef,
  { hasOwnTagInHeader, ...result }: ReadResult,
  fingerprint: string,
  record: MessageRecord | undefined,
): MessageCopy {
  const state: CopyState = {
    identity: {
      fingerprint,
      headerKey: getHeaderKey(header),
      messageId: header.headerMessageId,
      subject: header.subject.slice(0, MAX_DISPLAY_LENGTH),
      sender: parseAddress(header.author).slice(0, MAX_DISPLAY_LENGTH),
    },
    accountId: header.folder.accountId,
    folder,
    receivedAt: "message" in result ? result.message.received : undefined,
    isParsed: "message" in result,
    isUnavailable: "parseFailure" in result && result.parseFailure === "unavailable",
    junk: header.junk,
    read: header.read === true,
    isNew: header.new,
    tags: header.tags,
    statusTag: getStatusTag(header.tags),
  };
  if (hasOwnTagInHeader && !isTagPlausible(state, record)) state.statusTag = undefined;
  return { header, state, record, ...result };
}

/** A local folder stores tags in a header. A sender can write that too, and can resend a message that has a record. */
function isTagPlausible({ statusTag, isParsed, receivedAt }: CopyState, record: MessageRecord | undefined): boolean {
  if (statusTag === "userHam") return getUserLabel(record) === "ham";
  return record?.copies.some((copy) => !isParsed || copy.receivedAt === receivedAt) ?? false;
}

/** Loads the extract and the record for a message header. */
export class MessageLoader {
  constructor(
    private readonly services: Dependencies<"mailClient" | "recordStore" | "folderService" | "messageReader">,
  ) {}

  async loadCopies(
    headers: readonly MessageHeader[],
    reading = this.services.messageReader.readMessages(headers),
  ): Promise<MessageCopy[]> {
    const { folderService, recordStore } = this.services;
    const [getFolderRef, results] = await Promise.all([
      folderService.resolveFolderRefs(headers.map(({ folder }) => folder)),
      reading,
    ]);
    const fingerprints = await Promise.all(
      results.map((result, index) =>
        "message" in result ? result.message.fingerprint : this.guessFingerprint(headers[index] as MessageHeader),
      ),
    );
    const records = await recordStore.getByFingerprints(fingerprints);
    return headers.map((header, index) => {
      const [result, fingerprint] = [results[index] as ReadResult, fingerprints[index] as string];
      return createCopy(header, getFolderRef(header.folder), result, fingerprint, records[index]);
    });
  }

  /** Omits the messages that no longer exist. */
  async loadCopiesById(messageIds: readonly number[]): Promise<MessageCopy[]> {
    return this.loadCopies(await this.getHeaders(messageIds));
  }

  /** Returns a load function for each batch. It prefetches the next batch, so that reading overlaps with scoring. */
  createBatchLoaders(headers: readonly MessageHeader[]): (() => Promise<MessageCopy[]>)[] {
    const { messageReader } = this.services;
    const batches = chunk(headers, BATCH_SIZE);
    let prefetch: Promise<ReadResult[]> | undefined;
    return batches.map((batch, index) => () => {
      const reading = prefetch ?? messageReader.readMessages(batch);
      prefetch = reading.then(() => messageReader.readMessages(batches[index + 1] ?? []));
      return this.loadCopies(batch, reading);
    });
  }

  /** Without reading the messages, returns a copy for each header and each record that has its header key. */
  async loadRecordedCopies(headers: readonly MessageHeader[], folder: FolderRef): Promise<MessageCopy[]> {
    const records = await this.services.recordStore.findByHeaderKeys(headers.map(getHeaderKey));
    return headers.flatMap((header, index) =>
      (records[index] ?? []).map((record) =>
        createCopy(header, folder, { parseFailure: "unavailable" }, record.fingerprint, record),
      ),
    );
  }

  /** Omits the messages that no longer exist. */
  async getHeaders(messageIds: readonly number[]): Promise<MessageHeader[]> {
    const { mailClient } = this.services;
    const headers = await Promise.all(messageIds.map((id) => mailClient.getMessage(id).catch(() => undefined)));
    return headers.filter((header): header is MessageHeader => header?.folder !== undefined);
  }

  /** A message that cannot be parsed belongs to the record with its header key, if there is exactly one. */
  private async guessFingerprint(header: MessageHeader): Promise<string> {
    const headerKey = getHeaderKey(header);
    const [[record, otherRecord] = []] = await this.services.recordStore.findByHeaderKeys([headerKey]);
    return record && !otherRecord ? record.fingerprint : getProvisionalKey(headerKey);
  }
}
