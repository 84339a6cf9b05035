import { chunk } from "../../../src/lib/collections.ts";
import { startThunderbird, waitUntil } from "../../../test/harness/index.ts";
import { formatNumber } from "../../report.ts";
import { timeRequest, timeWakeUp } from "../jobs.ts";
import { addLocalFolder, listMessageIds, loadRawCorpus } from "../local-mail.ts";
import { installWithProbe } from "../probe-client.ts";
import { createRow, createSecondsRow, type Rows } from "../table.ts";
import { JOB_TIMEOUT_MS, measureMedian, measureMs } from "../timing.ts";

const FOLDER_SIZE = 25;
const RUN_COUNT = 9;

/** Sort into my folders, with the JIT off. */
export async function* measureSorting(folderCount: number): Rows {
  const messages = ((await loadRawCorpus("spamassassin")) ?? []).map(({ raw }) => raw);
  const variant = `with ${formatNumber(folderCount)} folders of ${FOLDER_SIZE}`;
  const thunderbird = await startThunderbird({ jit: false });
  const { addon } = thunderbird;
  try {
    await installWithProbe(thunderbird);
    await addon.sendRequest("cancelTraining");
    await addon.closeTabs();
    const inbox = await addLocalFolder(thunderbird, "Inbox", messages.slice(-RUN_COUNT), "Inbox");
    for (const [index, contents] of chunk(messages, FOLDER_SIZE).slice(0, folderCount).entries())
      await addLocalFolder(thunderbird, `Topic${index}`, contents);
    const isLearned = async () => {
      const { accounts, progress } = await addon.sendRequest("getSortingOverview");
      return (
        !progress && accounts.flatMap(({ folders }) => folders).filter(({ quality }) => quality).length >= folderCount
      );
    };
    const learningMs = await measureMs(async () => {
      await addon.sendRequest("enableSorting", { accountId: thunderbird.getAccountId("local") });
      await waitUntil("the folders to be learned", isLearned, JOB_TIMEOUT_MS);
    });
    yield createSecondsRow(`Learning the folders, ${variant}`, learningMs);
    const messageIds = await listMessageIds(thunderbird, inbox);
    const getParams = (runIndex: number) => ({ messageIds: [messageIds[runIndex]] });
    const suggestionMs = await measureMedian(RUN_COUNT, (run) =>
      timeRequest(thunderbird, "suggestFolders", getParams(run)),
    );
    yield createRow(`One suggestion, ${variant}`, suggestionMs, "ms");
    const wakeUpMs = await measureMedian(RUN_COUNT, (run) => timeWakeUp(thunderbird, "suggestFolders", getParams(run)));
    yield createRow(`The same from a suspended event page, ${variant}`, wakeUpMs, "ms");
  } finally {
    await thunderbird.stop();
  }
}
