// Imitations of mail providers on Dovecot, model-written from public descriptions. No real provider was contacted.
import type { ServerOptions } from "./server.ts";

export const SENDING_IP = "209.85.128.41";

export interface Provider extends ServerOptions {
  /** Also the IMAP user name. */
  name: string;
  folders: Record<string, string>;
  junkPath: string;
  /** The folder role that the add-on must detect, by path, apart from the Inbox and `junkPath`. */
  expectedRoles: Record<string, string>;
  /** A folder that holds a copy of the Inbox's mail, and with `includesJunk` of the spam too. */
  allMail?: { path: string; includesJunk: boolean };
  /** The keywords of delivered ham. */
  hamKeywords?: string[];
  /** The headers that the provider adds to mail from `domain`, topmost first. */
  createHeaders(domain: string, date: string): string[];
}

const formatReceived = (host: string, domain: string, date: string) =>
  `Received: from mail.${domain} (mail.${domain} [${SENDING_IP}]) by ${host} with ESMTPS; ${date}`;
const formatDkim = (domain: string) => `dkim=pass header.d=${domain}`;
const formatDmarc = (domain: string) => `dmarc=pass header.from=${domain}`;
const formatSpf = (domain: string) => `spf=pass smtp.mailfrom=${domain}`;
const formatResults = (...parts: string[]) => `Authentication-Results: ${parts.join("; ")}`;

export const PROVIDERS: Provider[] = [
  {
    name: "gmail",
    folders: {
      "[Gmail]/All Mail": "\\All",
      "[Gmail]/Spam": "\\Junk",
      "[Gmail]/Trash": "\\Trash",
      "[Gmail]/Sent Mail": "\\Sent",
      "[Gmail]/Important": "",
    },
    junkPath: "[Gmail]/Spam",
    expectedRoles: { "[Gmail]/All Mail": "allMail", "[Gmail]/Important": "view", "[Gmail]/Sent Mail": "sent" },
    allMail: { path: "[Gmail]/All Mail", includesJunk: false },
    createHeaders: (domain, date) => [
      `Received: by 2002:a05:7000:1:b0:1:2:3 with SMTP id a1; ${date}`,
      formatReceived("mx.google.com", domain, date),
      formatResults("mx.google.com", `dkim=pass header.i=@${domain}`, formatSpf(domain), formatDmarc(domain)),
    ],
  },
  {
    name: "microsoft",
    folders: { "Junk Email": "", "Deleted Items": "", "Sent Items": "", Calendar: "", Contacts: "" },
    hasKeywords: false,
    junkPath: "Junk Email",
    expectedRoles: { "Deleted Items": "trash", "Sent Items": "sent", Calendar: "nonMail", Contacts: "nonMail" },
    createHeaders: (domain, date) => [
      `Received: from AM0PR01MB1.eurprd01.prod.outlook.com (::1) by AM0PR01MB2.eurprd01.prod.outlook.com with HTTPS; ${date}`,
      formatResults(
        `spf=pass (sender IP is ${SENDING_IP}) smtp.mailfrom=${domain}`,
        formatDkim(domain),
        `dmarc=pass action=none header.from=${domain}`,
      ),
      `Received: from mail.${domain} (${SENDING_IP}) by AM1PEPF1.mail.protection.outlook.com (10.167.16.1) with Microsoft SMTP Server; ${date}`,
    ],
  },
  {
    name: "yahoo",
    folders: { Bulk: "", Trash: "\\Trash", Sent: "\\Sent", Draft: "" },
    junkPath: "Bulk",
    expectedRoles: { Draft: "drafts" },
    hamKeywords: ["$NotJunk"],
    createHeaders: (domain, date) => [
      `Received: from 10.217.151.75 by atlas.free.mail.ne1.yahoo.com with HTTPS; ${date}`,
      formatResults("atlas.free.mail.ne1.yahoo.com", formatDkim(domain), formatSpf(domain), formatDmarc(domain)),
      `Received: from ${SENDING_IP} (EHLO mail.${domain}) by 10.217.151.75 with SMTPs; ${date}`,
    ],
  },
  {
    name: "icloud",
    folders: { Junk: "", "Deleted Messages": "", "Sent Messages": "", Notes: "" },
    junkPath: "Junk",
    expectedRoles: { "Deleted Messages": "trash", "Sent Messages": "sent", Notes: "nonMail" },
    createHeaders: (domain, date) => [
      formatReceived("p00-icloudmta-smtpin.icloud.com", domain, date),
      formatResults("bimi.icloud.com", "bimi=none"),
      formatResults("arc.icloud.com", "arc=none"),
      formatResults("dmarc.icloud.com", formatDmarc(domain)),
      formatResults("dkim-verifier.icloud.com", formatDkim(domain)),
    ],
  },
  {
    name: "fastmail",
    folders: { Spam: "\\Junk", Trash: "\\Trash", Sent: "\\Sent", Archive: "\\Archive" },
    junkPath: "Spam",
    expectedRoles: { Archive: "archive" },
    createHeaders: (domain, date) => [
      `Received: from compute1.internal (compute1.internal [10.202.2.41]) by sloti1 with LMTPA; ${date}`,
      formatResults("mx1.messagingengine.com", `x-ptr=pass smtp.helo=mail.${domain}`),
      formatResults("mx1.messagingengine.com", "bimi=none"),
      formatResults("mx1.messagingengine.com", formatDkim(domain), formatDmarc(domain)),
      formatReceived("mx1.messagingengine.com", domain, date),
    ],
  },
  {
    name: "proton",
    folders: { Spam: "\\Junk", Trash: "\\Trash", "All Mail": "\\All", Starred: "\\Flagged", "Labels/Work": "" },
    hasKeywords: false,
    junkPath: "Spam",
    expectedRoles: { "All Mail": "allMail", Starred: "view", "Labels/Work": "other" },
    allMail: { path: "All Mail", includesJunk: true },
    createHeaders: (domain, date) => [
      ...[formatDkim, formatDmarc, formatSpf].map((format) => formatResults("mail.protonmail.ch", format(domain))),
      formatReceived("mailin001.protonmail.ch", domain, date),
    ],
  },
];

/** Returns `raw` as `provider` stores it when it is received at `date`. */
export function addProviderHeaders(provider: Provider, raw: string, date = new Date()): string {
  const domain = /^From: .*@([\w.-]+)/m.exec(raw)?.[1] ?? "";
  return [...provider.createHeaders(domain, date.toUTCString()), raw].join("\n");
}
