import { useState } from "preact/hooks";
import { formatFilingResult } from "../i18n/filing-text.ts";
import { translate } from "../i18n/translate.ts";
import { sendRequest } from "../protocol/client.ts";
import { ActionStatus } from "../ui/components/notices.tsx";
import { createSuccessResult, createWarningResult, useAction } from "../ui/hooks/use-action.ts";
import { useQuery } from "../ui/hooks/use-query.ts";

/** The likeliest folders of a message. Renders nothing unless sorting is on for its account. */
export function FolderButtons({ messageId }: { messageId: number }) {
  const suggestions = useQuery(() => sendRequest("suggestFolders", { messageIds: [messageId] }), [messageId]).value;
  const action = useAction();
  // A move invalidates `messageId`, so the folders are not offered again after it or its undo.
  const [filing, setFiling] = useState<{ batchId?: string }>();
  const fileMessage = (folderId: string) =>
    action.run(async () => {
      const result = await sendRequest("fileMessages", { messageIds: [messageId], folderId });
      if (result.filedCount === 0) return createWarningResult(formatFilingResult(result));
      setFiling(result);
      return createSuccessResult(formatFilingResult(result));
    });
  const undoFiling = (batchId: string) =>
    action.run(async () => {
      if ((await sendRequest("undoMoves", { batchId })).missingCount > 0) {
        return createWarningResult(translate("messageNotFound"));
      }
      setFiling({});
      return createSuccessResult(translate("movedBack"));
    });
  if (!suggestions?.length) return null;
  const batchId = filing?.batchId;
  return (
    <section class="row folder-buttons" aria-label={translate("fileInto")}>
      {!filing && <h2>{translate("fileInto")}</h2>}
      {!filing &&
        suggestions.map(({ folderId, name, isCurrent }) => (
          <button key={folderId} type="button" disabled={isCurrent} onClick={() => fileMessage(folderId)}>
            {name}
          </button>
        ))}
      <ActionStatus action={action} />
      {batchId && (
        <button type="button" class="link" onClick={() => undoFiling(batchId)}>
          {translate("undoMove")}
        </button>
      )}
    </section>
  );
}
