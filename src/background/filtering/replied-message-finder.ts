import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { MessageRecord } from "../../policy/message-state/types.ts";
import { collectPages, type MessageHeader } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import type { MessageCopy } from "./message-loader.ts";

/** Finds the message that a reply answers. A query scans a whole folder and blocks the window, so it is the last resort. */
export class RepliedMessageFinder {
  constructor(
    private readonly services: Dependencies<
      "mailClient" | "ui" | "recordStore" | "exampleStore" | "folderService" | "folderIndexes" | "messageLoader"
    >,
  ) {}

  /** `accountId` has the reply. Returns undefined if the message is an example already, or is in no watched folder. */
  async findRepliedCopy(messageId: string, accountId: string): Promise<MessageCopy | undefined> {
    const { recordStore, exampleStore, messageLoader } = this.services;
    const [record, otherRecord] = await recordStore.findByMessageId(messageId);
    // Of two messages with the same Message-ID, either may be a forgery.
    if (otherRecord) return undefined;
    if (record && (await exampleStore.getExamples(JUNK_LABEL_SET_ID, [record]))[0]) return undefined;
    const header = (await this.findDisplayed(messageId)) ?? (await this.queryOneFolder(messageId, accountId, record));
    const [copy] = header ? await messageLoader.loadCopies([header]) : [];
    return !record || copy?.record?.fingerprint === record.fingerprint ? copy : undefined;
  }

  /** The user who has just sent a reply usually still has the original on display. */
  private async findDisplayed(messageId: string): Promise<MessageHeader | undefined> {
    const { ui, folderIndexes } = this.services;
    for (const tabId of await ui.listActiveMessageTabIds()) {
      const header = await ui.getDisplayedMessage(tabId).catch(() => undefined);
      if (header?.headerMessageId === messageId && (await folderIndexes.isWatched(header.folder.id))) return header;
    }
    return undefined;
  }

  /** A message without a record is older than the add-on, and is not worth the scan of a large Inbox. */
  private async queryOneFolder(
    headerMessageId: string,
    accountId: string,
    record: MessageRecord | undefined,
  ): Promise<MessageHeader | undefined> {
    const { mailClient, folderService, folderIndexes } = this.services;
    const indexes = await folderIndexes.getAll();
    const folders = record ? record.copies.map(({ folder }) => folder) : [await folderService.findInbox(accountId)];
    const folderId = folders.find((folder) => {
      const index = folder && indexes.get(folder.folderId);
      return index && index.kind !== "junk" && (record || !index.isLarge);
    })?.folderId;
    const headers = folderId ? await collectPages(mailClient.queryMessages({ folderId, headerMessageId })) : [];
    return headers.length === 1 ? headers[0] : undefined;
  }
}
