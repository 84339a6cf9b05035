import type { BirpcReturn } from "birpc";
import pTimeout from "p-timeout";
import { connectRpc } from "../lib/worker-rpc.ts";
import type { ParseResult } from "../mail/extract.ts";
import { extractVisibleText } from "../mail/html/text-extractor.ts";
import type { ParserFunctions, ParserHostFunctions } from "../workers/parser-worker.ts";
import type { MessageParser } from "./platform.ts";

/** Far longer than any message within the limits takes. */
const PARSE_TIMEOUT_MS = 60_000;

interface Connection {
  worker: Worker;
  rpc: BirpcReturn<ParserFunctions, ParserHostFunctions>;
}

/** The event page's side of the parser worker. After a failure, the next message starts a new worker. */
export class ParserClient implements MessageParser {
  private connection?: Connection;

  start(): Connection {
    if (this.connection) return this.connection;
    const domParser = new DOMParser();
    const worker = new Worker("/parser-worker.js");
    const rpc = connectRpc<ParserFunctions, ParserHostFunctions>(worker, {
      extractHtml: (html) => extractVisibleText(html, (source) => domParser.parseFromString(source, "text/html")),
    });
    worker.onerror = () => this.terminateWorker();
    this.connection = { worker, rpc };
    return this.connection;
  }

  parse(raw: string, accountId: string): Promise<ParseResult | undefined> {
    const fallback = (): ParseResult => {
      this.terminateWorker();
      return { parseFailure: "malformed" };
    };
    const call = this.start().rpc.parse(raw, accountId);
    return pTimeout(call, { milliseconds: PARSE_TIMEOUT_MS, fallback }).catch(() => undefined);
  }

  private terminateWorker(): void {
    this.connection?.worker.terminate();
    this.connection?.rpc.$close();
    this.connection = undefined;
  }
}
