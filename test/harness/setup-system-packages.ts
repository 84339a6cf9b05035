import { ensureSystemPackages } from "../../tools/thunderbird-driver/system-packages.ts";

export function setup() {
  ensureSystemPackages(["thunderbird", "dovecot-imapd", "dovecot-pop3d", "xvfb"]);
}
