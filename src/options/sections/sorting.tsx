import { translate } from "../../i18n/translate.ts";
import { sendRequest } from "../../protocol/client.ts";
import { Notice, QueryBoundary } from "../../ui/components/notices.tsx";
import { usePolling, useQuery } from "../../ui/hooks/use-query.ts";
import { SortingAccountCard } from "../cards/sorting-account.tsx";
import { Card } from "../components/card.tsx";
import { TrainingProgress } from "../components/progress.tsx";

/** The user can change the shortcut in Thunderbird. */
async function getShortcut(): Promise<string | undefined> {
  return (await messenger.commands.getAll()).find(({ name }) => name === "file-selected")?.shortcut;
}

export function Sorting() {
  const query = useQuery(() => Promise.all([sendRequest("getSortingOverview"), sendRequest("listFolders")]));
  usePolling(query, query.value?.[0].progress ? 700 : 3_000);
  const shortcut = useQuery(getShortcut).value;
  return (
    <QueryBoundary query={query}>
      {([{ accounts, isPaused, progress }, folders]) => {
        const listed = accounts.filter(
          (account) => account.isEnabled || account.folders.length > 0 || account.includesLocalFolders !== undefined,
        );
        const isEnabled = accounts.some((account) => account.isEnabled);
        return (
          <>
            <p>
              {translate("sortingIntro")} {shortcut && translate("sortingShortcut", { shortcut })}
            </p>
            {isEnabled && progress && (
              <TrainingProgress progress={progress} onCancel={() => sendRequest("cancelTraining")} />
            )}
            {isEnabled && isPaused && <Notice variant="warning">{translate("sortingPaused")}</Notice>}
            {listed.length === 0 && <Card title={translate("folder")} hint={translate("sortingNoFolders")} />}
            {listed.map((account) => (
              <SortingAccountCard key={account.accountId} {...{ account, folders }} onChange={query.reload} />
            ))}
          </>
        );
      }}
    </QueryBoundary>
  );
}
