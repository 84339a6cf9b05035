import { findEntryHop, parseReceivedTime } from "../../mail/headers/received.ts";
import { createHeaderSelector } from "../../mail/mime/header-map.ts";
import { parseHeaderBlock } from "../../mail/mime/part-scanner.ts";
import { matchLists } from "../../policy/lists/matcher.ts";
import { getUserLabel } from "../../policy/message-state/record.ts";
import type { Decision, Disposition } from "../../policy/message-state/types.ts";
import { getAccountMode } from "../../policy/settings.ts";
import type { Dependencies } from "../services.ts";
import { PLACEHOLDER_JUNK_FOLDER } from "./disposition-service.ts";
import type { MessageCopy } from "./message-loader.ts";
import type { VerdictOptions } from "./verdict-service.ts";

const RECEIVED_HEADERS = createHeaderSelector(["received"]);

export interface BlockedCopy {
  decision: Decision;
  /** From the topmost Received header. */
  receivedAt?: number;
}

/** Applies the block list to mail that has no extract, such as encrypted mail. */
export class UnscoredMailFilter {
  constructor(private readonly services: Dependencies<"mailClient" | "settingsService" | "folderService">) {}

  async findBlockedCopies(copies: readonly MessageCopy[]): Promise<Map<MessageCopy, BlockedCopy>> {
    const blocked = new Map<MessageCopy, BlockedCopy>();
    const unscored = copies.filter(
      ({ parseFailure, record }) => parseFailure && parseFailure !== "unavailable" && getUserLabel(record) !== "ham",
    );
    if (unscored.length === 0) return blocked;
    const settings = await this.services.settingsService.getSettings();
    if (settings.block.length === 0) return blocked;
    for (const copy of unscored) {
      const raw = await this.services.mailClient.getRawMessage(copy.header.id);
      if (!raw) continue;
      const { headers } = parseHeaderBlock(raw, 0, RECEIVED_HEADERS);
      const match = matchLists(settings, { address: copy.state.identity.sender, ip: findEntryHop(headers)?.ip });
      if (match?.list !== "block") continue;
      const decision: Decision = { verdict: "spam", reason: { kind: "list", ...match } };
      blocked.set(copy, { decision, receivedAt: parseReceivedTime(headers) });
    }
    return blocked;
  }

  /** Adds a disposition for each of `copies` that is in `blocked`. */
  async addDispositions(
    dispositions: Map<MessageCopy, Disposition>,
    copies: readonly MessageCopy[],
    blocked: ReadonlyMap<MessageCopy, BlockedCopy>,
    { isUserRequest, isDryRun }: VerdictOptions & { isDryRun?: boolean },
  ): Promise<void> {
    const { settingsService, folderService } = this.services;
    for (const copy of copies) {
      const decision = blocked.get(copy)?.decision;
      if (!decision) continue;
      const { accountId } = copy.state;
      if (isUserRequest || getAccountMode(await settingsService.getSettings(), accountId) === "move")
        dispositions.set(copy, {
          decision,
          destination: isDryRun ? PLACEHOLDER_JUNK_FOLDER : await folderService.ensureJunkFolder(accountId),
        });
      else dispositions.set(copy, { decision: { ...decision, hold: "tagOnly" } });
    }
  }
}
