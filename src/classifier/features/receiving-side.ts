import type { MessageExtract } from "../../mail/extract.ts";

const RECIPIENT_LINES = /^(?:to|cc|in-reply-to): .*\n?/gm;

/**
 * Returns the extract's headers without the recipients and the receiving provider's hops. When spam comes mostly to
 * one account, those would separate the labels perfectly and say nothing about the next message. In-Reply-To
 * is removed too: it names a message of the receiving side, and any sender can add one to resemble ham.
 */
export function removeReceivingSide({ headers, sendingIp }: MessageExtract): string {
  const routeIndex = headers.search(/^received: /m);
  const senderLines = (routeIndex < 0 ? headers : headers.slice(0, routeIndex)).replace(RECIPIENT_LINES, "");
  const hops = routeIndex < 0 ? [] : headers.slice(routeIndex).split("\n");
  const entryIndex = sendingIp ? hops.findIndex((hop) => hop.includes(sendingIp)) : -1;
  if (entryIndex < 0) return senderLines.trimEnd();
  const [entryHop = "", ...senderHops] = hops.slice(entryIndex);
  return senderLines + [entryHop.split(" by ", 1)[0], ...senderHops].join("\n");
}
