import { bytesToHex } from "@noble/hashes/utils.js";
import { removeQuotedHeaders, resemblesDeliveryReport } from "./headers/server-reports.ts";
import type { HeaderMap } from "./mime/header-map.ts";
import type { MessageContent } from "./mime/part-selection.ts";

export const FINGERPRINT_BYTES = 16;
/** The number of characters hashed from each end of an attachment, which is never decoded. */
const SAMPLE_LENGTH = 200;

const HASHED_HEADERS = ["message-id", "from", "date", "subject"];

/** Hashes only data that is independent of folder, line endings and normalization. Stored records depend on it, so
 * `content` must be that of the basic MimeDialect. */
export async function computeFingerprint(headers: HeaderMap, content: MessageContent): Promise<string> {
  const inline = resemblesDeliveryReport(headers) ? removeQuotedHeaders(content.inline) : content.inline;
  const texts = [...inline, ...content.documents.filter(({ isHashed }) => isHashed)].map(({ text }) => text);
  const attachments = content.attachments.map(({ name, part }) => name + sampleAttachment(part.body));
  const hashInput = [...HASHED_HEADERS.map((name) => headers.get(name)), ...texts, ...attachments].join("\0");
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(hashInput));
  return bytesToHex(new Uint8Array(digest, 0, FINGERPRINT_BYTES));
}

function sampleAttachment(body: string): string {
  const trimmed = body.trim();
  const removeWhitespace = (text: string) => text.replace(/\s+/g, "");
  return (
    removeWhitespace(trimmed.slice(0, SAMPLE_LENGTH * 4)).slice(0, SAMPLE_LENGTH) +
    removeWhitespace(trimmed.slice(-SAMPLE_LENGTH * 4)).slice(-SAMPLE_LENGTH)
  );
}
