import commonProviders from "email-providers/common.json" with { type: "json" };
import punycode from "punycode/punycode.js";
import { getHostInfo, getRegistrableDomain } from "../domains.ts";
import { splitWords } from "./skeleton.ts";

const PUBLIC_PROVIDERS = new Set<string>(commonProviders);

/** Whether `domain` belongs to one of the large providers at which anyone can have a mailbox. */
export const isCommonProvider = (domain: string): boolean => PUBLIC_PROVIDERS.has(domain);

/** `PUBLIC_PROVIDERS` has these, but their mail now comes from one organization. */
const FORMER_PROVIDERS = new Set(
  "alibaba.com ancestry.com bt.com discovery.com example.com facebook.com medscape.com name.com poste.it".split(" "),
);
/** `PUBLIC_PROVIDERS` lacks these, and most national domains of the global providers. */
const FURTHER_PROVIDER =
  /^(?:(?:gmx|hotmail|live|outlook|posteo|yahoo)\.(?:com?\.)?[a-z]{2}|(?:fastmail|googlemail|tuta|tutanota|ymail)\.com|pm\.me|bk\.ru|hanmail\.net|ziggo\.nl)$/;

/** Whether the addresses at `host` belong to unrelated people. */
export function isMailboxProvider(host: string): boolean {
  return (PUBLIC_PROVIDERS.has(host) && !FORMER_PROVIDERS.has(host)) || FURTHER_PROVIDER.test(host);
}

/** Returns who controls `address`: its registrable domain, or at a public provider the mailbox, without any alias. */
export function getSenderId(address: string): string {
  const atIndex = address.lastIndexOf("@");
  const host = address.slice(atIndex + 1);
  if (atIndex < 0 || !isMailboxProvider(host)) return getRegistrableDomain(host);
  return `${address.slice(0, atIndex).replace(/\+.*/s, "")}@${host === "googlemail.com" ? "gmail.com" : host}`;
}

export const isMailboxId = (senderId: string): boolean => senderId.includes("@");

/** Returns the skeletons of the hyphen-separated words of `domain`, without its public suffix. */
export function getDomainWords(domain: string): string[] {
  const label = domain.slice(0, -getHostInfo(domain).suffix.length - 1);
  try {
    return splitWords(label.startsWith("xn--") ? punycode.toUnicode(label) : label);
  } catch {
    // Invalid Punycode is displayed as it is.
    return splitWords(label);
  }
}

/** Returns the skeleton of the name in a sender's domain, or "" for a mailbox at a public provider. */
export function getBrand(senderId: string): string {
  return isMailboxId(senderId) ? "" : getDomainWords(senderId).join("");
}
