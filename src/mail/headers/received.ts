// Parses the Received headers (RFC 5321, section 4.4).
import ipaddr from "ipaddr.js";
import type { HeaderMap } from "../mime/header-map.ts";

const MAX_HOP_LENGTH = 1_000;
/** The peer address that the server recorded, as opposed to an address literal in the client's HELO. */
const PEER_ADDRESS =
  /(?<!^from |helo[= ]|ehlo[= ])[[(](?:IPv6:)?(\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}:[\da-f:.]{2,40})[\])]/gi;
/** Exim writes the address first where the client has no name. */
const LEADING_ADDRESS = /^from \[(?:IPv6:)?([\da-f:.]{3,45})\]/i;
/** Yahoo and AOL write the peer address first, and then only the client's own name for itself. */
const ADDRESS_BEFORE_HELO = /^from ([\da-f:.]{3,45}) \((?:EHLO|HELO) [^ ]*\)$/i;
/** Microsoft's servers pass mail among themselves on public addresses. */
const MICROSOFT_INTERNAL_PREFIX = /^2603:10/;

export function parseReceivedTime(headers: HeaderMap): number | undefined {
  const hop = headers.get("received");
  const time = hop.includes(";") ? Date.parse(hop.slice(hop.lastIndexOf(";") + 1).replace(/\(.*/, "")) : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

/** Returns the topmost hop from a public IP address. Lower hops may be forged. */
export function findEntryHop(headers: HeaderMap): { index: number; ip: string } | undefined {
  for (const [index, hop] of headers.getAll("received").entries()) {
    if (!/^from /i.test(hop)) continue;
    const fromClause = hop.slice(0, MAX_HOP_LENGTH).split(/ by /i, 1)[0] as string;
    const literal =
      ADDRESS_BEFORE_HELO.exec(fromClause)?.[1] ??
      [...fromClause.matchAll(PEER_ADDRESS)].at(-1)?.[1] ??
      LEADING_ADDRESS.exec(fromClause)?.[1];
    if (!literal || literal.startsWith("127.") || MICROSOFT_INTERNAL_PREFIX.test(literal) || !ipaddr.isValid(literal))
      continue;
    const address = ipaddr.process(literal);
    if (address.range() === "unicast") return { index, ip: address.toString() };
  }
  return undefined;
}

/** Removes the per-message parts of `hop`: its id, recipient, cipher and date. */
export function trimHop(hop: string): string {
  return hop
    .slice(0, MAX_HOP_LENGTH)
    .replace(/;[^;]*$| (?:id|for) [^ ;]+| \((?:version=|using |envelope-|TLS)[^()]*(?:\([^()]*\)[^()]*)?\)/gi, "");
}
