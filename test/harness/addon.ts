import { cp, mkdtemp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ADDON_DIRECTORY } from "../../src/cli/assets.ts";
import type { Requests } from "../../src/protocol/requests.ts";
import { readFiles, zipFiles } from "../../tools/build/zip.ts";
import { type PageName, runInPage, sendAddonRequest } from "../../tools/thunderbird-driver/page-script.ts";
import type { Untyped } from "../../tools/thunderbird-driver/session.ts";
import { waitUntil } from "../../tools/thunderbird-driver/wait-until.ts";
import { Page } from "./page.ts";
import type { Thunderbird } from "./thunderbird.ts";

declare const content: Untyped;

/** Controls the add-on in one Thunderbird. */
export class Addon {
  readonly options = new Page(this, "options.html");
  readonly popup = new Page(this, "popup.html");

  constructor(private readonly thunderbird: Thunderbird) {}

  /** Installs the add-on permanently. `path` is an xpi, or a directory that is zipped into one. */
  async install(path = fileURLToPath(ADDON_DIRECTORY)): Promise<void> {
    const xpi = path.endsWith(".xpi") ? path : join(this.thunderbird.tempEnvironment.directory, "addon.xpi");
    if (xpi !== path) await writeFile(xpi, zipFiles(readFiles(path), 0));
    await this.thunderbird.session.marionette.send("Addon:Install", { path: xpi, temporary: false });
    await this.waitUntilStarted();
  }

  /** Installs a copy of the built add-on. `edits` maps a file name to a function from its text to the new text. */
  async installModified(edits: Record<string, (text: string) => string>): Promise<void> {
    const directory = await mkdtemp(join(this.thunderbird.tempEnvironment.directory, "addon-"));
    await cp(ADDON_DIRECTORY, directory, { recursive: true });
    for (const [name, edit] of Object.entries(edits)) {
      await writeFile(join(directory, name), edit(await readFile(join(directory, name), "utf8")));
    }
    await this.install(directory);
  }

  async waitUntilStarted(): Promise<void> {
    await waitUntil("the add-on to start", async () =>
      ["running", "stopped"].includes(await this.getBackgroundState()),
    );
  }

  /** Returns the state of the event page without waking it. */
  getBackgroundState(): Promise<"running" | "stopped" | "starting" | "suspending"> {
    return this.thunderbird.runInChrome(({ getExtension }) => getExtension()?.backgroundState ?? "starting");
  }

  /** Terminates the event page, as the idle timeout of 30 s does. */
  async suspend(): Promise<void> {
    await waitUntil("the event page to stop", async () => {
      await this.thunderbird.runInChrome(({ getExtension }) =>
        getExtension().terminateBackground({ disableResetIdleForTest: true }),
      );
      return (await this.getBackgroundState()) === "stopped";
    });
  }

  /** `code` is serialized, so it has no closure; `args` and the result must be JSON values. */
  run<Args extends unknown[], Result>(pageName: PageName, code: ((...args: Args) => Result) | string, ...args: Args) {
    return runInPage(this.thunderbird.session, pageName, code, ...args);
  }

  /** Sends a request as a page does. For a request with a Blob, use `run("hidden", ...)`. */
  sendRequest<Name extends keyof Requests>(name: Name, ...query: Parameters<Requests[Name]>) {
    return sendAddonRequest(this.thunderbird.session, name, ...query);
  }

  /** Waits for the events that are already queued. `markReviewed` runs in the same queue, and here changes nothing. */
  waitForEventQueue(): Promise<void> {
    return this.sendRequest("markReviewed", { fingerprints: [] });
  }

  /** Waits until the example counts reach `minCounts` and no training job is running. */
  async waitUntilTrained(minCounts: { spam?: number; ham?: number }, timeoutMs?: number): Promise<void> {
    const isTrained = async () => {
      const { exampleCounts: learned, progress } = await this.sendRequest("getTrainingStatus");
      return !progress && learned.spam >= (minCounts.spam ?? 0) && learned.ham >= (minCounts.ham ?? 0);
    };
    await waitUntil(`example counts of at least ${JSON.stringify(minCounts)}`, isTrained, timeoutMs);
  }

