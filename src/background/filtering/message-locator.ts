import { chunk, groupBy } from "../../lib/collections.ts";
import { getProvisionalKey, matchesReceivedTime } from "../../policy/message-state/record.ts";
import type { CopyRecord, MessageRecord } from "../../policy/message-state/types.ts";
import { collectPages, getHeaderKey, type MessageHeader } from "../../thunderbird/message-header.ts";
import { getOwnKind } from "../folder-service.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import type { MessageCopy } from "./message-loader.ts";

export interface LocateRequest {
  record: MessageRecord;
  copyRecord: CopyRecord;
  /** The folder to search first. The default is `copyRecord.folder`. */
  folderId?: string;
  /** Whether another delivery of the message in that folder will do, if this one is not there. */
  acceptsOtherDelivery?: boolean;
}

/** For more Message-IDs than this, listing the whole folder is faster than one query for each. */
const MAX_SINGLE_QUERY_COUNT = 50;

export function requestAllCopies(record: MessageRecord | undefined): LocateRequest[] {
  return record?.copies.map((copyRecord) => ({ record, copyRecord })) ?? [];
}

/** For an action on the message as a whole, which any of its deliveries can serve. */
export function requestAnyDeliveries(record: MessageRecord | undefined): LocateRequest[] {
  return requestAllCopies(record).map((request) => ({ ...request, acceptsOtherDelivery: true }));
}

function getExpectedFolderId({ folderId, copyRecord }: LocateRequest): string {
  return folderId ?? copyRecord.folder.folderId;
}

function isSameMessage({ record }: LocateRequest, { state: { identity } }: MessageCopy): boolean {
  return record.fingerprint === identity.fingerprint || record.fingerprint === getProvisionalKey(identity.headerKey);
}

/** Finds the current header of a recorded copy, as message ids change with every move and restart. */
export class MessageLocator {
  constructor(private readonly services: Dependencies<"mailClient" | "settingsService" | "messageLoader">) {}

  /** Searches each request's folder, and then its account's Inbox and junk folders. No header is returned twice. */
  async locateCopies<Request extends LocateRequest>(requests: readonly Request[]): Promise<Map<Request, MessageCopy>> {
    const { mailClient, settingsService, messageLoader } = this.services;
    const found = new Map<Request, MessageCopy>();
    const assignedIds = new Set<number>();
    const searchFolder = async (folderId: string, folderRequests: readonly Request[]) => {
      const requestsByKey = groupBy(folderRequests, ({ record }) => record.headerKey);
      const headers = await this.queryCandidates(folderId, folderRequests).catch(() => []);
      const candidates = headers.filter(
        (header) => requestsByKey.has(getHeaderKey(header)) && !assignedIds.has(header.id),
      );
      const assign = (copy: MessageCopy, accepts: (request: Request) => boolean | undefined) => {
        const request = requestsByKey
          .get(copy.state.identity.headerKey)
          ?.find((other) => !found.has(other) && isSameMessage(other, copy) && accepts(other));
        if (request) found.set(request, copy);
        return request && assignedIds.add(copy.header.id);
      };
      const unassigned: MessageCopy[] = [];
      for (const batch of chunk(candidates, BATCH_SIZE)) {
        for (const copy of await messageLoader.loadCopies(batch)) {
          if (!assign(copy, ({ copyRecord }) => matchesReceivedTime(copyRecord, copy.state))) unassigned.push(copy);
        }
      }
      for (const copy of unassigned) {
        assign(copy, (request) => request.acceptsOtherDelivery && getExpectedFolderId(request) === folderId);
      }
    };
    for (const [folderId, group] of groupBy(requests, getExpectedFolderId)) await searchFolder(folderId, group);
    if (found.size === requests.length) return found;

    const settings = await settingsService.getSettings();
    for (const folder of await mailClient.listFolders()) {
      if (!["inbox", "junk"].includes(getOwnKind(folder, settings))) continue;
      const isCandidate = (request: Request) =>
        !found.has(request) &&
        request.copyRecord.accountId === folder.accountId &&
        getExpectedFolderId(request) !== folder.id;
      await searchFolder(folder.id, requests.filter(isCandidate));
    }
    return found;
  }

  private async queryCandidates(folderId: string, requests: readonly LocateRequest[]): Promise<MessageHeader[]> {
    const { mailClient } = this.services;
    if (requests.length === 0 || (await mailClient.getMessageCount(folderId)) === 0) return [];
    if (requests.length > MAX_SINGLE_QUERY_COUNT) return collectPages(mailClient.queryMessages({ folderId }));
    const headers: MessageHeader[] = [];
    for (const headerMessageId of new Set(requests.map(({ record }) => record.messageId))) {
      headers.push(...(await collectPages(mailClient.queryMessages({ folderId, headerMessageId }))));
    }
    return headers;
  }
}
