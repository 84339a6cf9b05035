// Messages far past the limits, from a stored message's id to its verdict, with the JIT off.
import { readFileSync, writeFileSync } from "node:fs";
import { startThunderbird, type Thunderbird } from "../../test/harness/index.ts";
import { OVERSIZED_MESSAGES } from "../../test/mail/oversized-messages.ts";
import { formatNumber } from "../report.ts";
import { timeRequest } from "./jobs.ts";
import { addLocalFolder } from "./local-mail.ts";
import type { Rows } from "./table.ts";

const MESSAGE_BYTES = 50_000_000;
const KINDS = [
  "a large attachment first",
  "leading words",
  "one long line",
  "10,000 nested parts",
  "10,000 nested tags",
  "hidden paragraphs first",
  "many empty parts",
  "many unknown headers",
];

/** Returns the result of `operation`, and the growth in MB of the peak resident memory (VmHWM) of the add-on's process. */
async function measurePeakMemory(
  thunderbird: Thunderbird,
  operation: () => Promise<number>,
): Promise<[number, number]> {
  const pid = await thunderbird.runInChrome(({ getExtension, Services }) => {
    const [view] = getExtension().views;
    return view.xulBrowser.frameLoader.remoteTab?.osPid ?? Services.appinfo.processID;
  });
  const readPeakMb = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1000;
  writeFileSync(`/proc/${pid}/clear_refs`, "5");
  const initialMb = readPeakMb();
  return [await operation(), readPeakMb() - initialMb];
}

export async function* measureLimits(): Rows {
  const thunderbird = await startThunderbird({ jit: false });
  try {
    await thunderbird.addon.install();
    await thunderbird.addon.waitUntilTrained({});
    await thunderbird.addon.sendRequest("cancelTraining");
    for (const [index, kind] of KINDS.entries()) {
      const folderId = await addLocalFolder(thunderbird, `Folder${index}`, [
        OVERSIZED_MESSAGES[kind]?.(MESSAGE_BYTES) ?? "",
      ]);
      const messageId = await thunderbird.addon.findMessageId(folderId, "Offer");
      const [elapsedMs, peakMb] = await measurePeakMemory(thunderbird, () =>
        timeRequest(thunderbird, "explainMessage", { messageId }),
      );
      yield { description: kind, measured: `${formatNumber(elapsedMs / 1000, "s")}, ${formatNumber(peakMb, "MB")}` };
    }
  } finally {
    await thunderbird.stop();
  }
}
