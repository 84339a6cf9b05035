// A sender can write an Authentication-Results header too. The topmost one is the server's own only where the server
// adds one to all mail, which the account's ham shows.
import type { Authentication, MessageExtract } from "../../mail/extract.ts";

export type AuthServerEntry = [received: number, authservId: string];

/** For each account, the authserv-ids of its latest ham, oldest first; "" for a message without the header. */
export type AuthServerHistory = Map<string, AuthServerEntry[]>;

const MAX_ENTRY_COUNT = 50;
const MIN_ENTRY_COUNT = 5;
/** An account that collects mail from a few others has a few regular servers. */
const MIN_SERVER_RATIO = 0.2;
const MIN_COVERAGE_RATIO = 0.8;

export function recordAuthServer(
  history: AuthServerHistory,
  { account, authentication, received = 0 }: MessageExtract,
): void {
  const latest = history.get(account) ?? [];
  // Training shuffles its examples.
  latest.splice(latest.findLastIndex(([time]) => time <= received) + 1, 0, [received, authentication?.reporter ?? ""]);
  history.set(account, latest.slice(-MAX_ENTRY_COUNT));
}

export function getTrustedResults(
  history: AuthServerHistory,
  { account, authentication }: MessageExtract,
): Authentication | undefined {
  if (!authentication) return undefined;
  const latest = history.get(account) ?? [];
  const counts = new Map<string, number>();
  for (const [, authservId] of latest) if (authservId) counts.set(authservId, (counts.get(authservId) ?? 0) + 1);
  const isRegular = (count: number) => count >= Math.max(MIN_ENTRY_COUNT, MIN_SERVER_RATIO * latest.length);
  let coveredCount = 0;
  for (const count of counts.values()) if (isRegular(count)) coveredCount += count;
  const trusted =
    isRegular(counts.get(authentication.reporter) ?? 0) && coveredCount >= MIN_COVERAGE_RATIO * latest.length;
  return trusted ? authentication : undefined;
}

/** Only results other than a pass have a weight, so the server need not be trusted: no sender gains by forging one. */
export function getAuthenticationSignals({ authentication }: MessageExtract): string[] {
  // Forwarding breaks SPF, and DMARC then passes on the signature alone.
  const methods =
    authentication?.dmarc === "pass" && authentication.spf === "fail" ? [] : (["spf", "dkim", "dmarc"] as const);
  return methods.flatMap((method) =>
    authentication?.[method] && authentication[method] !== "pass" ? `${method}:${authentication[method]}` : [],
  );
}

/** A DKIM failure alone does not count, because mailing lists break signatures. */
export function isFailedCheck(signal: string): boolean {
  return signal === "dmarc:fail" || signal === "spf:fail";
}
