import { LOOPBACK } from "./loopback.ts";

export type Preferences = Record<string, string | number | boolean>;

export interface Account {
  type: "imap" | "pop3";
  port: number;
  user: string;
  /** Names are relative to `mail.server.serverN.`. */
  preferences?: Preferences;
}

export const PASSWORD = "password";

const setAll = (names: string[], value: string | boolean): Preferences =>
  Object.fromEntries(names.map((name) => [name, value]));

const DISABLE_NETWORK_SERVICES: Preferences = {
  ...setAll(
    [
      "app.update.auto",
      "app.update.enabled",
      "browser.region.update.enabled",
      "browser.safebrowsing.blockedURIs.enabled",
      "browser.safebrowsing.downloads.enabled",
      "browser.safebrowsing.malware.enabled",
      "browser.safebrowsing.phishing.enabled",
      "browser.safebrowsing.update.enabled",
      "browser.search.update",
      "datareporting.healthreport.uploadEnabled",
      "datareporting.policy.dataSubmissionEnabled",
      "datareporting.usage.uploadEnabled",
      "dom.push.connection.enabled",
      "extensions.getAddons.cache.enabled",
      "extensions.getAddons.showPane",
      "extensions.htmlaboutaddons.recommendations.enabled",
      "extensions.systemAddon.update.enabled",
      "extensions.update.enabled",
      "mail.inappnotifications.enabled",
      "mailnews.start_page.enabled",
      "media.gmp-manager.updateEnabled",
      "network.captive-portal-service.enabled",
      "network.connectivity-service.enabled",
      "network.manage-offline-status",
      "offline.autoDetect",
      "security.remote_settings.crlite_filters.enabled",
      "security.remote_settings.intermediates.enabled",
      "toolkit.telemetry.enabled",
      "toolkit.telemetry.unified",
    ],
    false,
  ),
  ...setAll(
    [
      "browser.region.network.url",
      "mail.inappnotifications.url",
      "mailnews.auto_config.addons_url",
      "mailnews.auto_config_url",
      "toolkit.telemetry.server",
    ],
    "",
  ),
  "app.update.disabledForTesting": true,
  "mailnews.start_page.url": "about:blank",
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
  "telemetry.fog.test.localhost_port": -1,
};

const DISABLE_PROMPTS: Preferences = {
  "extensions.autoDisableScopes": 0,
  "mail.biff.play_sound": false,
  "mail.biff.show_alert": false,
  "mail.provider.suppress_dialog_on_startup": true,
  "mail.rights.version": 99,
  "mail.shell.checkDefaultClient": false,
  "mail.spotlight.firstRunDone": true,
  "mailnews.database.global.indexer.enabled": false,
  "mailnews.start_page_override.mstone": "ignore",
  "toolkit.startup.max_resumed_crashes": -1,
};

const AUTOMATION: Preferences = {
  "browser.dom.window.dump.enabled": true,
  "devtools.console.stdout.chrome": true,
  "devtools.console.stdout.content": true,
  // Thunderbird picks the port, and writes it into the profile.
  "marionette.port": 0,
  // Marionette would otherwise change dozens of the defaults that users have.
  "remote.prefs.recommended": false,
};

export const LOCAL_ACCOUNT_ID = "account1";
export const getAccountId = (index: number) => `account${index + 2}`;

const addPrefix = (branch: string, preferences: Preferences): Preferences =>
  Object.fromEntries(Object.entries(preferences).map(([name, value]) => [`${branch}.${name}`, value]));

function createAccountPreferences({ type, port, user, preferences }: Account, index: number): Preferences {
  const [server, identity] = [`server${index + 2}`, `id${index + 2}`];
  const address = `${user}@example.org`;
  return {
    ...addPrefix(`mail.account.${getAccountId(index)}`, { server, identities: identity }),
    ...addPrefix(`mail.identity.${identity}`, { useremail: address, valid: true }),
    ...addPrefix(`mail.server.${server}`, {
      type,
      port,
      hostname: LOOPBACK,
      userName: user,
      name: address,
      socketType: 0,
      authMethod: 3,
      login_at_startup: true,
      check_new_mail: false,
      download_on_biff: true,
      ...preferences,
    }),
  };
}

/** Returns the user.js of a profile that connects only to the servers of `accounts`. */
export function formatUserJs(accounts: readonly Account[], preferences: Preferences = {}): string {
  const localFolders = {
    ...addPrefix(`mail.account.${LOCAL_ACCOUNT_ID}`, { server: "server1" }),
    ...addPrefix("mail.server.server1", { type: "none", hostname: "Local Folders", userName: "nobody" }),
    "mail.server.server1.name": "Local Folders",
    "mail.accountmanager.localfoldersserver": "server1",
    "mail.accountmanager.accounts": [...accounts.map((_, index) => getAccountId(index)), LOCAL_ACCOUNT_ID].join(),
  };
  // Without any identity, Thunderbird opens its account wizard.
  const identity =
    accounts.length > 0
      ? { "mail.accountmanager.defaultaccount": getAccountId(0) }
      : {
          [`mail.account.${LOCAL_ACCOUNT_ID}.identities`]: "id1",
          ...addPrefix("mail.identity.id1", { useremail: "user@example.org", valid: true }),
        };
  const groups = [DISABLE_NETWORK_SERVICES, DISABLE_PROMPTS, AUTOMATION, localFolders, identity];
  return [...groups, ...accounts.map(createAccountPreferences), preferences]
    .flatMap((group) => Object.entries(group))
    .map((entry) => `user_pref(${JSON.stringify(entry).slice(1, -1)});\n`)
    .join("");
}
