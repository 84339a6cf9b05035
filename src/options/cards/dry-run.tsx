import { useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import { formatReason } from "../../i18n/verdict-text.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { DryRun } from "../../protocol/filtering.ts";
import { ActionStatus, Notice } from "../../ui/components/notices.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { usePolling, useQuery } from "../../ui/hooks/use-query.ts";
import { Card } from "../components/card.tsx";
import { Select } from "../components/form-controls.tsx";
import { ProgressBar } from "../components/progress.tsx";
import { SubjectAndSender, Table } from "../components/table.tsx";
import { createFolderOptions, formatFolderName, isHamFolder } from "../folder-names.ts";
import type { SectionProps } from "../section.ts";

export function DryRunCard({ folders }: SectionProps) {
  const options = createFolderOptions(folders.filter(isHamFolder));
  const [folderId, setFolderId] = useState(options[0]?.[0] ?? "");
  const query = useQuery(() => sendRequest("getDryRun"));
  const dryRun = query.value;
  const isBusy = dryRun?.state === "running" || dryRun?.state === "moving";
  usePolling(query, isBusy ? 300 : 2_000);
  const action = useAction();
  const runAndReload = (operation: () => Promise<unknown>) =>
    action.run(async () => void (await operation().then(query.reload)));
  const endDryRun = (shouldMove: boolean) => runAndReload(() => sendRequest("endDryRun", { shouldMove }));
  return (
    <Card title={translate("dryRunTitle")} hint={translate("dryRunHint")}>
      {isBusy ? (
        <ProgressBar
          {...dryRun}
          label={translate("phaseReading", { done: dryRun.done, total: dryRun.total })}
          onCancel={() => endDryRun(false)}
        />
      ) : (
        <div class="row fields">
          <Select label={translate("folder")} value={folderId} options={options} onChange={setFolderId} />
          <button
            type="button"
            disabled={!folderId}
            onClick={() => runAndReload(() => sendRequest("startDryRun", { folderId }))}
          >
            {translate("dryRunStart")}
          </button>
        </div>
      )}
      <div role="status" class="status-region">
        {dryRun?.state === "done" && (
          <Notice>
            <strong>{formatFolderName(folders, dryRun.folderId)}</strong>
            {translate("dryRunCounts", { ...dryRun.counts, moving: dryRun.moveCount })}
            {dryRun.sortedCount > 0 && <span>{translate("dryRunSortedCount", { count: dryRun.sortedCount })}</span>}
          </Notice>
        )}
        {dryRun?.state === "moved" && (
          <Notice variant="success">
            {dryRun.sortedCount > 0 && <span>{translate("movedToFolders", { count: dryRun.sortedCount })}</span>}
            {translate("dryRunMoved", { count: dryRun.moveCount - dryRun.sortedCount })}
          </Notice>
        )}
        {dryRun?.state === "failed" && (
          <Notice variant="danger">{translate("failed", { cause: dryRun.errorMessage ?? "" })}</Notice>
        )}
      </div>
      {dryRun?.state === "done" && dryRun.moveCount > 0 && (
        <MovePreview dryRun={dryRun} folders={folders} onClose={endDryRun} />
      )}
      <ActionStatus action={action} />
    </Card>
  );
}

interface MovePreviewProps extends Pick<SectionProps, "folders"> {
  dryRun: DryRun;
  onClose(shouldMove: boolean): void;
}

function MovePreview({ dryRun, folders, onClose }: MovePreviewProps) {
  const rows = dryRun.preview.map((entry, index) => ({
    key: String(index),
    cells: [
      <SubjectAndSender key="message" subject={entry.subject || translate("noSubject")} sender={entry.sender} />,
      entry.folderId
        ? translate("dryRunDestination", { folder: formatFolderName(folders, entry.folderId) })
        : formatReason(entry),
    ],
  }));
  return (
    <>
      <div class="row">
        <button type="button" class="primary" onClick={() => onClose(true)}>
          {translate(dryRun.sortedCount > 0 ? "dryRunMoveAll" : "moveToJunk")}
        </button>
        <button type="button" onClick={() => onClose(false)}>
          {translate("cancel")}
        </button>
      </div>
      <Table label={translate("dryRunTitle")} headings={[translate("message"), translate("verdict")]} rows={rows} />
    </>
  );
}
