import fc from "fast-check";
import { expect, test } from "vitest";
import { inferAccountMatches, matchAccounts } from "../../src/policy/account-matching.ts";

const createAccount = (id, name, addresses, type = "imap") => ({ id, name, addresses, type });

test("accounts are matched in any order, also with a shared address or a translated name", () => {
  const accounts = [
    createAccount("0", "Mail", ["ada@x.example"]),
    createAccount("1", "Mail", ["ada@x.example"], "pop3"),
    createAccount("2", "ada on backup.example", ["ada@x.example"]),
    createAccount("3", "Mail", ["work@y.example", "ada@x.example"]),
    createAccount("4", "Local Folders", [], "local"),
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(accounts, { minLength: accounts.length }), (shuffled) => {
      const local = shuffled.map((account, index) => ({
        ...account,
        id: String(index),
        name: account.name.replace("Local Folders", "Lokale Ordner"),
      }));
      expect(matchAccounts(accounts, local)).toEqual(new Map(shuffled.map(({ id }, index) => [id, String(index)])));
    }),
    { seed: 12 },
  );
});

test("the same name and id do not match an account with another address", () => {
  const imported = [createAccount("0", "Work", ["ada@old.example"])];
  expect(matchAccounts(imported, [createAccount("0", "Work", ["ada@new.example"])]).size).toBe(0);
});

test("without shared mail, folder paths decide before the id, and a tie without the id matches nothing", () => {
  const local = {
    accounts: ["a", "b", "c"].map((id) => createAccount(id, id, [])),
    folderIds: ["a://INBOX", "b://INBOX", "b://Bills", "c://INBOX"],
  };
  const infer = (...folderIds) =>
    Object.fromEntries(
      inferAccountMatches({ folderIds, accountIds: [folderIds[0][0]], sharedCounts: new Map() }, local),
    );
  expect([infer("a://INBOX", "a://Bills"), infer("c://INBOX"), infer("x://INBOX"), infer("a://Other")]).toEqual([
    { a: "b" },
    { c: "c" },
    {},
    {},
  ]);
});
