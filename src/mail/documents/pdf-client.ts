import pLimit from "p-limit";
import pTimeout from "p-timeout";
import { connectRpc, type Endpoint } from "../../lib/worker-rpc.ts";
import type { PdfReader } from "../extract.ts";
import { PDF_QUEUE_TIMEOUT_MS, PDF_TIMEOUT_MS } from "../limits.ts";

export interface PdfWorkerFunctions {
  readPdf: PdfReader;
}

export interface PdfWorker extends Endpoint {
  terminate(): void;
}

/** Returns a reader that starts a worker at the first file, reads one file at a time, and replaces a failed worker. */
export function createPdfReader(startWorker: (onError: () => void) => PdfWorker): PdfReader {
  const enqueue = pLimit(1);
  const connect = () => {
    const worker = startWorker(() => rpc.$close());
    const rpc = connectRpc<PdfWorkerFunctions, object>(worker, {});
    return { worker, rpc };
  };
  let connection: ReturnType<typeof connect> | undefined;

  const readPdf: PdfReader = async (bytes) => {
    try {
      connection ??= connect();
      return await pTimeout(connection.rpc.readPdf(bytes), { milliseconds: PDF_TIMEOUT_MS });
    } catch {
      connection?.worker.terminate();
      connection = undefined;
      return undefined;
    }
  };
  return (bytes) => {
    const deadline = performance.now() + PDF_QUEUE_TIMEOUT_MS;
    return enqueue(() => (performance.now() < deadline ? readPdf(bytes) : undefined));
  };
}
