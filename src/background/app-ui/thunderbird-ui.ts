import { translate } from "../../i18n/translate.ts";
import { VERDICT_KEYS } from "../../i18n/verdict-text.ts";
import type { Verdict } from "../../policy/thresholds.ts";
import type { MessageHeader } from "../../thunderbird/message-header.ts";
import type { UserInterface } from "../platform.ts";
import { createMenus } from "./menus.ts";
import { announceNewMail, showNotification } from "./notifications.ts";

/** A badge fits one character, so the button's title states the verdict in words. */
const VERDICT_BADGES: Record<Verdict, { text: string; color: string }> = {
  spam: { text: "✕", color: "#B91C1C" },
  unsure: { text: "?", color: "#854D0E" },
  ham: { text: "✓", color: "#166534" },
};
const REVIEW_BADGE_COLOR = "#71717A";
const NOTICE_TEXTS = { diskFull: "learningDiskFull", circuitBreaker: "noticeCircuitBreaker" } as const;

async function registerBanner(): Promise<void> {
  const { messageDisplay } = messenger.scripting;
  if ((await messageDisplay.getRegisteredScripts()).length > 0) return;
  await messageDisplay.registerScripts([{ id: "banner", js: ["banner.js"] }]);
}

export function createThunderbirdUi(): UserInterface {
  return {
    async register() {
      await Promise.all([createMenus(), registerBanner()]);
    },
    notify: (notice) => showNotification(notice, translate(NOTICE_TEXTS[notice])),
    announceNewMail,
    async openMessage(messageId) {
      await messenger.messageDisplay.open({ messageId, location: "tab" });
    },
    async getDisplayedMessage(tabId) {
      const { messages } = await messenger.messageDisplay.getDisplayedMessages(tabId);
      return messages.length === 1 && messages[0]?.folder ? (messages[0] as MessageHeader) : undefined;
    },
    async listActiveMessageTabIds() {
      const tabs = await messenger.tabs.query({ active: true });
      return tabs.filter(({ type }) => type === "mail" || type === "messageDisplay").map(({ id }) => id);
    },
    async setVerdictBadge(tabId, verdict) {
      const action = messenger.messageDisplayAction;
      const badge = verdict && VERDICT_BADGES[verdict];
      const name = translate("extensionName");
      const title = verdict ? translate("nameAndValue", { name, value: translate(VERDICT_KEYS[verdict]) }) : name;
      // The calls are issued together, so that those for two messages cannot interleave.
      await Promise.all([
        action.setBadgeText({ tabId, text: badge?.text ?? "" }),
        action.setTitle({ tabId, title }),
        badge && action.setBadgeBackgroundColor({ tabId, color: badge.color }),
      ]);
    },
    async setReviewBadge(count) {
      const [hasFailure, name] = [count === "failure", translate("extensionName")];
      const title = hasFailure ? translate("nameAndValue", { name, value: translate("attentionTitle") }) : name;
      await Promise.all([
        messenger.action.setBadgeText({ text: hasFailure ? "!" : String(count || "") }),
        messenger.action.setBadgeBackgroundColor({
          color: hasFailure ? VERDICT_BADGES.spam.color : REVIEW_BADGE_COLOR,
        }),
        messenger.action.setTitle({ title }),
      ]);
    },
  };
}
