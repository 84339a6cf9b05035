import { useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { FolderView } from "../../protocol/filtering.ts";
import { ActionStatus, Notice } from "../../ui/components/notices.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { usePolling, useQuery } from "../../ui/hooks/use-query.ts";
import { DryRunCard } from "../cards/dry-run.tsx";
import { NoiseCandidatesCard } from "../cards/noise-candidates.tsx";
import { Card } from "../components/card.tsx";
import { Checkbox } from "../components/form-controls.tsx";
import { TrainingProgress } from "../components/progress.tsx";
import { Table } from "../components/table.tsx";
import { formatFolderName, isHamFolder } from "../folder-names.ts";
import { type SectionProps, setMembership } from "../section.ts";

export function Training(props: SectionProps) {
  const { folders, settings, searchParams } = props;
  const status = useQuery(() => sendRequest("getTrainingStatus"));
  const { progress, lastError, exampleCounts } = status.value ?? {};
  usePolling(status, progress ? 300 : 3_000);
  const getDefaultFolderIds = (predicate: (folder: FolderView) => boolean) =>
    folders
      .filter((folder) => predicate(folder) && !settings.trainingExcludedFolderIds.includes(folder.id))
      .map(({ id }) => id);
  const [spamFolderIds, setSpamFolderIds] = useState(getDefaultFolderIds(({ kind }) => kind === "junk"));
  const [hamFolderIds, setHamFolderIds] = useState(
    getDefaultFolderIds((folder) => isHamFolder(folder) && !folder.isSpamLike),
  );
  const [hasStarted, setHasStarted] = useState(false);
  const action = useAction();
  const retrain = () =>
    action.run(async () => {
      await sendRequest("retrain", { spamFolderIds, hamFolderIds });
      await status.reload();
      return void setHasStarted(true);
    });
  const cancelTraining = () => {
    setHasStarted(false);
    sendRequest("cancelTraining").then(status.reload);
  };
  const createRow = ({ id }: FolderView) => {
    const name = formatFolderName(folders, id);
    const setFolderLabel = (isHam: boolean, isSpam: boolean) => {
      setHamFolderIds(setMembership(hamFolderIds, id, isHam));
      setSpamFolderIds(setMembership(spamFolderIds, id, isSpam));
    };
    return {
      key: id,
      cells: [
        name,
        <Checkbox
          key="ham"
          hideLabel
          label={`${translate("good")}: ${name}`}
          checked={hamFolderIds.includes(id)}
          onChange={(checked) => setFolderLabel(checked, false)}
        />,
        <Checkbox
          key="spam"
          hideLabel
          label={`${translate("spam")}: ${name}`}
          checked={spamFolderIds.includes(id)}
          onChange={(checked) => setFolderLabel(false, checked)}
        />,
      ],
    };
  };
  const dryRun = <DryRunCard {...props} />;
  return (
    <>
      {searchParams.has("dryRun") && dryRun}
      <Card title={translate("retrain")} hint={translate("retrainHint")}>
        <Table
          isNumeric
          label={translate("retrain")}
          headings={[translate("folder"), translate("good"), translate("spam")]}
          rows={folders.filter(({ kind }) => kind !== "outgoing").map(createRow)}
        />
        {progress ? (
          <TrainingProgress progress={progress} onCancel={cancelTraining} />
        ) : (
          <button
            type="button"
            class="primary"
            disabled={spamFolderIds.length + hamFolderIds.length === 0}
            onClick={retrain}
          >
            {translate("retrain")}
          </button>
        )}
        <div role="status" class="status-region">
          {hasStarted && !progress && !lastError && (
            <Notice variant="success">{translate("retrained", { ...exampleCounts })}</Notice>
          )}
          {lastError && (
            <Notice variant="danger">
              {translate(lastError === "diskFull" ? "learningDiskFull" : "errorTrainingFailed")}
            </Notice>
          )}
        </div>
        <ActionStatus action={action} />
      </Card>
      {!searchParams.has("dryRun") && dryRun}
      <NoiseCandidatesCard isTraining={progress !== undefined} />
    </>
  );
}
