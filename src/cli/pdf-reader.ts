import { Worker } from "node:worker_threads";
import { createPdfReader, type PdfWorker } from "../mail/documents/pdf-client.ts";

// This relative URL is correct from both src/cli and dist/cli.
const WORKER_URL = new URL("../../dist/cli/pdf-worker.js", import.meta.url);

export function startPdfWorker(onError: () => void): PdfWorker {
  const worker = new Worker(WORKER_URL, { execArgv: [] }).on("error", onError);
  return {
    postMessage: (message) => worker.postMessage(message),
    // A listener references the worker, and an idle worker must not keep the process alive.
    addEventListener: (type, listener) => worker.on(type, (data) => listener({ data })).unref(),
    terminate: () => void worker.terminate(),
  };
}

export const readPdf = createPdfReader(startPdfWorker);
