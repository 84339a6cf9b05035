import { NAMES_BY_ROLE } from "./folder-role-names.ts";
import type { FolderKind } from "./message-state/types.ts";
import type { Settings } from "./settings.ts";

/**
 * What a folder is for. `drafts` includes Outbox and Templates. `allMail` and `view` hold copies of the mail in other
 * folders; a `view` is Starred or Important. `unsure` receives unsure mail, and `other` is a folder of the user's own.
 */
export type FolderRole = keyof typeof NAMES_BY_ROLE | "inbox" | "archive" | "view" | "unsure" | "other";

interface FolderDescription {
  id: string;
  name: string;
  path: string;
  specialUse?: string[];
}

/** In order of precedence. */
const ROLES_BY_SPECIAL_USE: [specialUse: string, FolderRole][] = [
  ["drafts", "drafts"],
  ["sent", "sent"],
  ["outbox", "drafts"],
  ["templates", "drafts"],
  ["inbox", "inbox"],
  ["junk", "junk"],
  ["trash", "trash"],
  ["archives", "archive"],
];

export const KINDS_BY_ROLE: Record<FolderRole, FolderKind> = {
  inbox: "inbox",
  junk: "junk",
  trash: "trash",
  sent: "outgoing",
  drafts: "outgoing",
  nonMail: "outgoing",
  archive: "archive",
  allMail: "archive",
  view: "other",
  unsure: "unsure",
  other: "other",
};

/** The roles of folders that normally hold received mail which the user retains. */
export const HAM_ROLES: readonly FolderRole[] = ["inbox", "archive", "allMail", "view", "other"];

const GMAIL_PATH = /^\/\[(Gmail|Google Mail)\]\/[^/]+$/i;
/** Servers put special folders at the top level or in the Inbox. A deeper one, such as Lists/Spam, is the user's own. */
const TOP_LEVEL_PATH = /^(\/INBOX)?\/[^/]+$/i;

/** Ignores case, accents, spaces and punctuation, so that "Junk E-mail" equals "junk_email". */
function normalizeName(name: string): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\u0300-\u036f\s._'’-]/g, "");
}

let rolesByName: Map<string, FolderRole> | undefined;

function findRoleByName({ name, path }: FolderDescription): FolderRole | undefined {
  rolesByName ??= new Map(
    Object.entries(NAMES_BY_ROLE).flatMap(
      ([role, names]) =>
        names.match(/[^,\n]+/g)?.map((entry) => [normalizeName(entry), role as FolderRole] as const) ?? [],
    ),
  );
  // Thunderbird may translate `name`, and `path` may be in IMAP's modified UTF-7.
  return rolesByName.get(normalizeName(path.slice(path.lastIndexOf("/") + 1))) ?? rolesByName.get(normalizeName(name));
}

/** The role that the server or Thunderbird declares, if any. */
export function getDeclaredRole({ specialUse }: FolderDescription): FolderRole | undefined {
  return ROLES_BY_SPECIAL_USE.find(([use]) => specialUse?.includes(use))?.[1];
}

/** The role without the user's settings. Special use is optional (RFC 6154), so the usual names count too. */
export function detectFolderRole(folder: FolderDescription): FolderRole {
  const declaredRole = getDeclaredRole(folder);
  if (declaredRole && declaredRole !== "archive") return declaredRole;
  const isGmailFolder = GMAIL_PATH.test(folder.path);
  const namedRole = isGmailFolder || TOP_LEVEL_PATH.test(folder.path) ? findRoleByName(folder) : undefined;
  if (declaredRole) return isGmailFolder || namedRole === "allMail" ? "allMail" : declaredRole;
  return namedRole ?? (isGmailFolder || folder.path === "/Starred" ? "view" : "other");
}

/** Whether `settings` show that the folder holds the user's mail, although a folder name implies `role`. */
function isRoleRefuted(role: FolderRole, { id }: FolderDescription, settings: Settings): boolean {
  if (role !== "nonMail" && role !== "junk") return false;
  if (role === "nonMail" && settings.filteredFolderIds.includes(id)) return true;
  return settings.categorySets.some(({ categories }) =>
    categories.some(
      ({ examples, moveToFolderId }) => moveToFolderId === id || ("folderId" in examples && examples.folderId === id),
    ),
  );
}

/** Ignores the folder's parents. `resolveFolderRoles` does not. */
export function getFolderRole(folder: FolderDescription, settings: Settings): FolderRole {
  const declaredRole = getDeclaredRole(folder);
  if (declaredRole && declaredRole !== "archive") return declaredRole;
  if (Object.values(settings.accounts).some(({ junkFolderId }) => junkFolderId === folder.id)) return "junk";
  const assignedRole = settings.folderRoles.find(({ folderId }) => folderId === folder.id)?.role;
  if (assignedRole) return assignedRole;
  const detectedRole = detectFolderRole(folder);
  return isRoleRefuted(detectedRole, folder, settings) ? "other" : detectedRole;
}

/** In order of precedence. The Inbox is missing, as some servers put all folders inside it. */
const INHERITED_ROLES: FolderRole[] = ["trash", "junk", "sent", "drafts", "nonMail", "archive"];

/** A folder such as Archives/2027 or Trash/Old has its parent's role. */
export function inheritFolderRole(
  folder: FolderDescription,
  parents: readonly FolderDescription[],
  settings: Settings,
): FolderRole {
  const ownRole = getFolderRole(folder, settings);
  const isAssigned = settings.folderRoles.some(({ folderId }) => folderId === folder.id);
  if (isAssigned || (ownRole !== "other" && ownRole !== "archive")) return ownRole;
  const parentRoles = parents.map((parent) => getFolderRole(parent, settings));
  const inheritedRole = INHERITED_ROLES.find((role) => parentRoles.includes(role)) ?? ownRole;
  return inheritedRole === "nonMail" && isRoleRefuted(inheritedRole, folder, settings) ? ownRole : inheritedRole;
}

/** Returns the role of each of `folders` by id. `folders` must include their parents. */
export function resolveFolderRoles(folders: readonly FolderDescription[], settings: Settings): Map<string, FolderRole> {
  const foldersById = new Map(folders.map((folder) => [folder.id, folder]));
  const listParents = (id: string) =>
    [...id.matchAll(/\//g)].flatMap(({ index }) => foldersById.get(id.slice(0, index)) ?? []);
  return new Map(folders.map((folder) => [folder.id, inheritFolderRole(folder, listParents(folder.id), settings)]));
}
