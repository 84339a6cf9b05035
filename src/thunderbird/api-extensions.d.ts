// Manifest V3 calls that the published types, made for Thunderbird 127, lack.
declare namespace messenger.mailTabs {
  function create(properties: { displayedFolderId: string }): Promise<{ tabId: number }>;
  function update(tabId: number, properties: { displayedFolderId: string }): Promise<{ tabId: number }>;
}

declare namespace messenger.scripting.messageDisplay {
  function registerScripts(scripts: { id: string; js: string[] }[]): Promise<void>;
  function getRegisteredScripts(): Promise<{ id: string }[]>;
}

declare namespace messenger.addressBooks.contacts {
  function list(addressBookId: string): Promise<{ vCard?: string }[]>;
  const onCreated: WebExtEvent<() => void>;
  /** Since Thunderbird 149, in place of `onCreated` for a sync of over 25 contacts. */
  const onManyCreated: WebExtEvent<() => void> | undefined;
  const onUpdated: WebExtEvent<() => void>;
  const onDeleted: WebExtEvent<() => void>;
}

declare namespace messenger.alarms {
  function create(name: string, schedule: { periodInMinutes: number } | { when: number }): void;
  const onAlarm: WebExtEvent<(alarm: { name: string }) => void>;
}

declare namespace messenger.messageDisplay {
  function getDisplayedMessages(tabId: number | undefined): Promise<messenger.messages.MessageList>;
}
