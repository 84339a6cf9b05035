// Parses messages while the event page fetches the next ones and scores the previous ones.
import { connectRpc } from "../lib/worker-rpc.ts";
import { createPdfReader } from "../mail/documents/pdf-client.ts";
import type { HtmlExtraction, ParseResult } from "../mail/extract.ts";
import { parseMessage } from "../mail/parse-message.ts";

export interface ParserFunctions {
  parse(raw: string, accountId: string): Promise<ParseResult>;
}

/** A worker has no `DOMParser`, so the event page parses the HTML. */
export interface ParserHostFunctions {
  extractHtml(html: string): HtmlExtraction;
}

const readPdf = createPdfReader((onError) => {
  const worker = new Worker("/pdf-worker.js");
  worker.onerror = (event) => {
    // Otherwise the error propagates, and the page terminates this worker too.
    event.preventDefault();
    onError();
  };
  return worker;
});

const host = connectRpc<ParserHostFunctions, ParserFunctions>(self, {
  parse: (raw, accountId): Promise<ParseResult> =>
    parseMessage(raw, host.extractHtml, accountId, readPdf).catch(() => ({ parseFailure: "malformed" })),
});
