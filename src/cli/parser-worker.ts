// A worker thread of `ParserPool`.
import { type MessagePort, parentPort } from "node:worker_threads";
import { connectRpc } from "../lib/worker-rpc.ts";
import { parseInputs } from "./parse-input.ts";
import { createThreadEndpoint } from "./thread-endpoint.ts";

export interface ParserThreadFunctions {
  parseInputs: typeof parseInputs;
}

connectRpc<object, ParserThreadFunctions>(createThreadEndpoint(parentPort as MessagePort), { parseInputs });
