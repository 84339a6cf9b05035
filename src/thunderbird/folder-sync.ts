import pLimit from "p-limit";
import { type Clock, sleep } from "../lib/clock.ts";
import { getMessageCount } from "./folders.ts";
import { isSyncedAccount } from "./mail-client.ts";
import type { Folder } from "./message-header.ts";

const POLL_INTERVAL_MS = 250;
/** No event reports the end of a sync, so it counts as over once the message count has been constant this long. */
const SETTLE_MS = 2_000;
const SYNC_TIMEOUT_MS = 60_000;
/** Displaying a folder starts its sync, which continues when the tab goes on to the next folder. */
const MIN_DISPLAY_MS = 250;

/** No API syncs a folder, but displaying it does. Concurrent syncs share one background tab. */
export class FolderSync {
  private readonly tabLimit = pLimit(1);
  private tabId?: number;
  private activeSyncCount = 0;

  constructor(private readonly clock: Clock) {}

  readonly syncFolder = async (folder: Folder): Promise<void> => {
    if (!navigator.onLine || !isSyncedAccount(await messenger.accounts.get(folder.accountId, false))) return;
    this.activeSyncCount++;
    try {
      if (await this.tabLimit(() => this.displayFolder(folder.id))) await this.waitForStableCount(folder.id);
    } finally {
      if (--this.activeSyncCount === 0) await this.tabLimit(() => this.closeTab());
    }
  };

  /** Returns false if no tab can be opened, as while only a message or compose window is open. */
  private async displayFolder(displayedFolderId: string): Promise<boolean> {
    // The update fails if the user has closed the tab.
    const updatedTab =
      this.tabId !== undefined &&
      (await messenger.mailTabs.update(this.tabId, { displayedFolderId }).catch(() => undefined));
    if (!updatedTab) await this.openTab(displayedFolderId);
    if (this.tabId === undefined) return false;
    await sleep(this.clock, MIN_DISPLAY_MS);
    return true;
  }

  private async openTab(displayedFolderId: string): Promise<void> {
    await this.closeTab();
    const [activeTab] = await messenger.tabs.query({ active: true, windowType: "normal" });
    this.tabId = (await messenger.mailTabs.create({ displayedFolderId }).catch(() => undefined))?.tabId;
    if (this.tabId === undefined || !activeTab?.id) return;
    await messenger.tabs.update(activeTab.id, { active: true }).catch(console.warn);
  }

  private async closeTab(): Promise<void> {
    if (this.tabId !== undefined) await messenger.tabs.remove(this.tabId).catch(console.warn);
    this.tabId = undefined;
  }

  private async waitForStableCount(folderId: string): Promise<void> {
    const { clock } = this;
    const startedAt = clock.now();
    let [lastCount, changedAt] = [-1, startedAt];
    while (clock.now() - changedAt < SETTLE_MS && clock.now() - startedAt < SYNC_TIMEOUT_MS) {
      const count = await getMessageCount(folderId);
      if (count !== lastCount) [lastCount, changedAt] = [count, clock.now()];
      await sleep(clock, POLL_INTERVAL_MS);
    }
  }
}
