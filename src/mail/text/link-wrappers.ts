// Security gateways and search engines wrap a link in a redirect whose URL contains the target.
import { getHostInfo } from "../domains.ts";
import type { Link } from "../extract.ts";
import { decodeCharset, decodeTransfer } from "../mime/decoding.ts";

interface Wrapper {
  /** Matches the whole host name and the start of the path. Any other site could claim a false target. */
  location: RegExp;
  getTarget(url: URL): string | undefined;
}

const MAX_WRAPPER_DEPTH = 5;
const MAX_URL_LENGTH = 8_000;
/** Excludes most URLs without parsing them. */
const WRAPPER_HOST_HINT =
  /https?:\/\/[\w.-]{0,100}?(?:safelinks|urldefense|google|bing|duckduckgo|yahoo|youtube|facebook|cudasvc|cisco|trendmicro|sophos)\./i;
const CANDIDATE_URL = new RegExp(`${WRAPPER_HOST_HINT.source}[^\\s<>"]{1,${MAX_URL_LENGTH}}`, "gi");
const BASE64_URL_ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

const WRAPPERS: readonly Wrapper[] = [
  {
    location: /^(?:[\w-]+\.)*safelinks\.protection\.(?:outlook\.com|office365\.us|partner\.outlook\.cn)\//,
    getTarget: (url) => getParameter(url, "url"),
  },
  { location: /^urldefense\.(?:proofpoint\.com|com|us)\//, getTarget: getProofpointTarget },
  { location: /^linkprotect\.cudasvc\.com\/url$/, getTarget: (url) => getParameter(url, "a") },
  { location: /^secure-web\.cisco\.com\//, getTarget: ({ pathname }) => unescape(pathname.split("/")[2] ?? "") },
  { location: /^[\w.-]+\.trendmicro\.com\/wis\/clicktime\//, getTarget: (url) => getParameter(url, "url") },
  { location: /^[\w-]+\.protection\.sophos\.com\/$/, getTarget: (url) => decodeBase64Url(getParameter(url, "u")) },
  { location: /^(?:(?:www|maps|images)\.)?google(?:\.com?)?\.[a-z]{2,3}\/(?:url$|amp\/)/, getTarget: getGoogleTarget },
  { location: /^(?:www\.)?bing\.com\/ck\/a$/, getTarget: (url) => decodeBase64Url(getParameter(url, "u")?.slice(2)) },
  { location: /^(?:www\.)?duckduckgo\.com\/l\/?$/, getTarget: (url) => getParameter(url, "uddg") },
  {
    location: /^ri?\.search\.yahoo\.com\//,
    getTarget: ({ pathname }) => unescape(/\/RU=([^/]+)/.exec(pathname)?.[1] ?? ""),
  },
  { location: /^(?:www\.)?youtube\.com\/redirect$/, getTarget: (url) => getParameter(url, "q") },
  { location: /^lm?\.facebook\.com\/l\.php$/, getTarget: (url) => getParameter(url, "u") },
];

/** Returns the innermost target of `url`, or `url` itself if it has no known wrapper. */
function unwrapUrl(url: string): string {
  let current = url;
  for (let depth = 0; depth < MAX_WRAPPER_DEPTH && WRAPPER_HOST_HINT.test(current); depth++) {
    const parsed = URL.parse(current.slice(0, MAX_URL_LENGTH));
    if (!parsed) break;
    const location = parsed.hostname + parsed.pathname;
    const target = WRAPPERS.find((wrapper) => wrapper.location.test(location))?.getTarget(parsed);
    if (!target || !/^https?:\/\/./i.test(target)) break;
    current = target;
  }
  return current;
}

export function unwrapUrlsInText(text: string): string {
  return text.includes("://") ? text.replace(CANDIDATE_URL, unwrapUrl) : text;
}

/** Unwraps `text` too, because a gateway rewrites the text of a link that shows its URL. */
export function unwrapLink({ target, text }: Link): Link {
  return { target: unwrapUrl(target), text: unwrapUrlsInText(text) };
}

/** Returns undefined if `names` have different values, because it is then unknown which one the redirect uses. */
function getParameter({ searchParams }: URL, ...names: string[]): string | undefined {
  const values = new Set(names.flatMap((name) => searchParams.getAll(name)).filter(Boolean));
  return values.size === 1 ? [...values][0] : undefined;
}

function decodeBase64Url(encoded = ""): string {
  return decodeCharset(decodeTransfer(encoded.replaceAll("-", "+").replaceAll("_", "/"), "base64"));
}

function getGoogleTarget(url: URL): string | undefined {
  const { domain, isPrivateSuffix } = getHostInfo(url.hostname);
  if (isPrivateSuffix || !domain.startsWith("google.")) return undefined;
  if (url.pathname !== "/url")
    return url.pathname.replace(/^\/amp\/(s\/)?/, (_, tls) => (tls ? "https://" : "http://"));
  // A search result has the query in `q` and the target in `url`.
  return /^https?:/i.test(url.searchParams.get("q") ?? "") ? getParameter(url, "q", "url") : getParameter(url, "url");
}

function getProofpointTarget(url: URL): string | undefined {
  if (url.pathname.startsWith("/v1/")) return getParameter(url, "u");
  if (url.pathname.startsWith("/v2/"))
    return unescape(getParameter(url, "u")?.replaceAll("-", "%").replaceAll("_", "/") ?? "");
  // Version 3 moves some characters to a Base64 suffix. "*" stands for one, and "**A" for two, "**B" for three, etc.
  const [, template, suffix] = /\/v3\/__(.+?)__;([\w-]*)/.exec(url.href) ?? [];
  const characters = [...decodeBase64Url(suffix)];
  return template
    ?.replace(/\*(?:\*([\w-]))?/g, (_, lengthCode?: string) =>
      characters.splice(0, lengthCode ? BASE64_URL_ALPHABET.indexOf(lengthCode) + 2 : 1).join(""),
    )
    .replace(/^(https?:)\/(?!\/)/i, "$1//");
}
