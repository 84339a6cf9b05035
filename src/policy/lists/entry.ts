import ipaddr from "ipaddr.js";
import { getHostInfo, getRegistrableDomain } from "../../mail/domains.ts";
import type { MessageExtract } from "../../mail/extract.ts";

// An entry's normal form is one of ann@example.org, example.org, .org, 192.0.2.1 and 192.0.2.0/24.

const MAX_ENTRY_LENGTH = 320;
const HOST = /^(?:[a-z\d_][a-z\d_-]{0,62}\.)*(?:[a-z]{2,63}|xn--[a-z\d-]{1,59})$/;
const LOCAL_PART = /^[^\s@<>()[\]\\,;:"*]+$/;
const WHOLE_DOMAIN = /^(?:\*?@\*?\.?|\*?\.)/;

/** Reserved for tests and private networks, so they are on no public list. */
const PRIVATE_SUFFIX = /\.(?:example|test|invalid|localhost|local|lan|internal)$/;

/** Returns no entry if `word` is not an address, domain, IP address or range, and several for a range first-last. */
export function parseEntries(word: string): string[] {
  const bounds = /^([\d.]{7,15})-([\d.]{7,15})$/.exec(word)?.slice(1).map(normalizeNetwork);
  if (bounds) return bounds[0] && bounds[1] ? convertRangeToNetworks(bounds[0], bounds[1]) : [];
  const entry = normalizeEntry(word);
  return entry ? [entry] : [];
}

function convertRangeToNetworks(first: string, last: string): string[] {
  const toInteger = (ip: string) => ip.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0);
  const end = toInteger(last) + 1;
  const networks: string[] = [];
  for (let start = toInteger(first); start < end; ) {
    let hostBits = 0;
    while (hostBits < 31 && start % 2 ** (hostBits + 1) === 0 && start + 2 ** (hostBits + 1) <= end) hostBits++;
    networks.push(
      formatNetworkEntry(
        [24, 16, 8, 0].map((shift) => (start >>> shift) & 255),
        32 - hostBits,
      ),
    );
    start += 2 ** hostBits;
  }
  return networks;
}

function normalizeEntry(text: string): string | undefined {
  if (text.length > MAX_ENTRY_LENGTH) return undefined;
  const input = text
    .toLowerCase()
    .replace(/^(?:mailto|smtp):|^https?:\/\/(?:www\.)?/, "")
    .replace(/[./]$/, "");
  if (/^[\d./*]+$|:/.test(input)) return normalizeNetwork(input);
  if (WHOLE_DOMAIN.test(input)) {
    const host = normalizeHost(input.replace(WHOLE_DOMAIN, ""));
    return host && checkKnownSuffix(host.includes(".") ? host : `.${host}`);
  }
  const atIndex = input.lastIndexOf("@");
  const host = normalizeHost(input.slice(atIndex + 1));
  if (!host?.includes(".")) return undefined;
  if (atIndex >= 0) return LOCAL_PART.test(input.slice(0, atIndex)) ? input.slice(0, atIndex + 1) + host : undefined;
  return checkKnownSuffix(host);
}

/** Rejects hosts such as "J.Smith", "list.txt" and "gmail.con". */
function checkKnownSuffix(host: string): string | undefined {
  return getHostInfo(`any${host}`).isKnownSuffix || PRIVATE_SUFFIX.test(host) ? host : undefined;
}

function normalizeHost(input: string): string | undefined {
  if (HOST.test(input)) return input;
  const host = /[/?#@\\]/.test(input) ? undefined : URL.parse(`http://${input}`)?.hostname;
  return host && HOST.test(host) ? host : undefined;
}

function normalizeNetwork(input: string): string | undefined {
  const [rawAddress = "", length, ...rest] = expandWildcards(input).split("/");
  // ipaddr.js would parse 010 as octal, and 10.1 as an address.
  const address = rawAddress.includes(":") ? rawAddress : rawAddress.replace(/\b0+(?=\d)/g, "");
  if (rest.length > 0 || !(ipaddr.IPv4.isValidFourPartDecimal(address) || ipaddr.IPv6.isValid(address))) return;
  if (length === undefined) return ipaddr.process(address).toString();
  const bytes = ipaddr.parse(address).toByteArray();
  const bits = ipaddr.IPv4.isValidFourPartDecimal(length)
    ? (ipaddr.IPv4.parse(length).prefixLengthFromSubnetMask() ?? 0)
    : Number(length);
  return bits >= 1 && bits <= bytes.length * 8 && Number.isInteger(bits) ? formatNetworkEntry(bytes, bits) : undefined;
}

/** 192.0.* is 192.0.0.0/16. */
function expandWildcards(input: string): string {
  const octets = /^((?:\d+\.){1,3})\*(?:\.\*)*$/.exec(input)?.[1]?.match(/\d+/g);
  return octets ? `${[...octets, 0, 0, 0].slice(0, 4).join(".")}/${8 * octets.length}` : input;
}

/** Returns the entry for the network of `address` with the prefix length `bits`. */
export function formatNetworkEntry(address: readonly number[], bits: number): string {
  const masked = address.map((byte, index) => byte & (0xff00 >> Math.min(8, Math.max(0, bits - 8 * index))));
  return ipaddr.fromByteArray(masked).toString() + (bits < address.length * 8 ? `/${bits}` : "");
}

export function getSenderEntry(message: MessageExtract, by: "address" | "domain" | "ip"): string | undefined {
  if (by === "ip") return message.sendingIp;
  const { address } = message.from;
  if (!address) return undefined;
  if (by === "address") return address;
  const domain = getRegistrableDomain(address.replace(/\.$/, ""));
  return domain.includes(".") ? normalizeHost(domain) : undefined;
}
