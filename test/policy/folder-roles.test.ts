import { expect, test } from "vitest";
import { NAMES_BY_ROLE } from "../../src/policy/folder-role-names.ts";
import { detectFolderRole, resolveFolderRoles } from "../../src/policy/folder-roles.ts";
import { parseSettings } from "../../src/policy/settings.ts";

const createFolder = (path, specialUse?) => ({
  id: `a://${path}`,
  path: `/${path}`,
  name: path.split("/").at(-1),
  specialUse: specialUse ? [specialUse] : [],
});

test.each([
  ["Junk E-mail", "junk"],
  ["INBOX/spam", "junk"],
  ["Bulk", "junk"],
  ["COURRIER INDESIRABLE", "junk"],
  ["[Gmail]/Спам", "junk"],
  ["스팸메일함", "junk"],
  ["Удаленные", "trash"],
  ["sent-mail", "sent"],
  ["下書き", "drafts"],
  ["Calendar", "nonMail"],
  ["All Mail", "allMail"],
  ["[Gmail]/Important", "view"],
  ["Lists/Spam", "other"],
  ["Spam research", "other"],
  ["Bulk orders", "other"],
])("%s without a special use has the role %s", (path, expectedRole) => {
  expect(detectFolderRole(createFolder(path))).toBe(expectedRole);
});

test("every listed name has exactly the role that lists it", () => {
  for (const [role, names] of Object.entries(NAMES_BY_ROLE)) {
    for (const name of names.trim().split(/\s*[,\n]\s*/)) expect(detectFolderRole(createFolder(name)), name).toBe(role);
  }
});

test("a special use wins over the name, and Gmail's archive is All Mail in any language", () => {
  expect(detectFolderRole(createFolder("Spam", "trash"))).toBe("trash");
  expect(detectFolderRole(createFolder("Notes", "archives"))).toBe("archive");
  expect(detectFolderRole(createFolder("[Gmail]/Kaikki viestit", "archives"))).toBe("allMail");
});

test("a name in modified UTF-7 is matched by its decoded form", () => {
  expect(detectFolderRole({ ...createFolder("&BCEEPwQwBDw-"), name: "Спам" })).toBe("junk");
});

test("subfolders inherit a role, except from the Inbox, and the user's assignment wins", () => {
  const paths = ["INBOX/Work", "Calendar", "Calendar/Birthdays", "Bulk", "Bulk/Old", "Quarantine"];
  const folders = [createFolder("INBOX", "inbox"), ...paths.map((path) => createFolder(path))];
  const folderRoles = [
    { folderId: "a://Bulk", role: "other" },
    { folderId: "a://Quarantine", role: "junk" },
  ];
  const roles = resolveFolderRoles(folders, parseSettings({ folderRoles }));
  expect([...roles.values()]).toEqual(["inbox", "other", "nonMail", "nonMail", "other", "other", "junk"]);
});
