import type { Address } from "../mail/extract.ts";

const VCARD_EMAIL_LINE = /^(?:\w+\.)?EMAIL[;:].*$/gim;
const VCARD_NAME = /^(?:\w+\.)?FN(?:;[^:]*)?:(.*)$/im;

export async function listAddressBookIds(): Promise<string[]> {
  // Listing a directory server would be a network request.
  return (await messenger.addressBooks.list()).flatMap(({ id, remote }) => (remote ? [] : id));
}

export async function listContacts(addressBookId: string): Promise<Address[]> {
  return (await messenger.addressBooks.contacts.list(addressBookId)).flatMap(({ vCard = "" }) => {
    const unfolded = vCard.replace(/\r?\n[ \t]/g, "");
    const name = VCARD_NAME.exec(unfolded)?.[1] ?? "";
    return (unfolded.match(VCARD_EMAIL_LINE) ?? []).map((line) => ({
      name,
      address: line
        .slice(line.lastIndexOf(":") + 1)
        .trim()
        .toLowerCase(),
    }));
  });
}

export async function listOwnIdentities(): Promise<Address[]> {
  const identities = await messenger.identities.list();
  return identities.flatMap(({ name = "", email }) => (email ? { name, address: email.toLowerCase() } : []));
}

export async function listOwnAddresses(): Promise<string[]> {
  return (await listOwnIdentities()).map(({ address }) => address);
}
