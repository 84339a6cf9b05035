import { execFileSync } from "node:child_process";
import { chmod, mkdir, readFile, writeFile } from "node:fs/promises";
import { userInfo } from "node:os";
import { join } from "node:path";
import { findFreePort, LOOPBACK, tryConnect } from "../../tools/thunderbird-driver/loopback.ts";
import { Mailbox } from "../../tools/thunderbird-driver/mailbox.ts";
import { type Account, PASSWORD, type Preferences } from "../../tools/thunderbird-driver/preferences.ts";
import { getProgramPath } from "../../tools/thunderbird-driver/system-packages.ts";
import { TempEnvironment } from "../../tools/thunderbird-driver/temp-environment.ts";
import { waitUntil } from "../../tools/thunderbird-driver/wait-until.ts";
import { type ProxyOptions, startImapProxy } from "./imap-proxy.ts";

export interface ServerOptions extends ProxyOptions {
  /** The special-use flag, or "", by folder path. Every user has these folders and an Inbox. */
  folders?: Record<string, string>;
}

export interface MailServer {
  /** The server accepts any `user` name. */
  getMailbox(user?: string): Mailbox;
  getImapAccount(user?: string, preferences?: Preferences): Account;
  getPop3Account(user?: string, preferences?: Preferences): Account;
  /** Makes the server refuse new messages in a top-level folder of the default user. */
  setReadOnly(path: string, isReadOnly: boolean): Promise<void>;
  stop(): Promise<void>;
}

type Ports = Record<Account["type"], number>;

const DEFAULT_FOLDERS = { Junk: "\\Junk", Trash: "\\Trash", Sent: "\\Sent", Drafts: "\\Drafts", Archives: "\\Archive" };
const NOBODY_ID = 65534;

const formatSection = (name: string, ...lines: string[]) => [`${name} {`, ...lines, "}"].join("\n");

/** Dovecot refuses to store mail as root. For any other user, all of its processes must run as that user. */
function getProcessOwner() {
  const { uid, gid, username } = userInfo();
  if (uid === 0) return { uid: NOBODY_ID, gid: NOBODY_ID, settings: [] };
  const group = execFileSync("id", ["-gn"], { encoding: "utf8" }).trim();
  const users = [`default_internal_user = ${username}`, `default_login_user = ${username}`];
  return { uid, gid, settings: [...users, `default_internal_group = ${group}`] };
}

function formatConfig(home: string, ports: Ports, folders: Record<string, string>): string {
  const { uid, gid, settings } = getProcessOwner();
  const logins = Object.entries(ports).map(([protocol, port]) =>
    formatSection(
      `service ${protocol}-login`,
      "chroot =",
      formatSection(`inet_listener ${protocol}`, `port = ${port}`),
      formatSection(`inet_listener ${protocol}s`, "port = 0"),
    ),
  );
  const mailboxes = Object.entries(folders).map(([name, use]) =>
    formatSection(`mailbox "${name}"`, "auto = subscribe", `special_use = ${use}`),
  );
  return [
    `base_dir = ${home}/run`,
    `state_dir = ${home}/state`,
    `log_path = ${home}/log`,
    `listen = ${LOOPBACK}`,
    "protocols = imap pop3",
    "ssl = no",
    "disable_plaintext_auth = no",
    "auth_mechanisms = plain login",
    "first_valid_uid = 1",
    "mail_location = maildir:~/Maildir",
    "mail_fsync = never",
    "mail_max_userip_connections = 100",
    ...settings,
    formatSection("passdb", "driver = static", `args = password=${PASSWORD}`),
    formatSection("userdb", "driver = static", `args = uid=${uid} gid=${gid} home=${home}/mail/%u`),
    formatSection("service anvil", "chroot ="),
    ...logins,
    formatSection("namespace inbox", "inbox = yes", "separator = /", ...mailboxes),
    "",
  ].join("\n");
}

/** Starts a private Dovecot 2.3 with IMAP and POP3 on loopback. */
export async function startServer({
  folders = DEFAULT_FOLDERS,
  ...proxyOptions
}: ServerOptions = {}): Promise<MailServer> {
  const tempEnvironment = new TempEnvironment("dovecot");
  const home = tempEnvironment.directory;
  await mkdir(join(home, "mail"));
  await chmod(home, 0o755);
  await chmod(join(home, "mail"), 0o777);
  const ports = { imap: await findFreePort(), pop3: await findFreePort() };
  await writeFile(join(home, "dovecot.conf"), formatConfig(home, ports, folders));

  const dovecot = tempEnvironment.spawn(getProgramPath("dovecot"), ["-F", "-c", join(home, "dovecot.conf")]);
  const probe = await waitUntil("Dovecot to start", async () => {
    if (!dovecot.hasExited()) return tryConnect(ports.imap);
    const log = await readFile(join(home, "log"), "utf8").catch(() => "");
    throw new Error(`Dovecot did not start:\n${dovecot.output.join("\n")}\n${log}`);
  });
  probe.destroy();
  const needsProxy = proxyOptions.latencyMs || proxyOptions.hasKeywords === false;
  const proxy = needsProxy ? await startImapProxy(ports.imap, proxyOptions) : undefined;

  return {
    getMailbox: (user = "user") => new Mailbox(ports.imap, user),
    getImapAccount: (user = "user", preferences) => ({
      type: "imap",
      port: proxy?.port ?? ports.imap,
      user,
      preferences,
    }),
    getPop3Account: (user = "user", preferences) => ({ type: "pop3", port: ports.pop3, user, preferences }),
    async setReadOnly(path, isReadOnly) {
      for (const name of ["cur", "new", "tmp"]) {
        await chmod(join(home, "mail/user/Maildir", `.${path}`, name), isReadOnly ? 0o500 : 0o700);
      }
    },
    stop() {
      proxy?.close();
      return tempEnvironment.dispose();
    },
  };
}
