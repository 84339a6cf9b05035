import { lazyAsync } from "../lib/lazy.ts";
import type { Settings } from "../policy/settings.ts";
import { isDiskFull } from "../storage/database.ts";
import type { Dependencies } from "./services.ts";

export class SettingsService {
  /** Resolves with the same object until the settings change. */
  readonly getSettings = lazyAsync(() => this.services.stateStore.getSettings());

  constructor(private readonly services: Dependencies<"stateStore" | "jobRunner" | "scheduler">) {}

  async updateSettings(getChanges: (settings: Settings) => Partial<Settings>): Promise<Settings> {
    await this.services.stateStore.updateSettings(getChanges).catch((error) => {
      if (isDiskFull(error)) this.services.jobRunner.reportError(error);
      throw error;
    });
    return this.reloadSettings();
  }

  reloadSettings(): Promise<Settings> {
    this.getSettings.reset();
    // The settings determine which folders are watched.
    this.services.scheduler.schedule("reconcile", 0);
    this.services.scheduler.schedule("checkFolders", 0);
    return this.getSettings();
  }
}
