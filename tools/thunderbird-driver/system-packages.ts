import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { SetupError } from "./setup-error.ts";

/** Each Debian package, and a program or file that shows that it is installed. */
const PROGRAMS = {
  thunderbird: process.env.THUNDERBIRD ?? "thunderbird",
  "dovecot-imapd": "imap-login",
  "dovecot-pop3d": "pop3-login",
  xvfb: "Xvfb",
  imagemagick: "import",
  "fonts-noto-cjk": "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc",
  bogofilter: "bogofilter",
};
export type SystemPackage = keyof typeof PROGRAMS;

const EXTRA_SEARCH_DIRECTORIES = [
  "/usr/sbin",
  "/usr/lib/dovecot",
  "/usr/libexec/dovecot",
  "/Applications/Thunderbird.app/Contents/MacOS",
  "C:\\Program Files\\Mozilla Thunderbird",
];

/** Debian starts and enables a service on installation. policy-rc.d prevents the start; cleanup disables it. */
const INSTALL_SCRIPT = `
set -e
export DEBIAN_FRONTEND=noninteractive PATH="$PATH:/usr/sbin:/sbin"
policy=/usr/sbin/policy-rc.d
[ -e /usr/sbin/dovecot ] && had_dovecot=yes
cleanup() {
  [ -z "$wrote_policy" ] || rm -f $policy
  if [ -z "$had_dovecot" ] && [ -e /usr/sbin/dovecot ]; then
    [ ! -d /run/systemd/system ] || systemctl stop dovecot.socket dovecot.service
    deb-systemd-helper disable dovecot.service dovecot.socket
    update-rc.d dovecot disable
  fi
}
export DPKG_MAINTSCRIPT_PACKAGE=dovecot-core
trap cleanup EXIT
trap 'exit 1' INT TERM HUP
if [ ! -e $policy ]; then
  wrote_policy=yes
  printf '#!/bin/sh\\nexit 101\\n' > $policy
  chmod +x $policy
fi
env -u DPKG_MAINTSCRIPT_PACKAGE apt-get update -qq || true
env -u DPKG_MAINTSCRIPT_PACKAGE apt-get install -qq --no-install-recommends --no-remove "$@"
`;

function findProgram(name: string): string | undefined {
  const directories = [...(process.env.PATH ?? "").split(delimiter), ...EXTRA_SEARCH_DIRECTORIES];
  const candidates = /[\\/]/.test(name) ? [name] : directories.map((directory) => join(directory, name));
  return candidates.flatMap((path) => [path, `${path}.exe`]).find(existsSync);
}

export function getProgramPath(name: string): string {
  const path = findProgram(name);
  if (!path) throw new SetupError(`${name} is not installed.`);
  return path;
}

export const getThunderbirdPath = () => getProgramPath(PROGRAMS.thunderbird);

/** On Debian, installs the missing `packageNames`. Elsewhere, throws a SetupError that lists them. */
export function ensureSystemPackages(packageNames: readonly SystemPackage[]): void {
  if (process.env.THUNDERBIRD) getThunderbirdPath();
  const missingNames = packageNames.filter((name) => !findProgram(PROGRAMS[name]));
  if (missingNames.length === 0) return;
  const instruction = `Please install ${missingNames.join(", ")} (Debian's names), and run this again.`;
  const isRoot = process.getuid?.() === 0;
  if (!existsSync("/etc/debian_version") || !(isRoot || findProgram("sudo"))) throw new SetupError(instruction);
  if (missingNames.some((name) => name.startsWith("dovecot")) && existsSync("/run/dovecot/master.pid")) {
    throw new SetupError(`A new protocol would open a port on the Dovecot that runs here. ${instruction}`);
  }
  console.error(`Installing the Debian packages ${missingNames.join(", ")}. No service is started or enabled.`);
  const shell = ["sh", "-c", INSTALL_SCRIPT, "install", ...missingNames];
  const { status } = spawnSync(isRoot ? "env" : "sudo", shell, { stdio: ["inherit", 2, 2] });
  if (status !== 0) throw new SetupError(`The installation failed. ${instruction}`);
}
