import { expect, it, vi } from "vitest";
import { startPdfWorker } from "../../src/cli/pdf-reader.ts";
import { createPdfReader } from "../../src/mail/documents/pdf-client.ts";
import { MAX_PDF_BYTES, MAX_PDF_STREAM_BYTES } from "../../src/mail/limits.ts";
import { createPdf, createTextStream } from "./pdf-file.ts";
import { createAttachment, extractAttachments } from "./raw-message.ts";

const SMALL_PDF = createPdf([createTextStream("Invoice")]);
const extractPdfs = (...pdfs) => extractAttachments(...pdfs.map((pdf) => createAttachment("a.PDF", pdf)));

it("extracts the text and the unwrapped links of the first three pages", async () => {
  const pdf = createPdf(["One", "Two", "Three", "Four"].map(createTextStream), {
    linkTarget: "https://www.google.com/url?q=https://pay.example/",
    catalogEntries: "/OpenAction<</S/JavaScript/JS(while\\(true\\);)>>",
  });
  const { text, links } = await extractPdfs(pdf);
  expect([text, links.trim()]).toEqual(["See the file\na.PDF\nOne\nTwo\nThree", "https://pay.example/"]);
});

it.each([
  ["is invalid", ["%PDF-1.4 junk", SMALL_PDF]],
  ["exceeds MAX_PDF_BYTES", [SMALL_PDF + " ".repeat(MAX_PDF_BYTES), SMALL_PDF]],
  ["exceeds MAX_PDF_COUNT", Array(4).fill(SMALL_PDF)],
])("signals a file that %s, and reads the others", async (_, pdfs) => {
  const { text, signals } = await extractPdfs(...pdfs);
  expect(text).toContain("Invoice");
  expect(signals).toContain("attachment-unread");
});

it("does not inflate a stream beyond MAX_PDF_STREAM_BYTES", async () => {
  const { text } = await extractPdfs(createPdf([" ".repeat(2 * MAX_PDF_STREAM_BYTES) + createTextStream("Tail")]));
  expect(text).not.toContain("Tail");
});

it("starts a worker at the first file, and replaces it after a timeout", async () => {
  const unresponsiveWorker = { postMessage() {}, addEventListener() {}, terminate: vi.fn() };
  const startWorker = vi.fn(startPdfWorker).mockReturnValueOnce(unresponsiveWorker);
  const readPdf = createPdfReader(startWorker);
  expect(startWorker).not.toHaveBeenCalled();
  vi.useFakeTimers();
  const timedOut = readPdf(SMALL_PDF);
  await vi.runAllTimersAsync();
  vi.useRealTimers();
  expect(await timedOut).toBeUndefined();
  expect(unresponsiveWorker.terminate).toHaveBeenCalledOnce();
  expect((await readPdf(SMALL_PDF)).text).toBe("Invoice\n");
});
