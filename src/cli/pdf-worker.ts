// The worker thread of pdf-reader.ts.
// PDF.js uses these built-ins, which Node 20 lacks.
import "core-js/actual/array-buffer/transfer-to-fixed-length.js";
import "core-js/actual/iterator/index.js";
import "core-js/actual/set/intersection.js";
import "core-js/actual/typed-array/from-base64.js";
import { type MessagePort, parentPort } from "node:worker_threads";
import { servePdfReader } from "../mail/documents/pdf.ts";
import { createThreadEndpoint } from "./thread-endpoint.ts";

servePdfReader(createThreadEndpoint(parentPort as MessagePort));
