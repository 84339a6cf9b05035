import { translate } from "../../i18n/translate.ts";
import type { FolderView } from "../../protocol/filtering.ts";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { Select } from "../components/form-controls.tsx";
import { formatFolderPath } from "../folder-names.ts";
import type { SectionProps } from "../section.ts";

type Props = Pick<SectionProps, "updateSettings"> & { accountFolders: readonly FolderView[] };

/** Gives the role `unsure` to at most one of an account's folders. */
export function UnsureFolderSelect({ accountFolders, updateSettings }: Props) {
  const action = useAction();
  const currentId = accountFolders.find(({ role }) => role === "unsure")?.id ?? "";
  const options = accountFolders
    .filter(({ role }) => role === "other" || role === "unsure")
    .map((folder) => [folder.id, translate("unsureMovesTo", { folder: formatFolderPath(folder) })] as const);
  const selectFolder = (folderId: string) =>
    action.run(() =>
      updateSettings(({ folderRoles }) => {
        const others = folderRoles.filter((entry) => entry.folderId !== currentId && entry.folderId !== folderId);
        return { folderRoles: folderId ? [...others, { folderId, role: "unsure" }] : others };
      }),
    );
  return (
    <>
      <Select
        label={translate("unsureFolderTitle")}
        value={currentId}
        options={[["", translate("unsureStays")], ...options]}
        onChange={selectFolder}
      />
      <ActionStatus action={{ ...action, isRunning: false }} />
    </>
  );
}
