import type { JunkLabel } from "../classifier/types.ts";
import { translate } from "../i18n/translate.ts";
import { sendRequest } from "../protocol/client.ts";
import type { Explanation } from "../protocol/filtering.ts";
import { ActionStatus } from "../ui/components/notices.tsx";
import { type ActionResult, createSuccessResult, createWarningResult, useAction } from "../ui/hooks/use-action.ts";

interface MessageActionsProps {
  messageId: number;
  explanation: Explanation;
  onChange(): Promise<void>;
}

export function MessageActions({
  messageId,
  explanation: { message, canUndo, warnings = [] },
  onChange,
}: MessageActionsProps) {
  const action = useAction();
  const fingerprints = message ? [message.fingerprint] : [];
  const createHandler = (operation: () => Promise<ActionResult>) => () =>
    action.run(async () => {
      const result = await operation();
      await onChange();
      return result;
    });
  const createResult = (missingCount: number, successMessage: string) =>
    missingCount ? createWarningResult(translate("messageNotFound")) : createSuccessResult(successMessage);
  const createCorrectHandler = (label: JunkLabel) =>
    createHandler(async () => {
      const { missingCount } = await sendRequest("correctMessages", { label, messageIds: [messageId] });
      return createResult(missingCount, translate(label === "spam" ? "learnedAsSpam" : "learnedAsGood"));
    });
  const createListHandler = (list: "allow" | "block") =>
    createHandler(async () => {
      const { entry } = await sendRequest("addSenderToList", { messageId, list, by: "address" });
      return createSuccessResult(translate(list === "allow" ? "noticeAllowed" : "noticeBlocked", { entry }));
    });
  const handleConfirm = createHandler(async () =>
    createResult((await sendRequest("confirmSender", { messageId })).missingCount, translate("senderConfirmed")),
  );
  const handleUndo = createHandler(async () =>
    createResult((await sendRequest("undoMoves", { fingerprints })).missingCount, translate("movedBack")),
  );
  const handleDelete = createHandler(async () => {
    await sendRequest("deleteMessageData", { fingerprints });
    return createSuccessResult(translate("messageDataDeleted"));
  });
  const isSenderMissing = !message?.from.address;
  return (
    <div class="message-actions">
      <div class="action-buttons">
        <button type="button" onClick={createCorrectHandler("spam")}>
          {translate("markSpam")}
        </button>
        <button type="button" onClick={warnings.length > 0 ? handleConfirm : createCorrectHandler("ham")}>
          {translate(warnings.length > 0 ? "confirmSender" : "markGood")}
        </button>
        <button type="button" disabled={isSenderMissing} onClick={createListHandler("block")}>
          {translate("blockSender")}
        </button>
        {warnings.length === 0 && (
          <button type="button" disabled={isSenderMissing} onClick={createListHandler("allow")}>
            {translate("allowSender")}
          </button>
        )}
      </div>
      <div class="row">
        {canUndo && (
          <button type="button" class="link" onClick={handleUndo}>
            {translate("undoMove")}
          </button>
        )}
        <button type="button" class="link" onClick={handleDelete}>
          {translate("deleteMessageData")}
        </button>
      </div>
      <ActionStatus action={action} />
    </div>
  );
}
