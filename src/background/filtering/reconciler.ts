import pLimit from "p-limit";
import { MINUTE_MS } from "../../lib/duration.ts";
import { getErrorMessage } from "../../lib/errors.ts";
import { isDiskFull } from "../../storage/database.ts";
import type { Folder } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";

/** A sync shows a tab for a moment, so it is rate-limited. */
const MIN_JUNK_SYNC_INTERVAL_MS = 10 * MINUTE_MS;
const RETRY_DELAY_MS = 2 * MINUTE_MS;

/** Catches up on the changes that no event has reported, and on the work in the outbox. */
export class Reconciler {
  /** Makes reading and writing the time of the last sync atomic. */
  private readonly throttleLimit = pLimit(1);

  constructor(
    private readonly services: Dependencies<
      | "clock"
      | "eventPage"
      | "mailClient"
      | "scheduler"
      | "eventQueue"
      | "failureLog"
      | "folderService"
      | "jobRunner"
      | "sortingSync"
      | "eventProcessor"
      | "outboxProcessor"
      | "sentMailIndex"
      | "rebuildBacklog"
      | "folderWatcher"
      | "junkKeywordScanner"
    >,
  ) {
    services.scheduler.setHandler("reconcile", () => this.reconcile());
    services.scheduler.setHandler("periodicMaintenance", () => this.runPeriodicMaintenance());
  }

  async reconcile({ isPeriodic = false } = {}): Promise<void> {
    const { failureLog } = this.services;
    try {
      await this.scanAll(isPeriodic);
    } catch (error) {
      this.services.scheduler.schedule("reconcile", RETRY_DELAY_MS);
      await failureLog.report("reconcileFailed", "", getErrorMessage(error));
      throw error;
    }
    await failureLog.resolve("reconcileFailed");
  }

  private scanAll(isPeriodic: boolean): Promise<void> {
    const { eventQueue, outboxProcessor, sentMailIndex, folderWatcher } = this.services;
    return eventQueue.add(async () => {
      const folders = await folderWatcher.updateWatchedFolders();
      await outboxProcessor.retryTasks().catch(console.error);
      await sentMailIndex.processReplies();
      await this.services.rebuildBacklog.classifyIfRebuilt().catch(console.error);
      for (const folder of folders) await this.scanFolder(folder);
      await this.services.junkKeywordScanner.scanFolders(folders, { isPeriodic }).catch(console.error);
    });
  }

  private async scanFolder(folder: Folder): Promise<void> {
    const { mailClient, failureLog, folderWatcher } = this.services;
    try {
      const unavailableCount = await folderWatcher.scanFolder(folder);
      await failureLog.resolve("filteringFailed", folder.id);
      if (unavailableCount > 0 && mailClient.isOnline()) await failureLog.report("mailUnreadable", folder.id);
      else await failureLog.resolve("mailUnreadable", folder.id);
    } catch (error) {
      console.error(error);
      await (isDiskFull(error)
        ? failureLog.report("diskFull")
        : failureLog.report("filteringFailed", folder.id, getErrorMessage(error)));
    }
  }

  async runPeriodicMaintenance(): Promise<void> {
    const { eventQueue, outboxProcessor, eventProcessor } = this.services;
    await this.reconcile({ isPeriodic: true });
    this.services.scheduler.schedule("checkFolders", 0);
    await eventQueue.add(() => outboxProcessor.trainRetainedMail());
    await eventQueue.add(() => eventProcessor.pruneRecords());
    this.services.sortingSync.syncFolders().catch(this.services.jobRunner.reportError);
    this.services.scheduler.schedule("scanJunk", 0);
  }

  /** Mail that disappears from an Inbox may have been junked on another device, which only a sync of Junk reveals. */
  async syncJunkFolderThrottled(accountId: string): Promise<void> {
    const { clock, eventPage, mailClient, folderService } = this.services;
    const isDue = await this.throttleLimit(async () => {
      // A session value outlives the suspension of the page.
      const key = `junkSyncedAt ${accountId}`;
      if (clock.now() - Number((await eventPage.getSessionValue(key)) ?? 0) < MIN_JUNK_SYNC_INTERVAL_MS) return false;
      await eventPage.setSessionValue(key, clock.now());
      return true;
    });
    if (!isDue) return;
    const junkFolder = await folderService.findJunkFolder(accountId);
    if (junkFolder) await mailClient.syncFolder(junkFolder);
  }
}
