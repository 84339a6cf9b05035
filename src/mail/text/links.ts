import { findDomainInText, getHostInfo, type HostInfo } from "../domains.ts";
import type { Link } from "../extract.ts";
import { MAX_LINK_COUNT, MAX_LINK_TARGET_LENGTH, MAX_LINK_TEXT_LENGTH, MAX_LINKS_LENGTH } from "../limits.ts";
import type { SignalCollector } from "../signals.ts";
import { addLinkMismatchSignal } from "./link-mismatch.ts";
import { normalizeText } from "./normalize.ts";

/** The sender's domain and the recipient's address, with which links are compared. */
export interface LinkContext {
  fromDomain: string;
  recipient: string;
}

const PLAIN_TEXT_URL = /\b(?:https?:\/\/|www\.)[!#-&(-;=?-Z\\^-~]{1,2000}/gi;
/** The scheme and authority, which is all that has to be parsed. */
const ORIGIN = /^https?:[/\\]*[^/\\?#]{1,500}/i;
const SHORT_CODE = /^\/(?=\w*[\dA-Z])[\w-]{4,12}$/;

/** Returns the URLs in `text` that a mail client turns into links. */
export function findPlainTextLinks(text: string): Link[] {
  const links: Link[] = [];
  for (const [url] of text.matchAll(PLAIN_TEXT_URL)) {
    const target = url.replace(/[.,;:!?)]{1,3}$/, "");
    if (links.push({ target: /^www/i.test(target) ? `http://${target}` : target, text: "" }) >= MAX_LINK_COUNT) break;
  }
  return links;
}

/** Adds the link signals, and returns the extract's `links` field. */
export function extractLinkFeatures(links: readonly Link[], context: LinkContext, signals: SignalCollector): string {
  const hostsByOrigin = new Map<string, HostInfo | undefined>();
  const targets = new Set<string>();
  let lines = "";
  for (const link of links) {
    const target = link.target.slice(0, 2_000).replace(/\s+/g, "");
    const origin = ORIGIN.exec(target)?.[0];
    if (origin) {
      if (!hostsByOrigin.has(origin)) hostsByOrigin.set(origin, addOriginSignals(origin, signals));
      const hostInfo = hostsByOrigin.get(origin);
      if (hostInfo) addLinkSignals(hostInfo, target.slice(origin.length), link.text, context, signals);
    }
    if (targets.has(target) || target.startsWith("#")) continue;
    targets.add(target);
    if (lines.length >= MAX_LINKS_LENGTH) continue;
    const text = link.text && normalizeText(link.text, MAX_LINK_TEXT_LENGTH);
    lines += `${target.slice(0, MAX_LINK_TARGET_LENGTH)} ${text}\n`;
  }
  signals.addBucketed("links", targets.size);
  const alignments = [...hostsByOrigin.values()].map((hostInfo) => hostInfo?.domain === context.fromDomain);
  if (context.fromDomain && alignments.length > 0) {
    signals.add("link-domains", alignments.includes(true) ? (alignments.includes(false) ? "mixed" : "same") : "other");
  }
  return lines.slice(0, -1);
}

function addOriginSignals(origin: string, signals: SignalCollector): HostInfo | undefined {
  if (!URL.canParse(origin)) return undefined;
  const { hostname, username, port } = new URL(origin);
  const hostInfo = getHostInfo(hostname.replace(/\.$/, ""));
  if (username) signals.add("link-with-login");
  if (port) signals.add("link-with-port");
  if (hostInfo.isIp) signals.add("link-to-ip");
  else {
    signals.add("link-domain", hostInfo.domain);
    signals.add(hostInfo.isPrivateSuffix ? "link-hosted" : "link-suffix", hostInfo.suffix);
    if (hostname.includes("xn--")) signals.add("link-international");
  }
  return hostInfo;
}

function addLinkSignals(
  hostInfo: HostInfo,
  path: string,
  text: string,
  { recipient }: LinkContext,
  signals: SignalCollector,
): void {
  if (hostInfo.host.length <= 12 && SHORT_CODE.test(path)) signals.add("link-short");
  if (/https?(?::|%3A)(?:\/|%2F)/i.test(path)) signals.add("link-redirect");
  if (recipient && path.toLowerCase().replace("%40", "@").includes(recipient)) signals.add("recipient-in-link");
  const shownText = text.includes(".") ? normalizeText(text, 200) : "";
  const mentionedDomain = shownText && findDomainInText(shownText);
  if (!mentionedDomain || mentionedDomain === hostInfo.domain) return;
  signals.add("link-names-other-domain");
  addLinkMismatchSignal(hostInfo, path, shownText, signals);
}
