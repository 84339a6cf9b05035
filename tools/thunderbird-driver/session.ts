import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { LOOPBACK, tryConnect } from "./loopback.ts";
import { Marionette } from "./marionette.ts";
import { type Account, formatUserJs, PASSWORD, type Preferences } from "./preferences.ts";
import { SetupError } from "./setup-error.ts";
import { getThunderbirdPath } from "./system-packages.ts";
import type { ManagedProcess, TempEnvironment } from "./temp-environment.ts";
import { waitUntil } from "./wait-until.ts";

// biome-ignore lint/suspicious/noExplicitAny: Thunderbird publishes no types for its internals.
export type Untyped = any;

export interface ChromeScope {
  window: Untyped;
  Services: Untyped;
  MailServices: Untyped;
  ChromeUtils: Untyped;
  Cc: Untyped;
  Ci: Untyped;
  /** The nsIMsgFolder of an add-on's folder id. */
  getFolder(id: string): Untyped;
  /** Thunderbird's Extension object for the add-on, if it is running. */
  getExtension(): Untyped;
}

export interface SessionOptions {
  accounts: readonly Account[];
  preferences?: Preferences;
  headless: boolean;
  environment?: Record<string, string>;
}

const ADDON_ID = "lz-spam-filter@lz-spam-filter.invalid";
/** tsx wraps named functions in calls to `__name`, which remain when a function is serialized. */
export const NAME_SHIM = "var __name = (value) => value;";

const CHROME_SCOPE = `{
  window, Services, ChromeUtils, Cc, Ci,
  MailServices: ChromeUtils.importESModule("resource:///modules/MailServices.sys.mjs").MailServices,
  getFolder: (id) => ChromeUtils.importESModule("resource:///modules/ExtensionAccounts.sys.mjs").getFolder(id).folder,
  getExtension: () => WebExtensionPolicy.getByID("${ADDON_ID}")?.extension,
}`;

/** One Thunderbird process, controlled through Marionette, on the profile in a temporary directory. */
export class Session {
  private constructor(
    readonly mainProcess: ManagedProcess,
    readonly marionette: Marionette,
  ) {}

  static async start(tempEnvironment: TempEnvironment, options: SessionOptions): Promise<Session> {
    const profile = join(tempEnvironment.directory, "profile");
    const isNewProfile = !existsSync(profile);
    // A login before the password is stored would open a modal prompt.
    const accounts = options.accounts.map((account) =>
      isNewProfile ? { ...account, preferences: { ...account.preferences, login_at_startup: false } } : account,
    );
    await mkdir(profile, { recursive: true });
    await writeFile(join(profile, "user.js"), formatUserJs(accounts, options.preferences));

    const session = await Session.#launch(tempEnvironment, profile, options);
    await session.marionette.send("WebDriver:NewSession", {
      unhandledPromptBehavior: "ignore",
      timeouts: { script: 3_600_000 },
    });
    await session.marionette.send("Marionette:SetContext", { value: "chrome" });
    if (isNewProfile) await session.#logIn();
    return session;
  }

  static async #launch(tempEnvironment: TempEnvironment, profile: string, options: SessionOptions): Promise<Session> {
    const portFile = join(profile, "MarionetteActivePort");
    await rm(portFile, { force: true });
    const flags = ["--profile", profile, "--no-remote", "--marionette", "--remote-allow-system-access"];
    const mainProcess = tempEnvironment.spawn(
      getThunderbirdPath(),
      options.headless ? [...flags, "--headless"] : flags,
      {
        env: {
          XAUTHORITY: join(homedir(), ".Xauthority"),
          ...process.env,
          // Thunderbird and Debian's wrapper write to the home directory, regardless of --profile.
          HOME: tempEnvironment.directory,
          XDG_CACHE_HOME: tempEnvironment.directory,
          XDG_CONFIG_HOME: tempEnvironment.directory,
          TMPDIR: tempEnvironment.directory,
          MOZ_CRASHREPORTER_DISABLE: "1",
          MOZ_DISABLE_NONLOCAL_CONNECTIONS: "1",
          MOZ_REMOTE_SETTINGS_DEVTOOLS: "1",
          NO_AT_BRIDGE: "1",
          ...options.environment,
        },
      },
    );
    const socket = await waitUntil("Thunderbird to start", async () => {
      if (mainProcess.hasExited()) throw new SetupError(`Thunderbird did not start:\n${mainProcess.output.join("\n")}`);
      const port = Number(await readFile(portFile, "utf8").catch(() => ""));
      return port && tryConnect(port);
    });
    return new Session(mainProcess, new Marionette(socket));
  }

  /** Runs `code` with full privileges in the main window. It is serialized; `args` and the result are JSON. */
  async runInChrome<Args extends unknown[], Result>(
    code: (scope: ChromeScope, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    const script = `${NAME_SHIM}
      return (async () => JSON.stringify({ result: await (${code})(${CHROME_SCOPE}, ...JSON.parse(arguments[0])) }))();`;
    const response = await this.marionette.send("WebDriver:ExecuteScript", { script, args: [JSON.stringify(args)] });
    if (typeof response !== "string") throw new Error("A dialog interrupted the script.");
    return JSON.parse(response).result;
  }

  /** Starts "Get Messages" for every account, and does not wait for the download. */
  fetchNewMail(): Promise<void> {
    return this.runInChrome(({ MailServices, Ci }) => {
      for (const server of MailServices.accounts.allServers) {
        const inbox = server.rootFolder.getFolderWithFlags(Ci.nsMsgFolderFlags.Inbox);
        if (server.type !== "none" && inbox) server.getNewMessages(inbox, null, null);
      }
    });
  }

  /** Brings an IMAP folder up to date with the server. */
  async syncFolder(folderId: string): Promise<void> {
    const update = ({ window, getFolder, Ci }: ChromeScope, id: string) =>
      new Promise<boolean>((resolve) => {
        // A folder holds one URL listener, so an update that Thunderbird starts can replace this one.
        window.setTimeout(resolve, 4_000, false);
        const listener = { OnStartRunningUrl() {}, OnStopRunningUrl: () => resolve(true) };
        getFolder(id).QueryInterface(Ci.nsIMsgImapMailFolder).updateFolderWithListener(null, listener);
      });
    await waitUntil(`${folderId} to sync`, () => this.runInChrome(update, folderId));
  }

  async quit(): Promise<void> {
    const killTimer = setTimeout(this.mainProcess.kill, 60_000);
    this.marionette.send("Marionette:Quit", { flags: ["eForceQuit"] }).catch(() => {});
    await this.mainProcess.exited;
    clearTimeout(killTimer);
  }

  async #logIn(): Promise<void> {
    await this.runInChrome(
      async ({ MailServices, Services, Cc, Ci }, host, password) => {
        for (const server of MailServices.accounts.allServers) {
          if (server.type === "none") continue;
          const origin = `${server.type === "imap" ? "imap" : "mailbox"}://${host}`;
          const login = Cc["@mozilla.org/login-manager/loginInfo;1"].createInstance(Ci.nsILoginInfo);
          login.init(origin, null, origin, server.username, password, "", "");
          await Services.logins.addLoginAsync(login);
        }
      },
      LOOPBACK,
      PASSWORD,
    );
    await this.fetchNewMail();
    await waitUntil("the IMAP folders", () =>
      this.runInChrome(({ MailServices }) =>
        MailServices.accounts.allServers.every(
          (server: Untyped) => server.type !== "imap" || server.rootFolder.subFolders.length > 1,
        ),
      ),
    );
  }
}
