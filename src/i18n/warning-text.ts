import type { Warning, WarningKind } from "../policy/warnings/warning.ts";
import { type TranslationKey, translate } from "./translate.ts";

export const WARNING_KEYS: Record<WarningKind, TranslationKey> = {
  copiedText: "warningCopiedText",
  senderName: "warningSenderName",
  contactName: "warningContactName",
  ownName: "warningOwnName",
  similarDomain: "warningSimilarDomain",
  failedAuthentication: "warningFailedAuthentication",
  misleadingLink: "warningMisleadingLink",
  program: "warningProgram",
  activePage: "warningActivePage",
};

export function formatWarning({ kind, ...facts }: Warning): string {
  return translate(WARNING_KEYS[kind], facts);
}
