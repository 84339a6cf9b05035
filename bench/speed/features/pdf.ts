import { createList, createMessage, startThunderbird } from "../../../test/harness/index.ts";
import { createPdf, createTextStream } from "../../../test/mail/pdf-file.ts";
import { formatNumber } from "../../report.ts";
import { timeDryRun, timeWakeUp } from "../jobs.ts";
import { addLocalFolder, listMessageIds } from "../local-mail.ts";
import { installWithProbe } from "../probe-client.ts";
import type { Rows } from "../table.ts";
import { measureMedian } from "../timing.ts";

const RUN_COUNT = 5;
const PAGE_COUNT = 3;
const LINES_PER_PAGE = 40;

/** Without `isPdf`, the attachment has the same size and is never opened. */
function createInvoice(index: number, isPdf: boolean): string {
  const createLine = (line: number) => createTextStream(`Invoice ${index}, item ${line}: garden tools and delivery`);
  const pdf = createPdf(createList(PAGE_COUNT, () => createList(LINES_PER_PAGE, createLine).join("\n")));
  const [type, name] = isPdf ? ["pdf", "invoice.pdf"] : ["octet-stream", "invoice.bin"];
  const body = [
    "--part\n\nThe invoice is attached.",
    `--part\nContent-Type: application/${type}; name=${name}\nContent-Transfer-Encoding: base64\n`,
    btoa(isPdf ? pdf : "x".repeat(pdf.length)).replace(/.{76}/g, "$&\n"),
    "--part--",
  ].join("\n");
  return createMessage({
    subject: `Invoice ${index}`,
    body,
    headers: { "Content-Type": "multipart/mixed; boundary=part" },
  });
}

/** Messages with a generated PDF of text, beside the same with another attachment. The JIT is off. */
export async function* measurePdfReading(messageCount: number): Rows {
  const thunderbird = await startThunderbird({ jit: false });
  try {
    await installWithProbe(thunderbird);
    await thunderbird.addon.sendRequest("cancelTraining");
    await thunderbird.addon.closeTabs();
    const addInvoices = (name: string, isPdf: boolean) =>
      addLocalFolder(
        thunderbird,
        name,
        createList(messageCount, (index) => createInvoice(index, isPdf)),
      );
    const [pdfFolderId, otherFolderId] = [await addInvoices("Pdf", true), await addInvoices("Other", false)];
    const compareFolders = async (description: string, timeFolder: (folderId: string) => Promise<number>) => ({
      description,
      measured: formatNumber(await timeFolder(pdfFolderId), "ms"),
      peer: `${formatNumber(await timeFolder(otherFolderId), "ms")}, without a PDF`,
    });
    yield await compareFolders("From a suspended event page to the verdict on a PDF", async (folderId) => {
      const messageIds = await listMessageIds(thunderbird, folderId);
      return measureMedian(RUN_COUNT, (run) =>
        timeWakeUp(thunderbird, "explainMessage", { messageId: messageIds[run] }),
      );
    });
    yield await compareFolders(`${formatNumber(messageCount)} messages with a PDF of ${PAGE_COUNT} pages`, (folderId) =>
      timeDryRun(thunderbird, folderId),
    );
  } finally {
    await thunderbird.stop();
  }
}
