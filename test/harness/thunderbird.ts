import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type Account,
  getAccountId,
  LOCAL_ACCOUNT_ID,
  type Preferences,
} from "../../tools/thunderbird-driver/preferences.ts";
import { type ChromeScope, Session } from "../../tools/thunderbird-driver/session.ts";
import { TempEnvironment } from "../../tools/thunderbird-driver/temp-environment.ts";
import { Addon } from "./addon.ts";
import { installDesktopMocks } from "./desktop-mocks.ts";
import { SCREEN_SIZE, Screen } from "./screen.ts";
import { User } from "./user.ts";

export interface ThunderbirdOptions {
  accounts?: Account[];
  preferences?: Preferences;
  /** On unless false, as in Mozilla's builds. Debian's has it off. */
  jit?: boolean;
  /** Off unless true. */
  builtInFilter?: boolean;
  /** Use a virtual display instead of headless mode. */
  screen?: boolean;
}

/** A Thunderbird with a temporary profile. The object remains valid across restarts. */
export class Thunderbird {
  readonly tempEnvironment = new TempEnvironment("thunderbird");
  readonly profile = join(this.tempEnvironment.directory, "profile");
  readonly downloadPath = join(this.tempEnvironment.directory, "download");
  readonly addon = new Addon(this);
  readonly user = new User(this);
  screen?: Screen;
  session!: Session;

  constructor(private options: ThunderbirdOptions) {}

  /** Starts Thunderbird, also after `quit` or `kill`. `changes` override the earlier options. */
  async start(changes?: ThunderbirdOptions): Promise<void> {
    this.options = { ...this.options, ...changes };
    const { accounts = [], preferences, jit = true, builtInFilter = false, screen } = this.options;
    if (screen) this.screen ??= await Screen.start(this.tempEnvironment);
    this.session = await Session.start(this.tempEnvironment, {
      accounts,
      preferences: {
        "javascript.options.baselinejit": jit,
        "mail.server.default.spamLevel": builtInFilter ? 100 : 0,
        ...preferences,
      },
      headless: !this.screen,
      environment: this.screen?.environment,
    });
    if (process.env.SHOW_CONSOLE) this.session.mainProcess.child.stdout?.pipe(process.stderr, { end: false });
    await this.runInChrome(installDesktopMocks, this.downloadPath);
    if (this.screen) await this.user.resizeWindow(...SCREEN_SIZE);
    if (await this.runInChrome(({ getExtension }) => Boolean(getExtension()))) await this.addon.waitUntilStarted();
  }

  quit(): Promise<void> {
    return this.session.quit();
  }

  /** Sends SIGKILL to all of its processes. */
  kill(): Promise<void> {
    return this.session.mainProcess.kill();
  }

  async restart(changes?: ThunderbirdOptions): Promise<void> {
    await this.quit();
    await this.start(changes);
  }

  /** Kills Thunderbird and deletes the profile. */
  stop(): Promise<void> {
    return this.tempEnvironment.dispose();
  }

  runInChrome<Args extends unknown[], Result>(code: (scope: ChromeScope, ...args: Args) => Result, ...args: Args) {
    return this.session.runInChrome(code, ...args);
  }

  /** Returns the id of the account of `user`: by default the first account, and Local Folders for "local". */
  getAccountId(user?: string): string {
    const index = (this.options.accounts ?? []).findIndex((account) => account.user === (user ?? account.user));
    return index < 0 ? LOCAL_ACCOUNT_ID : getAccountId(index);
  }

  /** The Inbox's path is "INBOX" over IMAP and "Inbox" over POP3. */
  getFolderId(path: string, user?: string): string {
    return `${this.getAccountId(user)}://${path}`;
  }

  fetchNewMail(): Promise<void> {
    return this.session.fetchNewMail();
  }

  syncFolder(folderId: string): Promise<void> {
    return this.session.syncFolder(folderId);
  }

  /** Drops an internal event of Thunderbird's extension API, such as "folder-info-changed", until `restoreEvents`. */
  suppressEvent(eventName: string): Promise<void> {
    return this.runInChrome(({ window, ChromeUtils }, suppressedName) => {
      const { ExtensionCommon } = ChromeUtils.importESModule("resource://gre/modules/ExtensionCommon.sys.mjs");
      const { prototype } = ExtensionCommon.EventEmitter;
      const { emit } = prototype;
      let droppedCount = 0;
      prototype.emit = function (name: string, ...args: unknown[]) {
        if (name !== suppressedName) return emit.call(this, name, ...args);
        droppedCount++;
      };
      window.restoreEvents = () => {
        prototype.emit = emit;
        return droppedCount;
      };
    }, eventName);
  }

  /** Returns the number of events that `suppressEvent` dropped. */
  restoreEvents(): Promise<number> {
    return this.runInChrome(({ window }) => window.restoreEvents());
  }

  /** Captures the virtual display, including menus and popups, or in headless mode the main window. */
  async saveScreenshot(file: string): Promise<void> {
    if (this.screen) return this.screen.capture(file);
    const png = await this.session.marionette.send("WebDriver:TakeScreenshot", { full: false });
    await writeFile(file, String(png), "base64");
  }
}

/** When it resolves, the IMAP folders are known and each IMAP Inbox is synced. The add-on is not yet installed. */
export async function startThunderbird(options: ThunderbirdOptions = {}): Promise<Thunderbird> {
  const thunderbird = new Thunderbird(options);
  try {
    await thunderbird.start();
    for (const { type, user } of options.accounts ?? []) {
      if (type === "imap") await thunderbird.syncFolder(thunderbird.getFolderId("INBOX", user));
    }
    return thunderbird;
  } catch (error) {
    await thunderbird.stop();
    throw error;
  }
}
