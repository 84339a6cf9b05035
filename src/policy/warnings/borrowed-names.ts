import { findDomainInText } from "../../mail/domains.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { IdentityIndex } from "../../mail/identity/identity-index.ts";
import { isRelayedByList } from "../../mail/identity/provenance.ts";
import { getBrand, getSenderId, isMailboxProvider } from "../../mail/identity/sender-id.ts";
import { getNameWords, isUnspacedName, MIN_DISTINCT_LENGTH } from "../../mail/identity/skeleton.ts";

export interface NameOwner {
  /** An address or a domain. */
  sender: string;
  /** The name is that of a person, not that of the sender's domain. */
  isPerson: boolean;
}

/** More senders than this share only a generic name. */
const MAX_OWNER_COUNT = 3;
const MIN_BRAND_LENGTH = 3;

/** Whether the name with `nameWords` is that of the domain of `senderId`, as a company's is. */
export function isBrandName(nameWords: readonly string[], senderId: string): boolean {
  const [nameKey, brand] = [nameWords.join(""), getBrand(senderId)];
  if (Math.min(nameKey.length, brand.length) < MIN_BRAND_LENGTH) return false;
  return brand.includes(nameKey) || nameKey.includes(brand);
}

/** Returns the sender id of an address or domain that is written in `name`. */
function findSenderInName(name: string): string | undefined {
  if (!name.includes(".")) return undefined;
  const address = /[\w.+-]{1,64}@[\w.-]+/.exec(name.toLowerCase())?.[0];
  return address ? getSenderId(address) : findDomainInText(name);
}

/** Returns the senders in `index` whom the display name of `message` claims to be. */
export function findNameOwners(message: MessageExtract, index: IdentityIndex): NameOwner[] {
  const { name } = message.from;
  const nameWords = getNameWords(name);
  const nameKey = nameWords.join("");
  const addresses = index.findByName(nameWords);
  // Members of a list post from several addresses, and share names with strangers.
  const mayBePerson =
    (nameWords.length >= 2 || isUnspacedName(nameKey)) &&
    addresses.length <= MAX_OWNER_COUNT &&
    !isRelayedByList(message);
  const writtenSender = findSenderInName(name);
  const domains = [
    ...(writtenSender && index.has(writtenSender) ? [writtenSender] : []),
    ...(nameKey.length >= MIN_DISTINCT_LENGTH ? index.findByBrand(nameKey) : []),
  ];
  return [
    ...addresses
      .map((sender) => ({ sender, isPerson: !isBrandName(nameWords, getSenderId(sender)) }))
      .filter(({ isPerson }) => !isPerson || mayBePerson),
    ...domains.filter((domain) => !isMailboxProvider(domain)).map((sender) => ({ sender, isPerson: false })),
  ];
}
