// Mocks of the two desktop services that the add-on uses: notifications and the save dialog.
import type { ChromeScope, Untyped } from "../../tools/thunderbird-driver/session.ts";

/** Runs in Thunderbird. Notification texts are appended to `window.notifications`, and a download is saved at `downloadPath`. */
export function installDesktopMocks(
  { window, Services, ChromeUtils, Cc, Ci }: ChromeScope,
  downloadPath: string,
): void {
  const registerMock = (contractId: string, interfaceName: string, methods: object) => {
    const service = { ...methods, QueryInterface: ChromeUtils.generateQI([interfaceName]) };
    const factory = { createInstance: (id: Untyped) => service.QueryInterface(id) };
    window.Components.manager
      .QueryInterface(Ci.nsIComponentRegistrar)
      .registerFactory(Services.uuid.generateUUID(), "", contractId, factory);
  };
  window.notifications = [];
  registerMock("@mozilla.org/alerts-service;1", "nsIAlertsService", {
    showAlert: ({ text }: Untyped) => window.notifications.push(text),
    // Thunderbird 140 calls this one.
    showAlertNotification: (_image: string, _title: string, text: string) => window.notifications.push(text),
    closeAlert() {},
  });
  registerMock("@mozilla.org/helperapplauncherdialog;1", "nsIHelperAppLauncherDialog", {
    show: (launcher: Untyped) => launcher.promptForSaveDestination(),
    promptForSaveToFileAsync(launcher: Untyped) {
      const target = Cc["@mozilla.org/file/local;1"].createInstance(Ci.nsIFile);
      target.initWithPath(downloadPath);
      window.setTimeout(() => launcher.saveDestinationAvailable(target));
    },
  });
}
