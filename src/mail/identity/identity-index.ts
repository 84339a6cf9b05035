import { type StringBuckets, StringTable } from "../../lib/string-table.ts";
import { getRegistrableDomain } from "../domains.ts";
import type { Address } from "../extract.ts";
import { getBrand, getSenderId } from "./sender-id.ts";
import { getNameWords, isOneEditApart, MIN_DISTINCT_LENGTH } from "./skeleton.ts";

const MAX_VALUE_COUNT = 8;

/** One edit leaves the start or the end of a brand of `length` characters intact, so these keys find its misspellings. */
function getAffixKeys(text: string, length: number): string[] {
  const affixLength = (length - 1) >> 1;
  return [`<${length}${text.slice(0, affixLength)}`, `>${length}${text.slice(-affixLength)}`];
}

/** A set of senders that can be searched by display name and by similar domain, in time independent of its size. */
export class IdentityIndex {
  private readonly table: StringTable;

  constructor(buckets?: StringBuckets) {
    this.table = new StringTable(buckets);
  }

  static fromAddresses(addresses: readonly Address[]): IdentityIndex {
    const index = new IdentityIndex();
    for (const address of addresses) index.add(address);
    return index;
  }

  get buckets(): StringBuckets {
    return this.table.buckets;
  }

  add({ name, address }: Address): void {
    const senderId = getSenderId(address);
    if (!senderId) return;
    const nameKey = getNameWords(name).join("");
    if (nameKey) this.addName(nameKey, senderId, address);
    if (this.has(senderId)) return;
    this.table.set(`@${senderId}`, []);
    const domain = getRegistrableDomain(address);
    const brand = getBrand(domain);
    this.table.add(`=${brand}`, [domain], MAX_VALUE_COUNT);
    if (brand.length < MIN_DISTINCT_LENGTH) return;
    for (const key of getAffixKeys(brand, brand.length)) this.table.add(key, [brand], 4 * MAX_VALUE_COUNT);
  }

  has(senderId: string): boolean {
    return this.table.has(`@${senderId}`);
  }

  /** Returns an address of each sender who has used the name. `nameWords` comes from `getNameWords`. */
  findByName(nameWords: readonly string[]): string[] {
    const addresses = this.table.get(`"${nameWords.join("")}`);
    // The family name may come first.
    return nameWords.length === 2 ? [...addresses, ...this.table.get(`"${nameWords[1]}${nameWords[0]}`)] : addresses;
  }

  /** Returns the domains for which `getBrand` gives `brand`. */
  findByBrand(brand: string): string[] {
    return brand ? this.table.get(`=${brand}`) : [];
  }

  /** Returns the domains whose brand is one edit away from `text`. */
  findByMisspelling(text: string): string[] {
    const brands = [text.length - 1, text.length, text.length + 1]
      .filter((length) => length >= MIN_DISTINCT_LENGTH)
      .flatMap((length) => getAffixKeys(text, length))
      .flatMap((key) => this.table.get(key));
    return [...new Set(brands)]
      .filter((brand) => isOneEditApart(brand, text))
      .flatMap((brand) => this.findByBrand(brand));
  }

  private addName(nameKey: string, senderId: string, address: string): void {
    const isIndexed = this.table.get(`"${nameKey}`).some((other) => getSenderId(other) === senderId);
    if (!isIndexed) this.table.add(`"${nameKey}`, [address], MAX_VALUE_COUNT);
  }
}
