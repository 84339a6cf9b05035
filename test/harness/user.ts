import { readFile } from "node:fs/promises";
import type { Untyped } from "../../tools/thunderbird-driver/session.ts";
import { waitUntil } from "../../tools/thunderbird-driver/wait-until.ts";
import type { Thunderbird } from "./thunderbird.ts";

/** Simulates user input in Thunderbird's main window. */
export class User {
  constructor(private readonly thunderbird: Thunderbird) {}

  /** Shows the folder in the first tab, and selects these messages. A single one is displayed. */
  async selectMessages(folderId: string, ...subjects: string[]): Promise<void> {
    await waitUntil(`${subjects.join(", ")} in ${folderId}`, () =>
      this.thunderbird.runInChrome(
        async ({ window, getFolder }, id, expectedSubjects) => {
          const tabs = window.document.getElementById("tabmail");
          tabs.switchToTab(0);
          const pane = tabs.currentAbout3Pane;
          if (pane.gFolder !== getFolder(id)) {
            pane.displayFolder(getFolder(id));
            // A folder emits no message events while it opens. A real user is slower than that.
            await new Promise((resolve) => window.setTimeout(resolve, 400));
          }
          if (pane.gFolder !== getFolder(id) || !pane.gDBView) return false;
          const rows = Array.from({ length: pane.gDBView.rowCount }, (_, row) => row).filter((row) =>
            expectedSubjects.includes(pane.gDBView.getMsgHdrAt(row).mime2DecodedSubject),
          );
          if (rows.length < expectedSubjects.length) return false;
          pane.threadTree.selectedIndices = rows;
          pane.threadTree.table.body.focus();
          return true;
        },
        folderId,
        subjects,
      ),
    );
  }

  /** Runs a command on the selection: "cmd_markAsJunk" (J), "cmd_markAsNotJunk", "cmd_archive", "cmd_delete" and so on. */
  runCommand(name: string): Promise<void> {
    return this.thunderbird.runInChrome(({ window }, command) => void window.goDoCommand(command), name);
  }

  /** Moves the selection, as dragging it to the folder does. */
  dragTo(folderId: string): Promise<void> {
    return this.thunderbird.runInChrome(({ window, getFolder }, id) => {
      window.document
        .getElementById("tabmail")
        .currentAbout3Pane.commandController.doCommand("cmd_moveMessage", getFolder(id));
    }, folderId);
  }

  /** Opens the menu of the selected messages or of the shown folder, and picks the add-on's item. It needs a screen. */
  async pickFromMenu(target: "messages" | "folder", title: string): Promise<void> {
    await this.thunderbird.runInChrome(
      async ({ window }, menuTarget, label) => {
        const pane = window.document.getElementById("tabmail").currentAbout3Pane;
        const openAndWait = (popup: Untyped, open: () => void) =>
          new Promise((resolve) => {
            popup.addEventListener("popupshown", resolve, { once: true });
            open();
          });
        const menu = pane.document.getElementById(menuTarget === "folder" ? "folderPaneContext" : "mailContext");
        const row =
          menuTarget === "folder"
            ? pane.folderTree.selectedRow.querySelector(".name")
            : pane.threadTree.getRowAtIndex(pane.threadTree.selectedIndex);
        const { x, y } = row.getBoundingClientRect();
        const position = { screenX: pane.mozInnerScreenX + x + 20, screenY: pane.mozInnerScreenY + y + 10 };
        await openAndWait(menu, () =>
          row.dispatchEvent(new pane.MouseEvent("contextmenu", { bubbles: true, button: 2, ...position })),
        );
        const findItem = () =>
          [...menu.querySelectorAll("menuitem")].find((menuItem: Untyped) => menuItem.label === label);
        // The add-on adds its folders after the menu has opened.
        for (let attempt = 0; attempt < 200 && !findItem(); attempt++) {
          await new Promise((resolve) => window.setTimeout(resolve, 50));
        }
        const item = findItem();
        const { parentNode: popup } = item;
        if (popup !== menu) await openAndWait(popup, () => popup.parentNode.openMenu(true));
        popup.activateItem(item);
      },
      target,
      title,
    );
  }

  /** Presses keys together, such as ("\uE00A", "\uE008", "j") for Alt+Shift+J. The codes are WebDriver's. */
  async pressKeys(...keys: string[]): Promise<void> {
    const createKeyActions = (type: string, values: string[]) => values.map((value) => ({ type, value }));
    const actions = [...createKeyActions("keyDown", keys), ...createKeyActions("keyUp", keys.toReversed())];
    await this.thunderbird.session.marionette.send("WebDriver:PerformActions", {
      actions: [{ type: "key", id: "keyboard", actions }],
    });
  }

  /** Returns the bytes of the file that a page has downloaded. */
  waitForDownload(): Promise<Buffer> {
    const readDownload = () => readFile(this.thunderbird.downloadPath).catch(() => Buffer.of());
    return waitUntil("the download", () => readDownload().then((bytes) => bytes.length > 0 && bytes));
  }

  /** The text of the latest desktop notification. */
  getLastNotification(): Promise<string | undefined> {
    return this.thunderbird.runInChrome(({ window }) => window.notifications.at(-1));
  }

  setTheme(theme: "light" | "dark"): Promise<void> {
    return this.thunderbird.runInChrome(async ({ ChromeUtils, Services }, name) => {
      const { AddonManager } = ChromeUtils.importESModule("resource://gre/modules/AddonManager.sys.mjs");
      Services.prefs.setIntPref("ui.systemUsesDarkTheme", name === "dark" ? 1 : 0);
      await (await AddonManager.getAddonByID(`thunderbird-compact-${name}@mozilla.org`)).enable();
    }, theme);
  }

  /** Restarts the add-on with `locale`, such as "zh-CN". Thunderbird's own text stays English. */
  async setLocale(locale: string): Promise<void> {
    const isInstalled = await this.thunderbird.runInChrome(async ({ Services, ChromeUtils, getExtension }, name) => {
      const { AddonManager } = ChromeUtils.importESModule("resource://gre/modules/AddonManager.sys.mjs");
      const addon = getExtension() && (await AddonManager.getAddonByID(getExtension().id));
      await addon?.disable();
      Services.locale.availableLocales = [...new Set([name, "en-US"])];
      Services.locale.requestedLocales = [name];
      await addon?.enable();
      return Boolean(addon);
    }, locale);
    if (isInstalled) await this.thunderbird.addon.waitUntilStarted();
  }

  resizeWindow(width: number, height: number): Promise<void> {
    return this.thunderbird.runInChrome(
      ({ window }, ...size) => {
        window.moveTo(0, 0);
        window.resizeTo(...size);
      },
      width,
      height,
    );
  }
}
