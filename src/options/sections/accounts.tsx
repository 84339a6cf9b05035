import { translate } from "../../i18n/translate.ts";
import type { AccountSettings, Settings } from "../../policy/settings.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { FolderView } from "../../protocol/filtering.ts";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { createSuccessResult, useAction } from "../../ui/hooks/use-action.ts";
import { NewMailAlertsCard } from "../cards/new-mail-alerts.tsx";
import { UnsureFolderSelect } from "../cards/unsure-folder-select.tsx";
import { Card } from "../components/card.tsx";
import { FolderRoleCell } from "../components/folder-role-cell.tsx";
import { Checkbox, Select } from "../components/form-controls.tsx";
import { Table } from "../components/table.tsx";
import { createFolderOptions, formatFolderPath, isHamFolder } from "../folder-names.ts";
import { type SectionProps, setMembership } from "../section.ts";

export function Accounts(props: SectionProps) {
  const action = useAction();
  const runMaintenance = () =>
    action.run(() => sendRequest("runMaintenance").then(() => createSuccessResult(translate("maintenanceDone"))));
  return (
    <>
      {[...Map.groupBy(props.folders, ({ accountId }) => accountId)].map(([id, accountFolders]) => (
        <Account key={id} {...props} id={id} accountFolders={accountFolders} />
      ))}
      <NewMailAlertsCard {...props} />
      <Card title={translate("maintenanceTitle")} hint={translate("maintenanceHint")}>
        <button type="button" onClick={runMaintenance}>
          {translate("maintenanceStart")}
        </button>
        <ActionStatus action={action} />
      </Card>
    </>
  );
}

function Account({
  id,
  accountFolders,
  folders,
  settings,
  updateSettings,
}: SectionProps & { id: string; accountFolders: FolderView[] }) {
  const action = useAction();
  const { mode = "move", junkFolderId = "" } = settings.accounts[id] ?? {};
  const updateAccount = (patch: Partial<AccountSettings>) =>
    action.run(() =>
      updateSettings(({ accounts }) => ({
        accounts: { ...accounts, [id]: { mode: "move", ...accounts[id], ...patch } },
      })),
    );
  const setFolderListed = (
    list: "filteredFolderIds" | "trainingExcludedFolderIds",
    folderId: string,
    checked: boolean,
  ) => action.run(() => updateSettings((current) => ({ [list]: setMembership(current[list], folderId, checked) })));
  const setFolderRole = (folderId: string, role?: Settings["folderRoles"][number]["role"]) =>
    action.run(() =>
      updateSettings(({ folderRoles }) => ({
        folderRoles: [
          ...folderRoles.filter((entry) => entry.folderId !== folderId),
          ...(role ? [{ folderId, role }] : []),
        ],
      })),
    );
  const modeOptions = [
    ["move", translate("modeMove")],
    ["tag", translate("modeTag")],
    ["off", translate("modeOff")],
  ] as const;
  const junkFolderOptions = [
    ["", translate("junkAutomatic")] as const,
    ...createFolderOptions(folders.filter(({ kind }) => kind === "junk" || kind === "other")),
  ];
  const renderCheckboxes = (folder: FolderView) => [
    <Checkbox
      key="filter"
      hideLabel
      label={`${translate("folderFiltered")}: ${formatFolderPath(folder)}`}
      disabled={folder.kind === "inbox" || folder.kind === "junk"}
      checked={folder.kind === "inbox" || settings.filteredFolderIds.includes(folder.id)}
      onChange={(checked) => setFolderListed("filteredFolderIds", folder.id, checked)}
    />,
    <Checkbox
      key="learn"
      hideLabel
      label={`${translate("folderLearned")}: ${formatFolderPath(folder)}`}
      checked={!settings.trainingExcludedFolderIds.includes(folder.id)}
      onChange={(checked) => setFolderListed("trainingExcludedFolderIds", folder.id, !checked)}
    />,
  ];
  const createRow = (folder: FolderView) => ({
    key: folder.id,
    cells: [
      formatFolderPath(folder),
      <FolderRoleCell key="role" {...{ folder, settings }} onChange={(role) => setFolderRole(folder.id, role)} />,
      ...(isHamFolder(folder) || folder.kind === "junk" ? renderCheckboxes(folder) : ["", ""]),
    ],
  });
  const name = accountFolders[0]?.accountName ?? "";
  const rows = accountFolders.map(createRow);
  return (
    <Card title={name}>
      <div class="row fields">
        <Select
          label={translate("modeTitle")}
          value={mode}
          options={modeOptions}
          onChange={(value) => updateAccount({ mode: value })}
        />
        <Select
          label={translate("junkFolder")}
          value={junkFolderId}
          options={junkFolderOptions}
          onChange={(value) => updateAccount({ junkFolderId: value || undefined })}
        />
        <UnsureFolderSelect {...{ accountFolders, updateSettings }} />
      </div>
      {rows.length > 0 && (
        <Table
          label={name}
          headings={[
            translate("folder"),
            translate("folderRole"),
            translate("folderFiltered"),
            translate("folderLearned"),
          ]}
          rows={rows}
        />
      )}
      <ActionStatus action={{ ...action, isRunning: false }} />
    </Card>
  );
}
