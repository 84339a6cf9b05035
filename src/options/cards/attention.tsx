import type { ComponentChildren } from "preact";
import { type TranslationKey, translate } from "../../i18n/translate.ts";
import type { Failure, FailureKind } from "../../policy/failures.ts";
import { parseFolderId } from "../../policy/folder-rename.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { FilteringRequests, FilterStatus, FolderView } from "../../protocol/filtering.ts";
import { ActionStatus, Notice } from "../../ui/components/notices.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { formatFolderName } from "../folder-names.ts";

const FAILURE_TEXTS: Record<FailureKind, { message: TranslationKey; sections?: [route: string, TranslationKey][] }> = {
  junkMoveFailed: { message: "failureJunkMove", sections: [["accounts", "accountsTitle"]] },
  updateFailed: { message: "failureUpdate" },
  moveFailed: { message: "failureMove", sections: [["categories", "categoriesTitle"]] },
  mailUnreadable: { message: "failureUnreadable" },
  filteringFailed: { message: "failureFiltering" },
  folderMissing: {
    message: "failureFolderMissing",
    sections: [
      ["accounts", "accountsTitle"],
      ["categories", "categoriesTitle"],
    ],
  },
  reconcileFailed: { message: "failureReconcile" },
  diskFull: { message: "learningDiskFull" },
  trainingFailed: { message: "errorTrainingFailed", sections: [["training", "trainingTitle"]] },
};

function formatFailure({ kind, subject, detail }: Failure, folders: readonly FolderView[]): string {
  const { accountId } = parseFolderId(subject);
  const account = folders.find((folder) => folder.accountId === accountId)?.accountName ?? accountId;
  const folderId = (kind === "junkMoveFailed" ? detail : subject) ?? "";
  const { path } = parseFolderId(folderId);
  const folder = folders.some(({ id }) => id === folderId)
    ? formatFolderName(folders, folderId)
    : `${account}: ${path.slice(1)}`;
  const key = kind === "junkMoveFailed" && !detail ? "failureNoJunkFolder" : FAILURE_TEXTS[kind].message;
  return translate(key, { account, folder, cause: detail ?? "" });
}

interface AttentionProps extends ReturnType<FilteringRequests["getAttentionItems"]> {
  folders: readonly FolderView[];
  reload(): Promise<void>;
}

/** What the user has to do: the lasting failures, and turning off the built-in filter. */
export function AttentionItems({ failures, builtInFilter, folders, reload }: AttentionProps) {
  const action = useAction();
  const createButton = (label: ComponentChildren, dismiss: () => Promise<unknown>) => (
    <button type="button" onClick={() => action.run(async () => void (await dismiss().then(reload)))}>
      {label}
    </button>
  );
  return (
    <>
      {failures.map((failure) => (
        <Notice key={`${failure.kind} ${failure.subject}`} variant="danger">
          <p>{formatFailure(failure, folders)}</p>
          <div class="row">
            {createButton(translate("failureDismiss"), () => sendRequest("dismissFailure", failure))}
            {FAILURE_TEXTS[failure.kind].sections?.map(([route, title]) => (
              <a key={route} href={`#${route}`}>
                {translate(title)}
              </a>
            ))}
          </div>
        </Notice>
      ))}
      {builtInFilter !== "dismissed" && (
        <Notice variant={builtInFilter === "detected" ? "warning" : "info"}>
          <strong>{translate("builtInTitle")}</strong>
          {builtInFilter === "detected" && <p>{translate("builtInDetected")}</p>}
          <p>{translate("builtInHow")}</p>
          {createButton(translate("builtInDone"), () => sendRequest("dismissBuiltInFilter"))}
        </Notice>
      )}
      <ActionStatus action={action} />
    </>
  );
}

export function BreakerQuestion({ count, reload }: { count: number; reload(): Promise<void> }) {
  const action = useAction();
  const createHandler = (shouldMove: boolean) => () =>
    action.run(async () => void (await sendRequest("resolveBreaker", { shouldMove }).then(reload)));
  return (
    <>
      {count > 0 && (
        <Notice variant="warning">
          <p>{translate("breakerQuestion", { count })}</p>
          <div class="row">
            <button type="button" onClick={createHandler(false)}>
              {translate("breakerDismiss")}
            </button>
            <button type="button" onClick={createHandler(true)}>
              {translate("moveToJunk")}
            </button>
            <a href="#review">{translate("reviewTitle")}</a>
          </div>
        </Notice>
      )}
      <ActionStatus action={action} />
    </>
  );
}

export function ReviewReminders({ status: { lowConfidenceMoveCount, probableHamCount } }: { status: FilterStatus }) {
  return (
    <>
      {probableHamCount > 0 && (
        <Notice variant="warning">
          <a href="#review">{translate("probablyGoodNotice", { count: probableHamCount })}</a>
        </Notice>
      )}
      {lowConfidenceMoveCount > 0 && (
        <Notice>
          <a href="#review">{translate("lowConfidenceMoves", { count: lowConfidenceMoveCount })}</a>
        </Notice>
      )}
    </>
  );
}
