import { MAX_CONFIRMATION_COUNT } from "../../policy/settings.ts";
import { getConfirmationKey, omitSenderKeys } from "../../policy/warnings/confirmations.ts";
import type { Dependencies } from "../services.ts";
import type { ProcessResult } from "./event-processor.ts";
import { listWarnings } from "./explanations.ts";
import { isParsed } from "./message-loader.ts";

/** Remembers the warnings that the user has called wrong, until they label that sender's mail as spam. */
export class SenderConfirmations {
  constructor(
    private readonly services: Dependencies<
      "settingsService" | "messageLoader" | "eventProcessor" | "verdictService" | "userCommands"
    >,
  ) {
    services.eventProcessor.onProcessed((results) => this.revokeForSpam(results).catch(console.warn));
  }

  /** Also labels the message as ham. */
  async confirmSender(messageId: number): Promise<{ missingCount: number }> {
    const { settingsService, messageLoader, userCommands } = this.services;
    const [copy] = await messageLoader.loadCopiesById([messageId]);
    if (!copy || !isParsed(copy)) return { missingCount: 1 };
    const keys = (await listWarnings(this.services, copy)).map((warning) => getConfirmationKey(copy.message, warning));
    await settingsService.updateSettings(({ confirmedSenders }) => ({
      confirmedSenders: [...new Set([...confirmedSenders, ...keys])].slice(-MAX_CONFIRMATION_COUNT),
    }));
    return userCommands.correctMessages({ label: "ham", messageIds: [messageId] });
  }

  private async revokeForSpam(results: readonly ProcessResult[]): Promise<void> {
    const addresses = results.flatMap(({ userLabel, copy }) =>
      userLabel === "spam" ? (copy.message?.from.address ?? []) : [],
    );
    if (addresses.length === 0) return;
    const { settingsService } = this.services;
    const { confirmedSenders } = await settingsService.getSettings();
    if (omitSenderKeys(confirmedSenders, addresses).length === confirmedSenders.length) return;
    await settingsService.updateSettings((settings) => ({
      confirmedSenders: omitSenderKeys(settings.confirmedSenders, addresses),
    }));
  }
}
