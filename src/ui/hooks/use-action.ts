import pLimit from "p-limit";
import { useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import { getErrorMessage } from "../../lib/errors.ts";

export interface ActionResult {
  message: string;
  variant: "success" | "warning" | "danger";
}

export interface Action {
  isRunning: boolean;
  result?: ActionResult;
  /** Queues `operation`, and stores its return value or its error as `result`. */
  run(operation: () => Promise<ActionResult | undefined>): Promise<void>;
}

export const createSuccessResult = (message: string): ActionResult => ({ message, variant: "success" });
export const createWarningResult = (message: string): ActionResult => ({ message, variant: "warning" });
export const createErrorResult = (error: unknown): ActionResult => ({
  message: translate("failed", { cause: getErrorMessage(error) }),
  variant: "danger",
});

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, "run">>({ isRunning: false });
  const [enqueue] = useState(() => pLimit(1));
  const run: Action["run"] = (operation) =>
    enqueue(async () => {
      setState({ isRunning: true });
      setState({ isRunning: false, result: await operation().catch(createErrorResult) });
    });
  return { ...state, run };
}
