// Connects Thunderbird's events to the app. Only listeners that are added synchronously wake a suspended page.
import { hideFilingItems, updateFilingItems } from "./app-ui/filing-menu.ts";
import { handleMenuClick, handleShortcut } from "./app-ui/menus.ts";
import { handleNotificationClick } from "./app-ui/notifications.ts";
import { openOptions } from "./app-ui/open-options.ts";
import { createApp } from "./create-app.ts";
import { createThunderbirdPlatform } from "./thunderbird-platform.ts";

const { accounts, action, addressBooks, alarms, commands, folders, menus, messageDisplay, messages, runtime } =
  messenger;
const { services, listeners, handleRequest, start } = createApp(createThunderbirdPlatform());

/** Logs the errors of `listener`. Its parameters are not checked, as the published types make most fields optional. */
function addListener(
  event: { addListener(...args: never[]): void },
  listener: (...args: never[]) => unknown,
  ...options: unknown[]
): void {
  const run = async (...args: never[]) => listener(...args);
  event.addListener(...([(...args: never[]) => void run(...args).catch(console.error), ...options] as never[]));
}

addListener(runtime.onInstalled, ({ reason }: { reason: string }) => reason === "install" && openOptions());
addListener(runtime.onStartup, () => undefined);
addListener(accounts.onCreated, listeners.onAccountCreated);
addListener(alarms.onAlarm, listeners.onAlarm);

const monitorAllFolders = true;
addListener(messages.onNewMailReceived, listeners.onNewMail, monitorAllFolders);
addListener(messages.onMoved, listeners.onMoved);
addListener(messages.onCopied, listeners.onCopied);
addListener(messages.onUpdated, listeners.onUpdated);
addListener(messages.onDeleted, listeners.onDeleted);
addListener(messenger.mailTabs.onSelectedMessagesChanged, listeners.onSelectionChanged);
addListener(folders.onFolderInfoChanged, listeners.onFolderInfoChanged);
addListener(folders.onCreated, listeners.onFolderCreated);
addListener(folders.onCreated, listeners.onFoldersChanged);
addListener(folders.onDeleted, listeners.onFoldersChanged);
addListener(folders.onRenamed, listeners.onFolderRenamed);
addListener(folders.onMoved, listeners.onFolderRenamed);

const { contacts } = addressBooks;
const contactEvents = [contacts.onCreated, contacts.onManyCreated, contacts.onUpdated, contacts.onDeleted];
for (const event of [...contactEvents, addressBooks.onCreated, addressBooks.onDeleted]) {
  if (event) addListener(event, listeners.onContactsChanged);
}

addListener(menus.onClicked, (click: messenger.menus.OnClickData) => handleMenuClick(services, click));
addListener(menus.onShown, (info: messenger.menus.OnClickData) => updateFilingItems(services, info.selectedMessages));
addListener(menus.onHidden, hideFilingItems);
addListener(commands.onCommand, (name: string) => handleShortcut(services, name));
addListener(action.onClicked, async () =>
  openOptions((await services.failureLog.listLasting()).length > 0 ? "overview" : "review"),
);
addListener(messenger.notifications.onClicked, handleNotificationClick);
addListener(messageDisplay.onMessagesDisplayed, listeners.onMessagesDisplayed);
runtime.onMessage.addListener((request, sender) => handleRequest(request, sender.tab?.id));

start().catch(console.error);
