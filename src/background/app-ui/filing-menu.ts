// The items of the message list's menu that file mail. They are hidden unless sorting is on.
import { formatFilingResult } from "../../i18n/filing-text.ts";
import { translate } from "../../i18n/translate.ts";
import type { MessageHeader, MessageList } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";

export type FilingDependencies = Dependencies<"eventPage" | "settingsService" | "filingCommands" | "userCommands">;
type FilingCommand = (services: FilingDependencies, selection: MessageHeader[]) => Promise<string | undefined>;

const FOLDER_ITEM_IDS = ["fileInto0", "fileInto1", "fileInto2"];
const [LIKELIEST_ITEM_ID, UNDO_ITEM_ID, SEPARATOR_ID] = [
  "menuFileLikeliest",
  "menuUndoFiling",
  "filingSeparator",
] as const;

/** In session storage, as the event page may be suspended while the menu is open. */
const SESSION_KEYS = { folderIds: "filingMenuFolderIds", batchId: "lastFilingBatchId" };

async function fileSelection(
  services: FilingDependencies,
  selection: MessageHeader[],
  folderId?: string,
): Promise<string> {
  const result = await services.filingCommands.fileMessages(
    selection.map(({ id }) => id),
    folderId,
  );
  if (result.filedCount > 0) await services.eventPage.setSessionValue(SESSION_KEYS.batchId, result.batchId);
  return formatFilingResult(result);
}

export const fileToLikeliest: FilingCommand = async (services, selection) => {
  const { sortingSets } = await services.settingsService.getSettings();
  const isOffering = sortingSets.some(
    ({ accountId, folders }) =>
      selection.some(({ folder }) => folder.accountId === accountId) && folders.some(({ mode }) => mode !== "off"),
  );
  if (selection.length === 0) return undefined;
  return isOffering ? fileSelection(services, selection) : translate("noticeSortingOff");
};

function createFolderCommand(index: number): FilingCommand {
  return async (services, selection) => {
    const folderIds = (await services.eventPage.getSessionValue(SESSION_KEYS.folderIds)) as string[] | undefined;
    return folderIds?.[index] && fileSelection(services, selection, folderIds[index]);
  };
}

const undoFiling: FilingCommand = async ({ eventPage, userCommands }) => {
  const batchId = (await eventPage.getSessionValue(SESSION_KEYS.batchId)) as string | undefined;
  if (!batchId) return undefined;
  const { restoredCount, missingCount } = await userCommands.undoMoves({ batchId });
  if (missingCount === 0) await eventPage.setSessionValue(SESSION_KEYS.batchId, undefined);
  const first = translate("noticeFilingUndone", { count: restoredCount });
  if (missingCount === 0) return first;
  return translate("twoSentences", { first, second: translate("noticeNotFiled", { count: missingCount }) });
};

/** By menu item id. */
export const FILING_COMMANDS: Record<string, FilingCommand> = {
  ...Object.fromEntries(FOLDER_ITEM_IDS.map((id, index) => [id, createFolderCommand(index)])),
  [LIKELIEST_ITEM_ID]: fileToLikeliest,
  [UNDO_ITEM_ID]: undoFiling,
};

export function createFilingItems(): void {
  const createItem = (properties: messenger.menus._CreateCreateProperties) =>
    messenger.menus.create({ ...properties, contexts: ["message_list"], visible: false });
  for (const id of FOLDER_ITEM_IDS) createItem({ id, title: translate("fileInto") });
  for (const id of [LIKELIEST_ITEM_ID, UNDO_ITEM_ID]) createItem({ id, title: translate(id) });
  createItem({ id: SEPARATOR_ID, type: "separator" });
}

/** Shows the likeliest folders of `selected` in the open menu. */
export async function updateFilingItems(
  services: FilingDependencies,
  selected: MessageList | undefined,
): Promise<void> {
  const { eventPage, settingsService, filingCommands } = services;
  if (!selected || (await settingsService.getSettings()).sortingSets.length === 0) return;
  const { menus } = messenger;
  const [suggestions, batchId] = await Promise.all([
    filingCommands.suggestFolders(selected.messages.map(({ id }) => id)),
    eventPage.getSessionValue(SESSION_KEYS.batchId),
  ]);
  await eventPage.setSessionValue(
    SESSION_KEYS.folderIds,
    suggestions.map(({ folderId }) => folderId),
  );
  const isMultiple = selected.messages.length > 1;
  await Promise.all([
    ...FOLDER_ITEM_IDS.map((id, index) => {
      const { name = "", isCurrent = false } = suggestions[index] ?? {};
      // In a title, a single ampersand marks the access key.
      const title = translate("menuFileInto", { folder: name }).replaceAll("&", "&&");
      return menus.update(id, { title, visible: index < suggestions.length, enabled: !isCurrent });
    }),
    menus.update(LIKELIEST_ITEM_ID, { visible: isMultiple }),
    menus.update(UNDO_ITEM_ID, { visible: Boolean(batchId) }),
    menus.update(SEPARATOR_ID, { visible: suggestions.length > 0 || isMultiple || Boolean(batchId) }),
  ]);
  await menus.refresh();
}

/** Without this, the next menu would start with the folders of this selection. */
export async function hideFilingItems(): Promise<void> {
  const ids = [...Object.keys(FILING_COMMANDS), SEPARATOR_ID];
  await Promise.all(ids.map((id) => messenger.menus.update(id, { visible: false })));
}
