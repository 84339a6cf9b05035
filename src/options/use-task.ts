import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../lib/errors.ts";
import { createTaskRunner } from "../lib/worker-rpc.ts";
import type { EvaluationTasks } from "../workers/evaluation-worker.ts";

interface TaskState<Result> {
  progress?: { done: number; total: number };
  result?: Result;
  errorMessage?: string;
}

const runEvaluationTask = createTaskRunner<EvaluationTasks>("/evaluation-worker.js");

/** Runs `task` in the evaluation worker, and cancels it on unmount. */
export function useTask<Task extends keyof EvaluationTasks>(task: Task) {
  const [state, setState] = useState<TaskState<Awaited<ReturnType<EvaluationTasks[Task]>>>>({});
  const abortController = useRef<AbortController | undefined>(undefined);
  const cancel = useCallback(() => {
    abortController.current?.abort();
    setState({});
  }, []);
  const start = useCallback(
    (input: Parameters<EvaluationTasks[Task]>[0]) => {
      abortController.current?.abort();
      abortController.current = new AbortController();
      const { signal } = abortController.current;
      const onProgress = (done: number, total: number) => setState({ progress: { done, total } });
      onProgress(0, 0);
      runEvaluationTask(task, input, { signal, onProgress }).then(
        (result) => setState({ result }),
        (error) => signal.aborted || setState({ errorMessage: getErrorMessage(error) }),
      );
    },
    [task],
  );
  useEffect(() => () => abortController.current?.abort(), []);
  return { ...state, start, cancel };
}
