// A sample file is named `<language>.<label>.txt`. It holds model-written messages, separated by a line `%%`, each with
// From, Subject and Kind headers and the text that a reader sees.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { JunkLabel } from "../../../src/classifier/types.ts";
import { extractHtml } from "../../../src/cli/html-parser.ts";
import type { MessageExtract } from "../../../src/mail/extract.ts";
import { parseMessage } from "../../../src/mail/parse-message.ts";

export interface Sample {
  label: JunkLabel;
  language: string;
  message: MessageExtract;
}

const PLAIN_TEXT_KINDS = /^Kind: (?:personal|office|list|bounce|fraud|extortion)$/m;

/** Returns the sample as a raw message, with one character for each byte. Companies' mail becomes HTML, as it is in reality. */
function toRawMessage(sample: string): string {
  const [headers = "", ...paragraphs] = sample.trim().split("\n\n");
  const text = paragraphs.join("\n\n");
  const [subtype, body] = PLAIN_TEXT_KINDS.test(headers)
    ? ["plain", text]
    : ["html", text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\n", "<br>\n")];
  const mimeHeaders = `MIME-Version: 1.0\nContent-Type: text/${subtype}; charset=utf-8`;
  return Buffer.from(`${headers}\nTo: user@example.org\n${mimeHeaders}\n\n${body}\n`).toString("latin1");
}

export async function readSamples(directory: string): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const fileName of readdirSync(directory).sort()) {
    const [language = "", label] = fileName.split(".");
    for (const [index, sample] of readFileSync(join(directory, fileName), "utf8").split(/^%%$/m).entries()) {
      const result = await parseMessage(toRawMessage(sample), extractHtml);
      if (!("message" in result)) throw new Error(`${fileName}: sample ${index + 1} is ${result.parseFailure}`);
      // Samples use the reserved suffix .example, which real senders do not.
      const signals = result.message.signals.filter((signal) => !/^from-shape:unlisted|:example$/.test(signal));
      samples.push({ label: label as JunkLabel, language, message: { ...result.message, signals } });
    }
  }
  return samples;
}
