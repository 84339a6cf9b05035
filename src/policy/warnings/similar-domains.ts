import { getHostInfo } from "../../mail/domains.ts";
import type { Address } from "../../mail/extract.ts";
import type { IdentityIndex } from "../../mail/identity/identity-index.ts";
import { getDomainWords, isMailboxProvider } from "../../mail/identity/sender-id.ts";
import { isRoleWord, splitWords } from "../../mail/identity/skeleton.ts";

export interface SimilarDomain {
  domain: string;
  /** It is built to be misread, which no sender's own second domain is. */
  isDisguised: boolean;
}

const MIN_BRAND_LENGTH = 4;
const MISTYPED_SUFFIXES = ["co", "cm", "om"];

const removeSuffix = (domain: string): string => domain.slice(0, -getHostInfo(domain).suffix.length - 1);

/** Returns the parts of `word` that remain without a role word at its start or end: "bank" for "securebank". */
function listStems(word: string): string[] {
  const stems: string[] = [];
  for (let length = MIN_BRAND_LENGTH; length <= word.length - MIN_BRAND_LENGTH; length++) {
    if (isRoleWord(word.slice(0, length))) stems.push(word.slice(length));
    if (isRoleWord(word.slice(length))) stems.push(word.slice(0, length));
  }
  return stems;
}

/** Returns the domains of `indexes` that the domain of `from` could be mistaken for. */
export function findSimilarDomains({ name, address }: Address, indexes: readonly IdentityIndex[]): SimilarDomain[] {
  const { host, domain, suffix } = getHostInfo(address.slice(address.lastIndexOf("@") + 1));
  if (isMailboxProvider(domain)) return [];
  const words = getDomainWords(domain);
  const brand = words.join("");
  const nameKey = splitWords(name).join("");
  const findDomains = (text: string) => indexes.flatMap((index) => index.findByBrand(text));
  const similar: SimilarDomain[] = [];

  for (const other of findDomains(brand)) {
    const hasSameLetters = removeSuffix(other).replaceAll("-", "") === removeSuffix(domain).replaceAll("-", "");
    // Unrelated owners share a word under different suffixes, so that alone needs the display name too.
    if (!hasSameLetters || MISTYPED_SUFFIXES.includes(suffix) || nameKey.includes(brand))
      similar.push({ domain: other, isDisguised: !hasSameLetters });
  }
  // A sender who spells out its own domain, such as Chapter at chapter.example, is not posing as charter.example.
  if (!nameKey.includes(brand)) {
    for (const other of indexes.flatMap((index) => index.findByMisspelling(brand)))
      similar.push({ domain: other, isDisguised: true });
  }

  // bank.com.evil.example
  const subdomainLabels = host.slice(0, -domain.length).split(".");
  for (const label of subdomainLabels.slice(0, -2)) {
    for (const other of findDomains(splitWords(label).join("")))
      if (`.${host}`.includes(`.${other}.`)) similar.push({ domain: other, isDisguised: true });
  }

  // bank-secure.example, securebank.example, and bank-x.example with the display name Bank
  const ownWords = words.filter((word) => !isRoleWord(word));
  const namedWords = ownWords.filter((word) => nameKey.includes(word));
  const stems = [ownWords.join(""), namedWords.join(""), ...(ownWords.length === 1 ? ownWords.flatMap(listStems) : [])];
  for (const stem of new Set(stems)) {
    if (stem === brand || stem.length < MIN_BRAND_LENGTH || isRoleWord(stem)) continue;
    for (const other of findDomains(stem)) similar.push({ domain: other, isDisguised: false });
  }
  return similar;
}
