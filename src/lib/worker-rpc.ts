import { type BirpcReturn, createBirpc } from "birpc";

export type ProgressListener = (done: number, total: number) => void;
type TaskTable = Record<string, (input: never, onProgress: ProgressListener) => Promise<unknown>>;

/** A `Worker`, or a worker's global scope. */
export interface Endpoint {
  postMessage(message: unknown): void;
  addEventListener(type: "message", listener: (event: Pick<MessageEvent, "data">) => void): void;
}

/** Exposes `localFunctions` to the other side of `endpoint`, and returns a proxy for that side's functions. */
export function connectRpc<Remote extends object, Local extends object>(
  endpoint: Endpoint,
  localFunctions: Local,
): BirpcReturn<Remote, Local> {
  // Calls that are made together share one `postMessage`, as waking the other thread costs more than a small call.
  const outgoing: unknown[] = [];
  let sending: Promise<void>;
  return createBirpc<Remote, Local>(localFunctions, {
    post: (message) => {
      if (outgoing.push(message) === 1)
        sending = Promise.resolve().then(() => endpoint.postMessage(outgoing.splice(0)));
      return sending;
    },
    on: (listener) =>
      endpoint.addEventListener("message", ({ data }) => {
        // PDF.js posts a "ready" object of its own when it is loaded in a worker.
        if (Array.isArray(data)) for (const message of data) listener(message);
      }),
    timeout: -1,
  });
}

interface TaskHost {
  reportProgress: ProgressListener;
}

interface TaskServer {
  runTask(name: string, input: unknown): Promise<unknown> | undefined;
}

export interface TaskOptions {
  signal?: AbortSignal;
  onProgress?: ProgressListener;
}

export type TaskRunner<Tasks extends TaskTable> = <Name extends keyof Tasks & string>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  options?: TaskOptions,
) => Promise<Awaited<ReturnType<Tasks[Name]>>>;

/** The worker's side of `createTaskRunner`. */
export function serveTasks(tasks: TaskTable): void {
  const host: BirpcReturn<TaskHost, TaskServer> = connectRpc<TaskHost, TaskServer>(self, {
    runTask: (name, input) => tasks[name]?.(input as never, (done, total) => host.reportProgress.asEvent(done, total)),
  });
}

/**
 * Runs each task in a new worker, so that its memory is released afterwards. Aborting `signal` terminates the worker,
 * which rolls back its open transactions.
 */
export function createTaskRunner<Tasks extends TaskTable>(scriptUrl: string): TaskRunner<Tasks> {
  return async (name, input, { signal, onProgress = () => {} } = {}) => {
    signal?.throwIfAborted();
    const worker = new Worker(scriptUrl);
    const server = connectRpc<TaskServer, TaskHost>(worker, { reportProgress: onProgress });
    signal?.addEventListener("abort", () => server.$close(signal.reason));
    worker.onerror = ({ message }) => server.$close(new Error(message));
    try {
      return (await server.runTask(name, input)) as never;
    } finally {
      worker.terminate();
    }
  };
}
