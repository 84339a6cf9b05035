import { readFileSync } from "node:fs";
import { extractHtml } from "../../src/cli/html-parser.ts";
import { readPdf } from "../../src/cli/pdf-reader.ts";
import { parseMessage } from "../../src/mail/parse-message.ts";
import { createMessage } from "../harness/samples.ts";

/** Encodes `text` as UTF-8 in a binary string, as Thunderbird returns a raw message. */
export const toBinaryString = (text) => Buffer.from(text).toString("latin1");

export const parseRaw = (raw) => parseMessage(raw, extractHtml, "", readPdf);

/** Parses one of the model-written messages in test/fixtures/mail. */
export const parseFixture = (name) =>
  parseRaw(readFileSync(new URL(`../fixtures/mail/${name}.eml`, import.meta.url), "latin1"));

/** Returns the extract of a message built from `fields`. */
export async function createExtract(fields) {
  const defaults = { messageId: "one@mail.example", date: new Date(0) };
  return (await parseRaw(toBinaryString(createMessage({ ...defaults, ...fields })))).message;
}

export function createMultipart(subtype, parts) {
  return {
    headers: { "Content-Type": `multipart/${subtype}; boundary=cut` },
    body: `${parts.map((part) => `--cut\n${part}\n`).join("")}--cut--`,
  };
}

/** Returns a MIME part for `content`, a binary string. */
export const createAttachment = (name, content, type = "application/octet-stream") =>
  `Content-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${Buffer.from(content, "latin1").toString("base64")}`;

export const extractAttachments = (...parts) => createExtract(createMultipart("mixed", ["\nSee the file", ...parts]));
