import { parse } from "tldts";

export interface HostInfo {
  host: string;
  /** The registrable domain, or the host itself where there is none. */
  domain: string;
  suffix: string;
  /** Whether `suffix` is in the private section of the public suffix list, as hosting services are. */
  isPrivateSuffix: boolean;
  /** Whether `suffix` is in either section of the public suffix list. */
  isKnownSuffix: boolean;
  isIp: boolean;
}

const TLDTS_OPTIONS = { allowPrivateDomains: true, extractHostname: false, validateHostname: false };

/** A message repeats a few hosts many times, and a suffix lookup is slow without the JIT. */
const hostInfoCache = new Map<string, HostInfo>();
const MAX_CACHED_HOST_COUNT = 500;

/** `host` must be in lower case. */
export function getHostInfo(host: string): HostInfo {
  const cached = hostInfoCache.get(host);
  if (cached) return cached;
  if (hostInfoCache.size >= MAX_CACHED_HOST_COUNT) hostInfoCache.clear();
  // Cloned, because a sliced string would retain the whole raw message in memory.
  const hostInfo = parseHost(structuredClone(host));
  hostInfoCache.set(hostInfo.host, hostInfo);
  return hostInfo;
}

function parseHost(host: string): HostInfo {
  const { domain, publicSuffix, isPrivate, isIcann, isIp } = parse(host, TLDTS_OPTIONS);
  return {
    host,
    domain: domain ?? host,
    suffix: publicSuffix ?? "",
    isPrivateSuffix: isPrivate === true,
    isKnownSuffix: isPrivate === true || isIcann === true,
    isIp: isIp === true,
  };
}

/** Returns the registrable domain of an email address or host, or "" for an empty `address`. */
export function getRegistrableDomain(address: string): string {
  const host = address.slice(address.lastIndexOf("@") + 1).toLowerCase();
  return host && getHostInfo(host).domain;
}

/** Returns the registrable domain of the first host name in `text`, if its suffix is a known one. */
export function findDomainInText(text: string): string | undefined {
  const host = /(?<![\w.-])(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?![\w@-])/i.exec(text)?.[0];
  const hostInfo = host ? getHostInfo(host.toLowerCase()) : undefined;
  return hostInfo?.isKnownSuffix ? hostInfo.domain : undefined;
}
