// A link whose text is a web address at another domain than its target.
import { findDomainInText, getHostInfo, type HostInfo } from "../domains.ts";
import type { SignalCollector } from "../signals.ts";

const EXPLICIT_URL = /(?:https?:\/\/|\bwww\.)\S+/i;
/** Without a scheme or "www", file and product names such as README.md and ASP.NET must not count. */
const BARE_HOST = /^(?:[A-Za-z\d-]+\.)+(?!(?:md|mov|pl|ps|py|rs|sh|so|zip)$)[a-z]{2,}(?:\/\S*)?$/;
const TRACKER_HOST = /(?:^|[.-])(?:clicks?|clk|ct|links?|lnk|redirect|track(?:er|ing)?|trk|url\d+)\d*[.-]/;
const TRACKER_PATH = /^(?:\/[\w-]+){0,2}\/(?:c|cl|click|l|r|redirect|t|track|url)(?:\.php)?[/?]/i;
const OPAQUE_TOKEN = /[a-z]\d+[a-z]+\d|\d[a-z]+\d+[a-z]|\d{7}|^\/(?=\w*[\dA-Z])[\w-]{4,12}$/i;
const SIGN_IN_WORD = /log-?[io]n|sign-?in|verif|secure|account|passw/i;
const MAX_SEARCHED_PATH_LENGTH = 200;

/** A tracker's address consists of identifiers, or names its final target. It is no page with a purpose of its own. */
function isClickTracker({ host, isIp, isPrivateSuffix }: HostInfo, path: string, shownDomain: string): boolean {
  if (isIp) return false;
  const pathStart = path.slice(0, MAX_SEARCHED_PATH_LENGTH);
  if (TRACKER_PATH.test(pathStart) || (TRACKER_HOST.test(host) && !SIGN_IN_WORD.test(host))) return true;
  if (isPrivateSuffix || SIGN_IN_WORD.test(host + pathStart.split("?", 1)[0])) return false;
  return OPAQUE_TOKEN.test(pathStart) || path.slice(Math.max(0, path.indexOf("?"))).includes(shownDomain);
}

/** `text` is the link's normalized text, and `path` is the rest of its target after `target`'s host. */
export function addLinkMismatchSignal(target: HostInfo, path: string, text: string, signals: SignalCollector): void {
  const shownUrl = EXPLICIT_URL.exec(text)?.[0] ?? BARE_HOST.exec(text)?.[0];
  const shownDomain = shownUrl && findDomainInText(shownUrl);
  if (!shownDomain || shownDomain === target.domain || shownDomain === getHostInfo(shownDomain).suffix) return;
  const kind = isClickTracker(target, path, shownDomain) ? "link-tracked" : "link-mismatch";
  signals.add(kind, `${shownDomain}>${target.domain}`);
}