  /** Returns the values of an IndexedDB object store whose JSON contains `text`. */
  readStore<Value>(storeName: string, text = ""): Promise<Value[]> {
    const escapedText = JSON.stringify(JSON.stringify(text).slice(1, -1));
    const filter = `(values) => values.filter((value) => JSON.stringify(value)?.includes(${escapedText}))`;
    return this.runInStore(storeName, "(store) => store.getAll()", filter);
  }

  /** `createRequest` and `mapResult` are function sources: object store -> IDBRequest, and its result -> return value. */
  runInStore<Result>(storeName: string, createRequest: string, mapResult = "(result) => result"): Promise<Result> {
    const code = `(name) => new Promise((resolve, reject) => {
      const openRequest = indexedDB.open("lz-spam-filter");
      openRequest.onerror = () => reject(openRequest.error);
      openRequest.onsuccess = ({ target: { result: database } }) => {
        const transaction = database.transaction(name, "readwrite");
        const request = (${createRequest})(transaction.objectStore(name));
        transaction.oncomplete = () => resolve(request?.result);
        transaction.onabort = () => reject(transaction.error);
        database.close();
      };
    }).then(${mapResult})`;
    return this.run("hidden", code, storeName) as Promise<Result>;
  }

  /** Waits until the message is in `folderId`, and returns its WebExtension message id. */
  findMessageId(folderId: string, subject: string): Promise<number> {
    const findId = async (query: object, expectedSubject: string) => {
      const { messages } = (await messenger.messages.query(query)) as messenger.messages.MessageList;
      return messages.find((header) => header.subject === expectedSubject)?.id;
    };
    return waitUntil(`"${subject}" in ${folderId}`, () => this.run("hidden", findId, { folderId, subject }, subject));
  }

  /** Opens a page such as "options.html#review" in a new tab. */
  async openTab(url: string): Promise<void> {
    await this.run("background", (page) => messenger.tabs.create({ url: page }), url);
    await this.#waitUntilLoaded(url.replace(/[#?].*/, "") as PageName);
  }

  /** Closes all tabs except the first. */
  closeTabs(): Promise<void> {
    return this.thunderbird.runInChrome(
      ({ window }) => void window.document.getElementById("tabmail").closeOtherTabs(0),
    );
  }

  /** Clicks the add-on's button on the message that is on display. */
  async openPopup(): Promise<void> {
    await waitUntil("the add-on's button", () =>
      this.thunderbird.runInChrome(({ window }) => {
        const { document } = window.document.getElementById("tabmail").currentAboutMessage;
        const button = document.querySelector('[id$="messageDisplayAction-toolbarbutton"]');
        button?.click();
        return Boolean(button);
      }),
    );
    await this.#waitUntilLoaded("popup.html");
  }

  async closePopup(): Promise<void> {
    await this.run("popup.html", () => void setTimeout(() => window.close())).catch(() => {});
    await waitUntil("the popup to close", async () => !(await this.run("popup.html", () => true).catch(() => false)));
  }

  /** Returns the badge texts of the message display button (`verdict`) and the toolbar button (`review`). */
  getBadges(): Promise<{ verdict: string; review: string }> {
    return this.run("background", async () => {
      const [tab] = await messenger.tabs.query({ type: "mail" });
      const verdict = await messenger.messageDisplayAction.getBadgeText({ tabId: tab?.id });
      return { verdict, review: await messenger.action.getBadgeText({}) };
    });
  }

  /** Returns the banner's text, or "" if there is no banner. First clicks the button labeled `button`, if given. */
  getBannerText(button?: string): Promise<string> {
    const readBanner = (name?: string) => {
      // Only privileged code can look into a closed shadow root.
      const root = content.document.body?.firstElementChild?.openOrClosedShadowRoot;
      [...(root?.querySelectorAll("button") ?? [])].find(({ textContent }) => textContent === name)?.click();
      return root?.querySelector("p").textContent ?? "";
    };
    return this.run("message", readBanner, button);
  }

  /** Returns the add-on's uncaught errors and `console.error` lines since Thunderbird started. */
  getErrors(): string[] {
    const { output } = this.thunderbird.session.mainProcess;
    return output.filter((line) => /^(JavaScript error|console\.error).*moz-extension:/.test(line));
  }

  async #waitUntilLoaded(page: PageName): Promise<void> {
    await waitUntil(`${page} to load`, () =>
      this.run(page, () => document.readyState === "complete").catch(() => false),
    );
  }
}
