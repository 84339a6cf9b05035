// Extracts the text and links of a PDF. Import it only in a worker of its own: it is large, and may not terminate.
import { getDocument } from "unpdf/pdfjs";
import { connectRpc, type Endpoint } from "../../lib/worker-rpc.ts";
import type { PdfContent } from "../extract.ts";
import { MAX_LINK_COUNT, MAX_PDF_PAGE_COUNT, MAX_TEXT_LENGTH, truncateMiddle } from "../limits.ts";
import { toByteArray } from "../mime/decoding.ts";
import type { PdfWorkerFunctions } from "./pdf-client.ts";
import { limitStreamSize } from "./pdf-memory-limit.ts";

/** Scripts run only in PDF.js's viewer, which is not bundled. These options turn off all rendering and loading. */
const DOCUMENT_OPTIONS = {
  disableFontFace: true,
  enableXfa: false,
  useSystemFonts: false,
  useWasm: false,
  useWorkerFetch: false,
  verbosity: 0,
};
/** Normalization shortens the text, so more than MAX_TEXT_LENGTH is kept. */
const MAX_PDF_TEXT_LENGTH = 10 * MAX_TEXT_LENGTH;

/** The worker's side of `createPdfReader`. */
export function servePdfReader(endpoint: Endpoint): void {
  limitStreamSize();
  connectRpc<object, PdfWorkerFunctions>(endpoint, { readPdf: extractPdfContent });
}

/** `bytes` is a binary string. Returns undefined if the file is invalid or needs a password. */
async function extractPdfContent(bytes: string): Promise<PdfContent | undefined> {
  const task = getDocument({ data: toByteArray(bytes), ...DOCUMENT_OPTIONS });
  try {
    const pdf = await task.promise;
    let text = "";
    const linkTargets: string[] = [];
    for (let pageNumber = 1; pageNumber <= Math.min(pdf.numPages, MAX_PDF_PAGE_COUNT); pageNumber++) {
      const page = await pdf.getPage(pageNumber);
      for (const item of (await page.getTextContent()).items)
        if ("str" in item) text += item.str + (item.hasEOL ? "\n" : "");
      text += "\n";
      for (const { url, textContent } of await page.getAnnotations()) {
        if (url) linkTargets.push(url);
        if (textContent) text += `${textContent.join("\n")}\n`;
      }
    }
    return { text: truncateMiddle(text, MAX_PDF_TEXT_LENGTH), linkTargets: linkTargets.slice(0, MAX_LINK_COUNT) };
  } catch {
    return undefined;
  } finally {
    await task.destroy();
  }
}
