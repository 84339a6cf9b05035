import type { JunkLabel } from "../../classifier/types.ts";
import { type TranslationKey, translate } from "../../i18n/translate.ts";
import { getErrorMessage } from "../../lib/errors.ts";
import type { ListName } from "../../policy/lists/matcher.ts";
import { collectPages, type MessageHeader, type MessageList } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import { createFilingItems, FILING_COMMANDS, type FilingDependencies, fileToLikeliest } from "./filing-menu.ts";
import { COMMAND_NOTIFICATION_ID, showNotification } from "./notifications.ts";
import { openOptions } from "./open-options.ts";

type MenuDependencies = Dependencies<"mailClient" | "userCommands" | "dryRunService"> & FilingDependencies;

/** Resolves with the text of the notification to show, if any. */
type MenuCommand = (services: MenuDependencies, selection: MessageHeader[]) => Promise<string | undefined>;

const classifySelection: MenuCommand = async ({ userCommands }, selection) => {
  const counts = await userCommands.classifyMessages(selection);
  const first = translate("noticeClassified", { ...counts });
  if (counts.sorted === 0) return first;
  return translate("twoSentences", { first, second: translate("movedToFolders", { count: counts.sorted }) });
};

function createLabelCommand(label: JunkLabel): MenuCommand {
  return async ({ userCommands }, selection) => {
    const { missingCount } = await userCommands.correctMessages({ label, messageIds: selection.map(({ id }) => id) });
    const counts = { count: selection.length - missingCount, missing: missingCount };
    return translate(label === "spam" ? "noticeLearnedSpam" : "noticeLearnedGood", counts);
  };
}

function createListCommand(list: ListName, by: "address" | "domain" | "ip"): MenuCommand {
  return async ({ userCommands }, selection) => {
    const added = new Set<string>();
    const unconfirmed = new Set<string>();
    for (const { id } of selection) {
      const { entry, needsConfirmation } = await userCommands.addSenderToList({ messageId: id, list, by });
      if (entry) (needsConfirmation ? unconfirmed : added).add(entry);
    }
    if (unconfirmed.size > 0) await openOptions(`lists?${new URLSearchParams({ [list]: [...unconfirmed].join(" ") })}`);
    if (added.size === 0) return unconfirmed.size > 0 ? undefined : translate("noticeNoEntry");
    return translate(list === "allow" ? "noticeAllowed" : "noticeBlocked", { entry: [...added].join(", ") });
  };
}

/** Groups of items. An item's id is the translation key of its title. */
const MESSAGE_MENU: Partial<Record<TranslationKey, MenuCommand>>[] = [
  {
    menuClassifySelected: classifySelection,
    menuLearnSpam: createLabelCommand("spam"),
    menuLearnGood: createLabelCommand("ham"),
  },
  {
    menuAllowAddress: createListCommand("allow", "address"),
    menuAllowDomain: createListCommand("allow", "domain"),
    menuAllowIp: createListCommand("allow", "ip"),
  },
  {
    menuBlockAddress: createListCommand("block", "address"),
    menuBlockDomain: createListCommand("block", "domain"),
    menuBlockIp: createListCommand("block", "ip"),
  },
];
const FOLDER_ITEM_ID = "menuClassifyFolder";

export async function createMenus(): Promise<void> {
  const { menus } = messenger;
  await menus.removeAll();
  createFilingItems();
  for (const [index, group] of MESSAGE_MENU.entries()) {
    if (index > 0) menus.create({ id: `separator${index}`, type: "separator", contexts: ["message_list"] });
    for (const id of Object.keys(group) as TranslationKey[]) {
      menus.create({ id, title: translate(id), contexts: ["message_list"] });
    }
  }
  menus.create({ id: FOLDER_ITEM_ID, title: translate(FOLDER_ITEM_ID), contexts: ["folder_pane"] });
}

export async function handleMenuClick(services: MenuDependencies, click: messenger.menus.OnClickData): Promise<void> {
  const folderId = (click as { selectedFolders?: { id?: string }[] }).selectedFolders?.[0]?.id;
  if (click.menuItemId === FOLDER_ITEM_ID && folderId) {
    return runCommand(services, async ({ dryRunService }) => {
      await dryRunService.startDryRun(folderId);
      await openOptions("training?dryRun");
      return undefined;
    });
  }
  const command =
    FILING_COMMANDS[click.menuItemId] ??
    MESSAGE_MENU.map((group) => group[click.menuItemId as TranslationKey]).find(Boolean);
  if (command && click.selectedMessages) await runCommand(services, command, click.selectedMessages);
}

export async function handleShortcut(services: MenuDependencies, name: string): Promise<void> {
  const [tab] = await messenger.tabs.query({ active: true, currentWindow: true });
  if (tab?.type !== "mail" && tab?.type !== "messageDisplay") return;
  const selected = await (tab.type === "mail"
    ? messenger.mailTabs.getSelectedMessages(tab.id)
    : messenger.messageDisplay.getDisplayedMessages(tab.id));
  await runCommand(services, name === "file-selected" ? fileToLikeliest : classifySelection, selected);
}

async function runCommand(services: MenuDependencies, command: MenuCommand, selected?: MessageList): Promise<void> {
  const selection = selected ? await collectPages(services.mailClient.iteratePages(selected)) : [];
  const text = await command(services, selection).catch((error) =>
    translate("noticeFailed", { cause: getErrorMessage(error) }),
  );
  if (text) showNotification(COMMAND_NOTIFICATION_ID, text);
}
