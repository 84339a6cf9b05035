import pTimeout from "p-timeout";
import { collectPages, type MessageHeader, type MessageList, type MessageQuery } from "./message-header.ts";

/** A call may never settle, for example if its message is deleted meanwhile, and would block the event queue. */
export const TIMEOUT_MS = { get: 10_000, update: 10_000, move: 120_000, getRaw: 120_000 };

/** The call itself is not cancelled. */
function withTimeout<Result>(callName: keyof typeof TIMEOUT_MS, call: Promise<Result>): Promise<Result> {
  const milliseconds = TIMEOUT_MS[callName];
  return pTimeout(call, { milliseconds, message: `messages.${callName} timed out after ${milliseconds} ms` });
}

/** Omits attached messages and opened files, which have no folder. */
export async function* iteratePages(list: MessageList): AsyncGenerator<MessageHeader[]> {
  let page = list;
  try {
    while (true) {
      yield page.messages.filter(({ folder }) => folder !== undefined) as MessageHeader[];
      if (!page.id) return;
      page = await messenger.messages.continueList(page.id);
    }
  } finally {
    if (page.id) await messenger.messages.abortList(page.id);
  }
}

export async function* listMessages(folderId: string): AsyncGenerator<MessageHeader[]> {
  yield* iteratePages(await messenger.messages.list(folderId));
}

export async function* queryMessages(query: MessageQuery): AsyncGenerator<MessageHeader[]> {
  yield* iteratePages(
    (await messenger.messages.query({ autoPaginationTimeout: 0, ...query } as object)) as MessageList,
  );
}

export function getMessage(messageId: number): Promise<MessageHeader> {
  return withTimeout("get", messenger.messages.get(messageId) as Promise<MessageHeader>);
}

export async function getRawMessage(messageId: number): Promise<string | undefined> {
  const call = messenger.messages.getRaw(messageId, { data_format: "BinaryString" });
  const raw = await withTimeout("getRaw", call).catch(() => undefined);
  return typeof raw === "string" && raw !== "" ? raw : undefined;
}

export async function updateMessage(messageId: number, properties: { tags?: string[]; junk?: boolean }): Promise<void> {
  await withTimeout("update", messenger.messages.update(messageId, properties));
}

export async function moveMessages(messageIds: number[], folderId: string): Promise<void> {
  await withTimeout("move", messenger.messages.move(messageIds, folderId));
}

export async function listSelectedMessageIds(): Promise<number[]> {
  const messageIds: number[] = [];
  for (const tab of await messenger.tabs.query({ type: "mail" })) {
    const headers = await collectPages(iteratePages(await messenger.mailTabs.getSelectedMessages(tab.id)));
    for (const { id } of headers) messageIds.push(id);
  }
  return messageIds;
}
