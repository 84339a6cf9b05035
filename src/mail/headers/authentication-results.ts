// The Authentication-Results header (RFC 8601).
import { getRegistrableDomain } from "../domains.ts";
import type { Authentication } from "../extract.ts";
import type { HeaderMap } from "../mime/header-map.ts";

/** The property that names the domain which each method checked. */
const DOMAIN_PROPERTIES = {
  spf: /\bsmtp\.mailfrom=([^ ]+)/,
  dkim: /\bheader\.[di]=([^ ]+)/,
  dmarc: /\bheader\.from=([^ ]+)/,
};
type Method = keyof typeof DOMAIN_PROPERTIES;
const METHODS = Object.keys(DOMAIN_PROPERTIES) as Method[];

/** Microsoft omits the authserv-id, and writes a single header. */
const UNNAMED_REPORTER = "unnamed";
/** iCloud, Fastmail and Proton report every method, in several headers. */
const SPLITTING_REPORTERS = new Set(["icloud.com", "me.com", "messagingengine.com", "protonmail.ch", "proton.me"]);

/**
 * Merges the topmost header with the lower ones that the same server wrote. Any other header may be forged, so only
 * its DMARC failure is used. `entryHopIndex` is the index of the Received header at which the message entered.
 */
export function parseAuthentication(
  headers: HeaderMap,
  fromDomain: string,
  entryHopIndex = 0,
): Authentication | undefined {
  const [topHeader, ...lowerHeaders] = headers.getAll("authentication-results");
  if (!topHeader) return undefined;
  const merged = parseHeader(topHeader, fromDomain);
  const [topOffset = 0, ...lowerOffsets] = headers.getOffsets("authentication-results");
  const hopOffsets = headers.getOffsets("received");
  const nextHopOffset = hopOffsets.find((offset) => offset > topOffset) ?? Infinity;
  // Directly below the entry hop, the server's headers adjoin those of the sender.
  const isAboveEntryHop = topOffset < (hopOffsets[entryHopIndex] ?? 0);
  const isSplit = SPLITTING_REPORTERS.has(merged.reporter) || METHODS.every((method) => !merged[method]);
  let isSameServer = merged.reporter !== UNNAMED_REPORTER && (isAboveEntryHop || isSplit);
  for (const [index, header] of lowerHeaders.entries()) {
    if (!isSameServer && (merged.dmarc || !/dmarc ?= ?fail/i.test(header))) continue;
    const lower = parseHeader(header, fromDomain);
    // A server may write one header for each signature. Any other repeated method starts another writer's results.
    const isRepeat = METHODS.some(
      (method) => merged[method] && lower[method] && !(method === "dkim" && isAboveEntryHop),
    );
    isSameServer &&= lower.reporter === merged.reporter && (lowerOffsets[index] as number) < nextHopOffset && !isRepeat;
    if (isSameServer) {
      for (const method of METHODS) addResult(merged, method, lower[method]);
      merged.vouchesForSender ||= lower.vouchesForSender;
    } else if (lower.reporter === merged.reporter && lower.dmarc === "fail") merged.dmarc ??= "fail";
  }
  if (merged.dmarc === "fail") merged.vouchesForSender = false;
  return merged;
}

/** The first result of `method` counts, except that one valid DKIM signature is enough. */
function addResult(authentication: Authentication, method: Method, result: string | undefined): void {
  if (result && (!authentication[method] || (result === "pass" && method === "dkim"))) authentication[method] = result;
}

function parseHeader(header: string, fromDomain: string): Authentication {
  // Comments and quoted strings contain sender-controlled text, which could be mistaken for a result.
  const stripped = header.toLowerCase().replace(/"[^"]*"|\([^()]*(?:\([^()]*\)[^()]*)*\)/g, "");
  const clauses = stripped.split(";").map((clause) => clause.trim());
  const authservId = clauses[0] as string;
  // Large providers have many authserv-ids under one domain.
  const reporter = authservId.includes("=")
    ? UNNAMED_REPORTER
    : getRegistrableDomain(authservId.split(" ", 1)[0] as string).slice(0, 255);
  const authentication: Authentication = { reporter, vouchesForSender: false };
  for (const clause of clauses) {
    const match = /^(spf|dkim|dmarc) ?= ?([a-z]{1,20})/.exec(clause);
    if (!match) continue;
    const method = match[1] as Method;
    addResult(authentication, method, match[2]);
    const checkedDomain = match[2] === "pass" ? DOMAIN_PROPERTIES[method].exec(clause)?.[1] : undefined;
    if (checkedDomain && fromDomain && getRegistrableDomain(checkedDomain) === fromDomain)
      authentication.vouchesForSender = true;
  }
  return authentication;
}
