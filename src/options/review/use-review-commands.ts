import { useRef, useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { LogEntry } from "../../protocol/filtering.ts";
import type { ReviewCommand, ReviewResult, UndoPoint } from "../../protocol/review.ts";
import { type Action, createSuccessResult, createWarningResult, useAction } from "../../ui/hooks/use-action.ts";

export interface ReviewCommands {
  action: Action;
  canRevert: boolean;
  run(command: ReviewCommand): Promise<void>;
  /** Reverts the latest command that has not been reverted, including one that is still running. */
  revert(): Promise<void>;
}

export function useReviewCommands(onChanged: (entries: LogEntry[]) => void): ReviewCommands {
  const action = useAction();
  const history = useRef<UndoPoint[][]>([]);
  const [canRevert, setCanRevert] = useState(false);
  const report = ({ entries, missingCount }: ReviewResult, successKey: "reviewDone" | "reviewReverted") => {
    onChanged(entries);
    setCanRevert(history.current.length > 0);
    return missingCount > 0
      ? createWarningResult(translate("reviewMissing", { count: entries.length, missing: missingCount }))
      : createSuccessResult(translate(successKey, { count: entries.length }));
  };
  return {
    action,
    canRevert,
    run: (command) =>
      action.run(async () => {
        const { undoPoints, ...result } = await sendRequest("runReviewCommand", command);
        // Also if it is empty: otherwise a failed command and then Undo would revert an earlier one.
        history.current.push(undoPoints);
        return report(result, "reviewDone");
      }),
    revert: () =>
      action.run(async () => {
        const undoPoints = history.current.at(-1);
        if (!undoPoints) return createWarningResult(translate("reviewNothingToUndo"));
        const result = await sendRequest("revertReviewCommand", { undoPoints });
        history.current.pop();
        return report(result, "reviewReverted");
      }),
  };
}
