import pLimit from "p-limit";
import { computeSecureHash } from "../../lib/hash.ts";
import { lazyAsync } from "../../lib/lazy.ts";
import type { Address } from "../../mail/extract.ts";
import { IdentityIndex } from "../../mail/identity/identity-index.ts";
import type { State } from "../../storage/state-store.ts";
import type { Dependencies } from "../services.ts";

type Contacts = State["contactHashes"] & { identities: IdentityIndex };

/** Names and addresses are not hashed, so they are held in memory for the session and never written to disk. */
const IDENTITIES_KEY = "contactIdentities";
/** This many stay well below the quota of session storage. */
const MAX_IDENTITY_COUNT = 20_000;

/** Listing a large address book takes seconds, so the hashes of its addresses are stored until a contact changes. */
export class ContactIndex {
  readonly getContacts = lazyAsync(() => this.limit(() => this.load()));
  private readonly limit = pLimit(1);

  constructor(private readonly services: Dependencies<"eventPage" | "mailClient" | "stateStore">) {}

  invalidate(): Promise<void> {
    this.getContacts.reset();
    return this.limit(() => this.services.stateStore.delete("contactHashes"));
  }

  private async load(): Promise<Contacts> {
    const { eventPage, mailClient, stateStore } = this.services;
    const [stored, json] = await Promise.all([
      stateStore.get("contactHashes"),
      eventPage.getSessionValue(IDENTITIES_KEY),
    ]);
    if (stored && typeof json === "string") return { ...stored, identities: new IdentityIndex(JSON.parse(json)) };
    const addressBookIds = await mailClient.listAddressBookIds();
    const collectedId = await this.findCollectedAddressBook(addressBookIds);
    const listContacts = async (ids: string[]) =>
      (await Promise.all(ids.map((id) => mailClient.listContacts(id)))).flat();
    const [contacts, collected] = await Promise.all([
      listContacts(addressBookIds.filter((id) => id !== collectedId)),
      listContacts(addressBookIds.filter((id) => id === collectedId)),
    ]);
    const toHashes = (list: Address[]) => new Set(list.map(({ address }) => computeSecureHash(address)));
    const hashes = { contacts: toHashes(contacts), collected: toHashes(collected) };
    const identities = IdentityIndex.fromAddresses([...contacts, ...collected].slice(0, MAX_IDENTITY_COUNT));
    await eventPage.setSessionValue(IDENTITIES_KEY, JSON.stringify(identities.buckets));
    await stateStore.put("contactHashes", hashes);
    return { ...hashes, identities };
  }

  /**
   * The API does not mark Collected Addresses, and its name is translated. It is listed last until the user creates an
   * address book, so its id is stored.
   */
  async findCollectedAddressBook(addressBookIds?: readonly string[]): Promise<string | undefined> {
    const { mailClient, stateStore } = this.services;
    const ids = addressBookIds ?? (await mailClient.listAddressBookIds());
    const storedId = await stateStore.get("collectedAddressBookId");
    if (storedId !== undefined && ids.includes(storedId)) return storedId;
    const lastId = ids.slice(1).at(-1);
    if (lastId !== undefined) await stateStore.put("collectedAddressBookId", lastId);
    return lastId;
  }
}
