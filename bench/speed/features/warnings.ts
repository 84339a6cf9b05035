import { createSeededRandom } from "../../../src/lib/random.ts";
import { startThunderbird } from "../../../test/harness/index.ts";
import { formatNumber } from "../../report.ts";
import { timeDryRun, timeWakeUp } from "../jobs.ts";
import { addLocalFolder, listMessageIds, loadRawCorpus } from "../local-mail.ts";
import { createExamples, importExamples, installWithExamples, type ParsedExample } from "../stored-examples.ts";
import { createRow, type Rows } from "../table.ts";
import { JOB_TIMEOUT_MS, measureMedian } from "../timing.ts";

const MESSAGE_COUNT = 300;
const RUN_COUNT = 5;

/** Returns ham from `senderCount` senders with a name and domain each, and 500 spam. */
async function createKnownSenders(senderCount: number): Promise<ParsedExample[]> {
  const random = createSeededRandom(1);
  const createWord = () => Array.from({ length: 8 }, () => String.fromCharCode(97 + 26 * random())).join("");
  const examples = await createExamples(2 * senderCount + 1_000);
  const ham = examples.filter(({ label }) => label === "ham").slice(0, senderCount);
  for (const { message } of ham)
    message.from = { name: `${createWord()} ${createWord()}`, address: `${createWord()}@${createWord()}.example` };
  return [...ham, ...examples.filter(({ label }) => label === "spam").slice(0, 500)];
}

/** Verdicts on mail from strangers, which is compared with every known sender. The JIT is off. */
export async function* measureWarnings(senderCount: number): Rows {
  const corpus = (await loadRawCorpus("phishing")) ?? (await loadRawCorpus("spamassassin")) ?? [];
  const messages = corpus.slice(-MESSAGE_COUNT).map(({ raw }) => raw);
  const examples = await createKnownSenders(senderCount);
  const variant = `with ${formatNumber(senderCount)} known senders`;
  const thunderbird = await startThunderbird({ jit: false });
  try {
    await installWithExamples(thunderbird, examples);
    await importExamples(thunderbird);
    await thunderbird.addon.waitUntilTrained({ ham: senderCount }, JOB_TIMEOUT_MS);
    await thunderbird.addon.closeTabs();
    const folderId = await addLocalFolder(thunderbird, "Fresh", messages);
    const folderMs = await measureMedian(RUN_COUNT, () => timeDryRun(thunderbird, folderId));
    yield createRow(`A verdict with its warnings, ${variant}`, folderMs / messages.length, "ms");
    const messageIds = await listMessageIds(thunderbird, folderId);
    const timeFirstVerdict = (run: number) => timeWakeUp(thunderbird, "explainMessage", { messageId: messageIds[run] });
    yield createRow(`The first one after waking, ${variant}`, await measureMedian(RUN_COUNT, timeFirstVerdict), "ms");
  } finally {
    await thunderbird.stop();
  }
}
