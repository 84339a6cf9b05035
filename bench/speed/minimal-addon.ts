import type { Thunderbird } from "../../test/harness/index.ts";

/** The whole event page. It fetches each new message, and moves those whose Message-ID is in `spamIds`. */
function runEventPage(spamIds: string[], junkFolderId: string): void {
  const spamIdSet = new Set(spamIds);
  const { messages: api } = messenger;
  api.onNewMailReceived.addListener(async (_folder, firstPage) => {
    let page: typeof firstPage | undefined = firstPage;
    while (page) {
      await Promise.all(page.messages.map(({ id }) => api.getRaw(id, { data_format: "BinaryString" })));
      const ids = page.messages.filter(({ headerMessageId }) => spamIdSet.has(headerMessageId)).map(({ id }) => id);
      if (ids.length > 0) await api.move(ids, junkFolderId);
      page = page.id ? await api.continueList(page.id) : undefined;
    }
  });
}

/** Installs the least that any filter add-on has to do, as a lower bound. It sets no tag and stores nothing. */
export function installMinimalAddon(thunderbird: Thunderbird, spamIds: readonly string[]): Promise<void> {
  const args = JSON.stringify([spamIds, thunderbird.getFolderId("Junk")]);
  return thunderbird.addon.installModified({ "background.js": () => `(${runEventPage})(...${args});` });
}
