import type { MessagePort, Worker } from "node:worker_threads";
import type { Endpoint } from "../lib/worker-rpc.ts";

/** Adapts either end of a worker thread to the interface of a web worker. */
export function createThreadEndpoint(port: Worker | MessagePort): Endpoint {
  return {
    postMessage: (message) => port.postMessage(message),
    addEventListener: (type, listener) => (port as Worker).on(type, (data) => listener({ data })),
  };
}
