import { translate } from "../../i18n/translate.ts";
import type { MessageHeader } from "../../thunderbird/message-header.ts";
import { openOptions } from "./open-options.ts";

/** The id of the notification that reports the result of a menu command. */
export const COMMAND_NOTIFICATION_ID = "command";
/** Followed by the id of the newest message that is announced. */
const NEW_MAIL_ID_PREFIX = "newMail ";
const MAX_ANNOUNCED_COUNT = 3;
const MAX_LINE_LENGTH = 120;

/** Replaces an earlier notification with the same id. */
export function showNotification(id: string, message: string, title = translate("extensionName")): void {
  messenger.notifications.create(id, { type: "basic", iconUrl: "icons/icon.svg", title, message }).catch(console.warn);
}

export function announceNewMail(newestFirst: readonly MessageHeader[]): void {
  const lines = newestFirst.slice(0, MAX_ANNOUNCED_COUNT).map(({ author, subject }) => {
    const name = author.replace(/(?<=\S)\s*<[^<>]*>$/, "");
    const line = translate("nameAndValue", { name, value: subject || translate("noSubject") });
    return line.replace(/\s+/g, " ").slice(0, MAX_LINE_LENGTH);
  });
  const title = translate("alertNewMail", { count: newestFirst.length });
  showNotification(NEW_MAIL_ID_PREFIX + newestFirst[0]?.id, lines.join("\n"), title);
}

export async function handleNotificationClick(id: string): Promise<void> {
  if (id === COMMAND_NOTIFICATION_ID) return;
  if (!id.startsWith(NEW_MAIL_ID_PREFIX)) return openOptions();
  await messenger.windows.update(messenger.windows.WINDOW_ID_CURRENT, { focused: true });
  // The id is invalid if the message has been moved since.
  const messageId = Number(id.slice(NEW_MAIL_ID_PREFIX.length));
  await messenger.messageDisplay.open({ messageId, location: "tab" }).catch(console.warn);
}
