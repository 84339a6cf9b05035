import { translate } from "../../i18n/translate.ts";
import type { FolderRole } from "../../policy/folder-roles.ts";
import { ASSIGNABLE_ROLES, type Settings } from "../../policy/settings.ts";
import type { FolderView } from "../../protocol/filtering.ts";
import { formatFolderPath } from "../folder-names.ts";

type AssignedRole = (typeof ASSIGNABLE_ROLES)[number];

const ROLE_KEYS = {
  inbox: "roleInbox",
  junk: "roleJunk",
  trash: "roleTrash",
  sent: "roleSent",
  drafts: "roleDrafts",
  nonMail: "roleNonMail",
  archive: "roleArchive",
  allMail: "roleAllMail",
  view: "roleView",
  unsure: "roleUnsure",
  other: "roleOther",
} as const satisfies Record<FolderRole, string>;

interface FolderRoleCellProps {
  folder: FolderView;
  settings: Settings;
  /** `role` is undefined for the detected role. */
  onChange(role: AssignedRole | undefined): void;
}

/** Shows a folder's role. The user can change one that was detected by name or content. */
export function FolderRoleCell({ folder, settings, onChange }: FolderRoleCellProps) {
  const roleName = translate(folder.isSpamLike ? "roleSpamLike" : ROLE_KEYS[folder.role]);
  const isSelectedJunkFolder = Object.values(settings.accounts).some(({ junkFolderId }) => junkFolderId === folder.id);
  if (folder.isRoleDeclared || folder.role === "unsure" || isSelectedJunkFolder) return <>{roleName}</>;
  const assignedRole = settings.folderRoles.find(({ folderId }) => folderId === folder.id)?.role;
  return (
    <select
      aria-label={`${translate("folderRole")}: ${formatFolderPath(folder)}`}
      value={assignedRole ?? ""}
      onChange={({ currentTarget }) => onChange((currentTarget.value || undefined) as AssignedRole | undefined)}
    >
      <option value="">
        {assignedRole ? translate("roleAutomatic") : translate("roleDetected", { role: roleName })}
      </option>
      {ASSIGNABLE_ROLES.map((role) => (
        <option key={role} value={role}>
          {translate(ROLE_KEYS[role])}
        </option>
      ))}
    </select>
  );
}
