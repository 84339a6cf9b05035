// A store at its capacity: 20,000 examples and 50,000 log entries. The JIT is off.
import { setTimeout as sleep } from "node:timers/promises";
import { STORE_CAPACITY } from "../../src/storage/eviction.ts";
import {
  createHamMessage,
  createList,
  startThunderbird,
  type Thunderbird,
  waitUntil,
} from "../../test/harness/index.ts";
import { formatNumber } from "../report.ts";
import { measureDiskMb, measureMemoryMb } from "./footprint.ts";
import { timeRequest, timeWakeUp } from "./jobs.ts";
import { addLocalFolder } from "./local-mail.ts";
import { callProbe } from "./probe-client.ts";
import { createExamples, importExamples, installWithExamples } from "./stored-examples.ts";
import { createRow, createSecondsRow, type Rows } from "./table.ts";
import { JOB_TIMEOUT_MS, measureMedian, measureMs } from "./timing.ts";

const RUN_COUNT = 9;

/** Returns the milliseconds from the navigation start of `page` until `selector` matches. */
function measureRenderMs(
  { addon }: Thunderbird,
  page: "options.html" | "popup.html",
  selector: string,
): Promise<number> {
  const waitForElement = async (query: string) => {
    while (!document.querySelector(query)) await new Promise((resolve) => setTimeout(resolve, 2));
    return performance.now();
  };
  return waitUntil(page, () => addon.run(page, waitForElement, selector).catch(() => 0));
}

async function* measurePages(thunderbird: Thunderbird, folderId: string): Rows {
  const { addon, user } = thunderbird;
  const measureSection = (section: string, selector: string) =>
    measureMedian(RUN_COUNT, async () => {
      await addon.closeTabs();
      await addon.openTab(`options.html#${section}`);
      return measureRenderMs(thunderbird, "options.html", selector);
    });
  const [overview, review] = [await measureSection("overview", "canvas"), await measureSection("review", "tbody")];
  await addon.closeTabs();
  const popup = await measureMedian(RUN_COUNT, async (runIndex) => {
    await user.selectMessages(folderId, `Message ${runIndex}`);
    await sleep(1_000);
    await addon.openPopup();
    return measureRenderMs(thunderbird, "popup.html", ".total").finally(() => addon.closePopup());
  });
  yield* [
    createRow("Opening the options page", overview, "ms"),
    createRow("Opening its review", review, "ms"),
    createRow("Opening the popup", popup, "ms"),
  ];
}

export async function* measureFullStore(
  exampleCount: number = STORE_CAPACITY.exampleCount,
  logEntryCount = 50_000,
): Rows {
  const thunderbird = await startThunderbird({ jit: false, screen: true });
  const { addon } = thunderbird;
  try {
    await installWithExamples(thunderbird, await createExamples(exampleCount));
    const messages = createList(RUN_COUNT, (index) => createHamMessage(index, { subject: `Message ${index}` }));
    const inbox = await addLocalFolder(thunderbird, "Inbox", messages, "Inbox");
    const findMessageId = (runIndex: number) => addon.findMessageId(inbox, `Message ${runIndex}`);
    yield createSecondsRow("Import", await measureMs(() => importExamples(thunderbird)));
    yield createSecondsRow(
      "The rebuild after it",
      await measureMs(() => addon.waitUntilTrained({ ham: exampleCount / 2 }, JOB_TIMEOUT_MS)),
    );
    yield createSecondsRow("Export", await timeRequest(thunderbird, "exportData"));
    await thunderbird.quit();
    yield createRow(`Disk, with ${formatNumber(exampleCount)} examples`, measureDiskMb(thunderbird), "MB");
    await thunderbird.start();
    await addon.openTab("probe.html");
    await callProbe(thunderbird, "fillLog", logEntryCount, inbox, inbox);
    await addon.closeTabs();
    const wakeUpMs = await measureMedian(RUN_COUNT, async (runIndex) =>
      timeWakeUp(thunderbird, "explainMessage", { messageId: await findMessageId(runIndex) }),
    );
    yield createRow("From a suspended event page to the first verdict", wakeUpMs, "ms");
    yield createRow("Memory", await measureMemoryMb(thunderbird), "MB");
    yield* measurePages(thunderbird, inbox);
    const timeCorrection = async (runIndex: number) =>
      timeRequest(thunderbird, "correctMessages", { label: "ham", messageIds: [await findMessageId(runIndex)] });
    yield createRow("One correction, stored safely", await measureMedian(RUN_COUNT, timeCorrection), "ms");
    yield createRow("A sweep", await measureMedian(RUN_COUNT, () => timeRequest(thunderbird, "runMaintenance")), "ms");
    await thunderbird.quit();
    yield createRow(`Disk, with ${formatNumber(logEntryCount)} log entries too`, measureDiskMb(thunderbird), "MB");
  } finally {
    await thunderbird.stop();
  }
}
