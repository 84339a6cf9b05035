// Signals about who sent a message. None depends on a language or on a list of brands.

import { findDomainInText, getHostInfo, getRegistrableDomain, type HostInfo } from "../domains.ts";
import type { Address } from "../extract.ts";
import { createParameterGetter, type HeaderMap } from "../mime/header-map.ts";
import type { SignalCollector, SignalKind } from "../signals.ts";
import { findAddresses } from "./addresses.ts";

const getSigningDomain = createParameterGetter("d");

/** Adds the sender's signals, and returns the registrable domain of From. */
export function addSenderSignals({ name, address }: Address, headers: HeaderMap, signals: SignalCollector): string {
  const lowerName = name.toLowerCase();
  if (name) signals.add("from-name", lowerName);
  if (!address) {
    signals.add("from-missing");
    return "";
  }
  const atIndex = address.lastIndexOf("@");
  const hostInfo = getHostInfo(address.slice(atIndex + 1));
  signals.add("from-address", address);
  signals.add("from-domain", hostInfo.domain);
  signals.add(hostInfo.isPrivateSuffix ? "from-hosted" : "from-suffix", hostInfo.suffix);
  addAddressShapeSignals(address.slice(0, atIndex), hostInfo, signals);
  if (name) {
    signals.add("from-pair", `${lowerName.slice(0, 50)}@${hostInfo.domain}`);
    signals.add("name-in-domain", isNameInDomain(lowerName, hostInfo) ? "yes" : "no");
    const mentionedDomain = findDomainInText(lowerName);
    if (mentionedDomain && mentionedDomain !== hostInfo.domain) signals.add("name-has-address");
  }

  const addAlignmentSignals = (kind: SignalKind, domainKind: SignalKind | undefined, others: readonly string[]) => {
    const domains = others
      .filter(Boolean)
      .map((other) => (other === hostInfo.host ? hostInfo.domain : getRegistrableDomain(other)));
    signals.add(kind, domains.length === 0 ? "none" : domains.includes(hostInfo.domain) ? "same" : "other");
    for (const domain of domains) if (domainKind && domain !== hostInfo.domain) signals.add(domainKind, domain);
  };
  addAlignmentSignals("reply-to", "reply-to-domain", findAddresses(headers.get("reply-to")).slice(-1));
  addAlignmentSignals("return-path", "return-path-domain", findAddresses(headers.get("return-path")).slice(-1));
  addAlignmentSignals("signer", "signer-domain", headers.getAll("dkim-signature").map(getSigningDomain));
  addAlignmentSignals("message-id", undefined, findAddresses(headers.get("message-id")).slice(-1));
  return hostInfo.domain;
}

function addAddressShapeSignals(
  localPart: string,
  { host, domain, isKnownSuffix }: HostInfo,
  signals: SignalCollector,
): void {
  if (/\d{4}|\d[a-z]{1,3}\d/.test(localPart)) signals.add("from-shape", "digits");
  if (localPart.length > 24) signals.add("from-shape", "long");
  if (host.slice(0, -domain.length).split(".").length > 2) signals.add("from-shape", "deep");
  if (host.includes("xn--")) signals.add("from-shape", "international");
  else if (domain.split("-").length > 2) signals.add("from-shape", "hyphens");
  if (!isKnownSuffix) signals.add("from-shape", "unlisted");
}

function isNameInDomain(name: string, { domain, suffix }: HostInfo): boolean {
  const domainLabel = domain.slice(0, -suffix.length - 1).replaceAll("-", "");
  const words: string[] =
    name
      .normalize("NFD")
      .replace(/[\u0300-\u036f]/g, "")
      .match(/[a-z\d]+/g) ?? [];
  if (domainLabel.length < 3) return words.includes(domainLabel);
  return words.join("").includes(domainLabel) || words.some((word) => word.length > 3 && domainLabel.includes(word));
}
