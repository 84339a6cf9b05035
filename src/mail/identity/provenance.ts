// What an extract says about where a message came from, and where it points.
import type { MessageExtract } from "../extract.ts";
import { getSignalValues } from "../signals.ts";

/** "unconfirmed": nothing that is aligned with the From domain passed, and nothing shows a forgery. */
export type AuthenticationOutcome = "passed" | "unconfirmed" | "failed";

/** Returns undefined if the receiving server reported no result, or a temporary error. */
export function getAuthenticationOutcome({ authentication }: MessageExtract): AuthenticationOutcome | undefined {
  if (!authentication) return undefined;
  const { spf, dkim, dmarc, vouchesForSender } = authentication;
  if (vouchesForSender || dmarc === "pass") return "passed";
  if (dmarc === "fail") return "failed";
  if ([spf, dkim, dmarc].includes("temperror")) return undefined;
  if (spf === "fail" || spf === "softfail") return "failed";
  return spf || dkim || dmarc ? "unconfirmed" : undefined;
}

/** Returns the List-Id and the domain of the list's server, or undefined if no list relayed `message`. */
export function getListKey({ signals, headers }: MessageExtract): string | undefined {
  if (!signals.includes("list")) return undefined;
  const [server = getSignalValues(signals, "from-domain")[0]] = getSignalValues(signals, "return-path-domain");
  const listId = /^list-id: (?:.*<)?([^>\n]*)/m.exec(headers)?.[1];
  return listId && `${listId.toLowerCase()} ${server}`;
}

/** Whether a list server at another domain than the author's relayed it, and passed any check of its own address. */
export function isRelayedByList({ signals, authentication }: MessageExtract): boolean {
  return (
    signals.includes("list") && signals.includes("return-path:other") && (authentication?.spf ?? "pass") === "pass"
  );
}

/** Returns the domains to which a reader of `message` is sent: those of its links, and of a Reply-To at another domain. */
export function listNamedDomains({ signals }: MessageExtract): string[] {
  return [...getSignalValues(signals, "link-domain"), ...getSignalValues(signals, "reply-to-domain")];
}
