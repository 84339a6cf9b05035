import { addressParser } from "postal-mime";
import type { Address } from "../extract.ts";
import { decodeC1Controls, decodeCharset, decodeHeader, isAscii } from "../mime/decoding.ts";

const MAX_ADDRESS_HEADER_LENGTH = 2_000;
const BARE_ADDRESS = /(?<![^\s<>,;:"()])[^\s<>,;:"()@]{1,200}@[^\s<>,;:"()@]{1,255}/g;

/** Parses the mailboxes of a header such as From, with their display names. */
export function parseAddresses(header: string, charset: string): Address[] {
  if (!header) return [];
  return addressParser(decodeCharset(header.slice(-MAX_ADDRESS_HEADER_LENGTH), charset), { flatten: true }).map(
    (mailbox) => ({
      name: decodeC1Controls(mailbox.name),
      address: normalizeAddress(mailbox.address ?? ""),
    }),
  );
}

/** Returns the addresses without display names. Much faster than `parseAddresses`. */
export function findAddresses(header: string): string[] {
  return header.toLowerCase().match(BARE_ADDRESS) ?? [];
}

function normalizeAddress(address: string): string {
  const lowerAddress = decodeHeader(address).toLowerCase().slice(-320).replace(/\.$/, "");
  const atIndex = lowerAddress.lastIndexOf("@");
  if (atIndex < 0) return "";
  const url = `http://${lowerAddress.slice(atIndex + 1)}`;
  return isAscii(url) || !URL.canParse(url) ? lowerAddress : lowerAddress.slice(0, atIndex + 1) + new URL(url).hostname;
}
