import { useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import type { UnmatchedItems } from "../../policy/account-matching.ts";
import { sendRequest } from "../../protocol/client.ts";
import { ConfirmDialog } from "../../ui/components/confirm-dialog.tsx";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { type ActionResult, createSuccessResult, createWarningResult, useAction } from "../../ui/hooks/use-action.ts";
import { Card } from "../components/card.tsx";
import { FileButton } from "../components/form-controls.tsx";

const IMPORT_ERROR_KEYS = {
  corrupt: "importCorrupt",
  oversized: "importOversized",
  newerVersion: "importNewer",
  unknownFormat: "importUnknownFormat",
  diskFull: "learningDiskFull",
} as const;

async function exportFile(): Promise<ActionResult> {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await sendRequest("exportData"));
  link.download = `lz-spam-filter-${new Date().toISOString().slice(0, 10)}.zip`;
  link.click();
  return createWarningResult(translate("exported"));
}

function describeImport(
  count: number,
  { accountNames, folders }: UnmatchedItems = { accountNames: [], folders: [] },
): ActionResult {
  const folderNames = folders.map(({ accountName, path }) => `${accountName}: ${path.slice(1)}`);
  const warnings = [
    ...(accountNames.length > 0 ? [translate("importUnmatchedAccounts", { names: accountNames.join(", ") })] : []),
    ...(folders.length > 0 ? [translate("importUnmatchedFolders", { names: folderNames.join(", ") })] : []),
  ];
  const message = warnings.reduce(
    (first, second) => translate("twoSentences", { first, second }),
    translate("imported", { count }),
  );
  return warnings.length > 0 ? createWarningResult(message) : createSuccessResult(message);
}

async function importFile(file: File, mode: "merge" | "replace"): Promise<ActionResult> {
  const response = await sendRequest("importData", { file, mode });
  if ("exampleCount" in response) return describeImport(response.exampleCount, response.unmatched);
  return {
    variant: "danger",
    message: translate("twoSentences", {
      first: translate(IMPORT_ERROR_KEYS[response.errorCode]),
      second: translate("nothingChanged"),
    }),
  };
}

export function Data() {
  const [exportAction, importAction, deleteAction] = [useAction(), useAction(), useAction()];
  const [replacementFile, setReplacementFile] = useState<File>();
  const [isDeleteDialogOpen, setDeleteDialogOpen] = useState(false);
  const handleReplaceDialogClose = (isConfirmed: boolean) => {
    if (isConfirmed && replacementFile) importAction.run(() => importFile(replacementFile, "replace"));
    setReplacementFile(undefined);
  };
  const handleDeleteDialogClose = (isConfirmed: boolean) => {
    if (isConfirmed)
      deleteAction.run(() => sendRequest("deleteAllData").then(() => createSuccessResult(translate("allDataDeleted"))));
    setDeleteDialogOpen(false);
  };
  return (
    <>
      <p class="muted">{translate("privacyNote")}</p>
      <Card title={translate("exportTitle")} hint={translate("exportHint")}>
        <button type="button" onClick={() => exportAction.run(exportFile)}>
          {translate("exportStart")}
        </button>
        <ActionStatus action={exportAction} />
      </Card>
      <Card title={translate("importTitle")} hint={translate("importHint")}>
        <div class="row">
          <FileButton
            label={translate("importMerge")}
            accept=".zip"
            onFile={(file) => importAction.run(() => importFile(file, "merge"))}
          />
          <FileButton label={translate("importReplace")} accept=".zip" onFile={setReplacementFile} />
        </div>
        <ActionStatus action={importAction} />
      </Card>
      <Card title={translate("deleteAllData")} hint={translate("deleteAllDataHint")}>
        <button type="button" class="destructive" onClick={() => setDeleteDialogOpen(true)}>
          {translate("deleteAllData")}
        </button>
        <ActionStatus action={deleteAction} />
      </Card>
      {replacementFile && (
        <ConfirmDialog
          title={translate("replaceQuestion")}
          detail={translate("replaceDetail")}
          confirmLabel={translate("replaceYes")}
          onClose={handleReplaceDialogClose}
        />
      )}
      {isDeleteDialogOpen && (
        <ConfirmDialog
          title={translate("deleteAllData")}
          detail={translate("deleteAllDataHint")}
          confirmLabel={translate("forget")}
          onClose={handleDeleteDialogClose}
        />
      )}
    </>
  );
}
