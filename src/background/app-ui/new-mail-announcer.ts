import { getUserLabel } from "../../policy/message-state/record.ts";
import type { MessageRecord } from "../../policy/message-state/types.ts";
import { compareNewestFirst, type Folder, getHeaderKey, type MessageHeader } from "../../thunderbird/message-header.ts";
import { isParsed } from "../filtering/message-loader.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";

/** Replaces Thunderbird's new-mail alert, which is shown before any add-on can classify the mail. */
export class NewMailAnnouncer {
  constructor(
    private readonly services: Dependencies<
      "ui" | "recordStore" | "settingsService" | "folderService" | "messageLoader" | "verdictService"
    >,
  ) {}

  /** Announces the ham among the `headers` of a new-mail event. Call it after they have been filtered. */
  async announceHam(folder: Folder, headers: readonly MessageHeader[]): Promise<void> {
    const { ui, recordStore, settingsService, folderService } = this.services;
    if (!(await settingsService.getSettings()).announceHam) return;
    const { kind } = await folderService.resolveFolderRef(folder);
    if (kind !== "inbox" && kind !== "other") return;

    const unread = headers.filter(({ read, junk }) => !read && !junk).sort(compareNewestFirst);
    const records = (await recordStore.findByHeaderKeys(unread.map(getHeaderKey))).map(findLatestDecided);
    const unclassifiedHam = await this.findHam(unread.filter((_, index) => !records[index]).slice(0, BATCH_SIZE));
    const ham = unread.filter((header, index) => {
      const record = records[index];
      // A message that the user has rescued causes a second new-mail event.
      return record ? record.decision?.verdict === "ham" && !getUserLabel(record) : unclassifiedHam.has(header);
    });
    if (ham.length > 0) ui.announceNewMail(ham);
  }

  /** Scores mail of folders that are not filtered. Encrypted mail cannot be scored, and counts as ham. */
  private async findHam(headers: readonly MessageHeader[]): Promise<Set<MessageHeader>> {
    const { messageLoader, verdictService } = this.services;
    const copies = await messageLoader.loadCopies(headers);
    const results = await verdictService.computeVerdicts(copies.filter(isParsed), { isUserRequest: false });
    const hamCopies = results.filter(({ decision }) => decision.verdict === "ham").map(({ copy }) => copy);
    const encrypted = copies.filter(({ parseFailure }) => parseFailure === "encrypted");
    return new Set([...hamCopies, ...encrypted].map(({ header }) => header));
  }
}

function findLatestDecided(records: readonly MessageRecord[]): MessageRecord | undefined {
  return records.filter(({ decision }) => decision).sort((a, b) => b.decidedAt - a.decidedAt)[0];
}
