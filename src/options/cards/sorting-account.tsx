import { useState } from "preact/hooks";
import { formatCount, formatPercent } from "../../i18n/format.ts";
import { translate } from "../../i18n/translate.ts";
import type { SortingMode } from "../../policy/settings.ts";
import { isSuggested, MAX_SORTING_FOLDER_COUNT } from "../../policy/sorting.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { FolderView } from "../../protocol/filtering.ts";
import type { SortingAccountView, SortingFolderView } from "../../protocol/sorting.ts";
import { ConfirmDialog } from "../../ui/components/confirm-dialog.tsx";
import { ActionStatus, Notice } from "../../ui/components/notices.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { Card } from "../components/card.tsx";
import { Checkbox, TextInput } from "../components/form-controls.tsx";
import { Table } from "../components/table.tsx";
import { formatFolderName, formatFolderPath } from "../folder-names.ts";

/** A longer list gets a search field. */
const MAX_UNFILTERED_COUNT = 15;

interface AccountProps {
  account: SortingAccountView;
  folders: readonly FolderView[];
}

type SetModes = (folders: readonly SortingFolderView[], mode: SortingMode) => void;

const isSuggestedOffer = ({ mode, quality }: SortingFolderView) => mode === "off" && !!quality && isSuggested(quality);
const isReliable = ({ quality }: SortingFolderView) => quality?.confidenceThreshold !== undefined;

export function SortingAccountCard({ account, folders, onChange }: AccountProps & { onChange(): Promise<void> }) {
  const { accountId, accountName, isEnabled, includesLocalFolders } = account;
  const action = useAction();
  const [isConfirmingStop, setConfirmingStop] = useState(false);
  const runAndReload = (operation: () => Promise<unknown>) =>
    action.run(async () => void (await operation().then(onChange)));
  const enable = (params: { includesLocalFolders?: boolean } = {}) =>
    runAndReload(() => sendRequest("enableSorting", { accountId, ...params }));
  const setModes: SetModes = (changed, mode) => {
    const modesByFolderId = Object.fromEntries(changed.map(({ folderId }) => [folderId, mode]));
    runAndReload(() => sendRequest("setSortingModes", { accountId, modesByFolderId }));
  };
  const handleDialogClose = (isConfirmed: boolean) => {
    if (isConfirmed) runAndReload(() => sendRequest("disableSorting", { accountId }));
    setConfirmingStop(false);
  };
  const hint = isEnabled ? undefined : translate("sortingStartHint", { count: account.folders.length });
  return (
    <Card title={accountName} hint={hint}>
      {isEnabled && <Suggestion account={account} setModes={setModes} />}
      {isEnabled && <FolderTable {...{ account, folders, setModes }} />}
      {includesLocalFolders !== undefined && (
        <Checkbox
          label={translate("sortingLocalFolders")}
          checked={includesLocalFolders}
          onChange={(isChecked) => enable({ includesLocalFolders: isChecked })}
        />
      )}
      <div class="row">
        <button type="button" class={isEnabled ? undefined : "primary"} onClick={() => enable()}>
          {translate(isEnabled ? "sortingMeasureAgain" : "sortingStart")}
        </button>
        {isEnabled && (
          <button type="button" onClick={() => setConfirmingStop(true)}>
            {translate("sortingStop")}
          </button>
        )}
      </div>
      <ActionStatus action={{ ...action, isRunning: false }} />
      {isConfirmingStop && (
        <ConfirmDialog
          title={translate("sortingStopQuestion", { account: accountName })}
          detail={translate("sortingStopDetail")}
          confirmLabel={translate("sortingStop")}
          onClose={handleDialogClose}
        />
      )}
    </Card>
  );
}

/** Suggests the folders to offer, and then those to move mail into. Each ends once the user has ticked one. */
function Suggestion({ account: { folders }, setModes }: { account: SortingAccountView; setModes: SetModes }) {
  const isOffering = folders.some(({ mode = "off" }) => mode !== "off");
  const suggested = folders.filter(
    isOffering ? (folder) => folder.mode === "offer" && isReliable(folder) : isSuggestedOffer,
  );
  if (suggested.length === 0 || folders.some(({ mode }) => mode === "move")) return null;
  return (
    <Notice>
      <p>{translate(isOffering ? "sortingReliable" : "sortingSuggestion", { count: suggested.length })}</p>
      <button
        key={isOffering}
        type="button"
        class={isOffering ? undefined : "primary"}
        onClick={() => setModes(suggested, isOffering ? "move" : "offer")}
      >
        {translate(isOffering ? "sortingAcceptMoves" : "sortingAccept")}
      </button>
    </Notice>
  );
}

function FolderTable({ account, folders, setModes }: AccountProps & { setModes: SetModes }) {
  const [search, setSearch] = useState("");
  const foldersById = new Map(folders.map((folder) => [folder.id, folder]));
  const formatName = ({ folderId }: SortingFolderView) => {
    const folder = foldersById.get(folderId);
    return folder?.accountId === account.accountId ? formatFolderPath(folder) : formatFolderName(folders, folderId);
  };
  const createRow = (folder: SortingFolderView) => {
    const { folderId, mode, exampleCount, quality } = folder;
    const name = formatName(folder);
    const cells = [
      name,
      formatCount(exampleCount),
      formatPercent(quality?.recall ?? Number.NaN),
      formatPercent(quality?.topThreeRecall ?? Number.NaN),
      <div key="offer" class="row unwrapped">
        <Checkbox
          label={translate("nameAndValue", { name: translate("sortingOffer"), value: name })}
          hideLabel
          checked={mode === "offer" || mode === "move"}
          disabled={!mode}
          onChange={(isChecked) => setModes([folder], isChecked ? "offer" : "off")}
        />
        {isSuggestedOffer(folder) && <span class="chip info">{translate("sortingSuggested")}</span>}
      </div>,
      <div key="move" class="row unwrapped">
        <Checkbox
          label={translate("nameAndValue", { name: translate("sortingMove"), value: name })}
          hideLabel
          checked={mode === "move"}
          disabled={mode !== "move" && !isReliable(folder)}
          onChange={(isChecked) => setModes([folder], isChecked ? "move" : "offer")}
        />
        <span class="muted small">
          {quality && isReliable(folder)
            ? translate("sortingMoveShare", { share: formatPercent(quality.filedRatio) })
            : translate("sortingUnreliable")}
        </span>
      </div>,
    ];
    return { key: folderId, cells };
  };
  const matching = account.folders
    .filter((folder) => formatName(folder).toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => a.folderId.localeCompare(b.folderId));
  const headingKeys = [
    "folder",
    "examples",
    "sortingFirstChoice",
    "sortingTopThree",
    "sortingOffer",
    "sortingMove",
  ] as const;
  return (
    <>
      {account.folders.length > MAX_SORTING_FOLDER_COUNT && (
        <Notice variant="warning">{translate("sortingLimit", { count: MAX_SORTING_FOLDER_COUNT })}</Notice>
      )}
      {account.folders.length > MAX_UNFILTERED_COUNT && (
        <TextInput type="search" label={translate("sortingFilter")} value={search} onInput={setSearch} />
      )}
      <div class="sorting">
        <Table
          label={account.accountName}
          headings={headingKeys.map((key) => translate(key))}
          rows={matching.map(createRow)}
        />
      </div>
      <p class="muted small">{translate("sortingMeasureHint")}</p>
    </>
  );
}
