import type { Requests } from "../../src/protocol/requests.ts";
import { type ChromeScope, NAME_SHIM, type Session, type Untyped } from "./session.ts";

/**
 * Where a script runs: `background` (the event page), `message` (the message pane, privileged, with its window as
 * `content`), `hidden` (an extension page without scripts of its own), or the file name of an open page.
 */
export type PageName = "background" | "message" | "hidden" | `${string}.html`;

/** Runs in Thunderbird's main process, and evaluates `source` in the content process of `pageName`. */
async function evaluateInPage(
  { window, getExtension, ChromeUtils, Services }: ChromeScope,
  pageName: PageName,
  source: string,
) {
  const addon = getExtension();
  const listViews = () => [...addon.views];

  const openHiddenPage = async () => {
    const { ExtensionParent } = ChromeUtils.importESModule("resource://gre/modules/ExtensionParent.sys.mjs");
    const page = new ExtensionParent.HiddenExtensionPage(addon, "tab");
    addon.callOnClose({ close: () => page.shutdown() });
    await page.createBrowserElement();
    ExtensionParent.apiManager.emit("extension-browser-inserted", page.browser);
    const url = addon.baseURI.resolve("icons/icon.svg");
    page.browser.fixupAndLoadURIString(url, { triggeringPrincipal: addon.principal });
    while (page.browser.currentURI?.spec !== url || page.browser.webProgress.isLoadingDocument) {
      await new Promise((resolve) => window.setTimeout(resolve, 20));
    }
    return page.browser;
  };

  const findBrowser = async () => {
    const tabs = window.document.getElementById("tabmail");
    if (pageName === "message") return tabs.currentAboutMessage?.getMessagePaneBrowser();
    if (pageName === "hidden") {
      addon.hiddenPage ??= openHiddenPage();
      return addon.hiddenPage;
    }
    if (pageName === "background") {
      await addon.wakeupBackground();
      return listViews().find((view) => view.viewType === "background")?.xulBrowser;
    }
    return [tabs.currentTabInfo.browser, ...listViews().map((view) => view.xulBrowser)].find((browser) =>
      browser?.currentURI?.spec.startsWith(addon.baseURI.resolve(pageName)),
    );
  };

  const messageManager = (await findBrowser())?.messageManager;
  if (!messageManager) return JSON.stringify({ error: `${pageName} is not open.` });
  const topic = `lzspam:${Math.random()}`;
  const frameScript = `(async () => {
    const reply = (text) => sendAsyncMessage("${topic}", text);
    try {
      const { Sandbox } = Components.utils;
      const sandbox = ${pageName === "message"}
        ? Object.assign(Sandbox(Services.scriptSecurityManager.getSystemPrincipal()), { content })
        : Sandbox(content, { sandboxPrototype: content, wantXrays: false });
      reply(await Components.utils.evalInSandbox(${JSON.stringify(source)}, sandbox));
    } catch (error) { reply(JSON.stringify({ error: String(error) })); }
  })()`;
  return new Promise<string>((resolve) => {
    const onClosed = (closedManager: Untyped) =>
      closedManager === messageManager && finish({ data: '{"error":"The page has closed."}' });
    const finish = ({ data }: Untyped) => {
      messageManager.removeMessageListener(topic, finish);
      Services.obs.removeObserver(onClosed, "message-manager-disconnect");
      resolve(data);
    };
    messageManager.addMessageListener(topic, finish);
    Services.obs.addObserver(onClosed, "message-manager-disconnect");
    messageManager.loadFrameScript(`data:text/javascript;charset=utf-8,${encodeURIComponent(frameScript)}`, false);
  });
}

/** Runs `code` in a page. It is serialized, so it has no closure; `args` and the result must be JSON values. */
export async function runInPage<Args extends unknown[], Result>(
  session: Session,
  pageName: PageName,
  code: ((...args: Args) => Result) | string,
  ...args: Args
): Promise<Awaited<Result>> {
  const source = `${NAME_SHIM}
    (async () => JSON.stringify({ result: await (${code})(...JSON.parse(${JSON.stringify(JSON.stringify(args))})) }))()
      .catch((error) => JSON.stringify({ error: String(error) }))`;
  const { result, error } = JSON.parse(await session.runInChrome(evaluateInPage, pageName, source));
  if (error) throw new Error(error);
  return result;
}

/** Sends a request as the add-on's pages do. */
export function sendAddonRequest<Name extends keyof Requests>(
  session: Session,
  name: Name,
  ...[params]: Parameters<Requests[Name]>
) {
  const sendMessage = (request: object) =>
    messenger.runtime.sendMessage(request) as Promise<ReturnType<Requests[Name]>>;
  return runInPage(session, "hidden", sendMessage, { name, params });
}
