import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../lib/errors.ts";

export interface QueryState<Value> {
  /** The latest loaded value. It remains available during a reload. */
  value?: Value;
  errorMessage?: string;
  reload(): Promise<void>;
}

/** Calls `load` on mount and whenever `dependencies` change. The response to a superseded call is discarded. */
export function useQuery<Value>(load: () => Promise<Value>, dependencies: unknown[] = []): QueryState<Value> {
  const [state, setState] = useState<{ value?: Value; errorMessage?: string }>({});
  const latestRequestId = useRef(0);
  const latestLoad = useRef(load);
  latestLoad.current = load;
  const reload = useCallback(async () => {
    const requestId = ++latestRequestId.current;
    const next = await latestLoad.current().then(
      (value) => ({ value, errorMessage: undefined }),
      (error) => ({ errorMessage: getErrorMessage(error) }),
    );
    if (requestId === latestRequestId.current) setState((previous) => ({ ...previous, ...next }));
  }, []);
  // `useEffect` would delay the first request until after the first paint.
  useLayoutEffect(() => void reload(), [reload, ...dependencies]);
  return { ...state, reload };
}

/** Reloads every `intervalMs`, unless the page is hidden, so that the event page can be suspended. */
export function usePolling({ reload }: QueryState<unknown>, intervalMs: number): void {
  useEffect(() => {
    let isLoading = false;
    const poll = async () => {
      if (document.hidden || isLoading) return;
      isLoading = true;
      await reload();
      isLoading = false;
    };
    const timer = setInterval(poll, intervalMs);
    document.addEventListener("visibilitychange", poll);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", poll);
    };
  }, [reload, intervalMs]);
}
