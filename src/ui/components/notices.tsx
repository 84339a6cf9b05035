import type { ComponentChildren } from "preact";
import { translate } from "../../i18n/translate.ts";
import type { Action, ActionResult } from "../hooks/use-action.ts";
import type { QueryState } from "../hooks/use-query.ts";

interface NoticeProps {
  variant?: ActionResult["variant"] | "info";
  children: ComponentChildren;
}

export function Notice({ variant = "info", children }: NoticeProps) {
  return (
    <div class={`notice ${variant}`} role={variant === "danger" ? "alert" : undefined}>
      {children}
    </div>
  );
}

/** Always rendered, because a screen reader only announces changes to an existing live region. */
export function ActionStatus({ action: { isRunning, result } }: { action: Pick<Action, "isRunning" | "result"> }) {
  return (
    <div role="status" class="status-region">
      {isRunning && <p class="loading">{translate("working")}</p>}
      {result && <Notice variant={result.variant}>{result.message}</Notice>}
    </div>
  );
}

interface QueryBoundaryProps<Value> {
  query: QueryState<Value>;
  children(value: Value): ComponentChildren;
}

export function QueryBoundary<Value>({ query: { value, errorMessage, reload }, children }: QueryBoundaryProps<Value>) {
  return (
    <>
      {errorMessage !== undefined && (
        <Notice variant="danger">
          <p>{translate("failed", { cause: errorMessage })}</p>
          <button type="button" onClick={reload}>
            {translate("tryAgain")}
          </button>
        </Notice>
      )}
      {value !== undefined && children(value)}
      {value === undefined && errorMessage === undefined && (
        <p class="loading" role="status">
          {translate("loading")}
        </p>
      )}
    </>
  );
}
