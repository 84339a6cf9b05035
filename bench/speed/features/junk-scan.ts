// The second opinion on a junk folder of real mail, a tenth of which is ham, with the JIT off.
import { startThunderbird, type Thunderbird, waitUntil } from "../../../test/harness/index.ts";
import { formatNumber } from "../../report.ts";
import { addLocalFolder, loadRawCorpus } from "../local-mail.ts";
import { createSecondsRow, type Rows } from "../table.ts";
import { JOB_TIMEOUT_MS } from "../timing.ts";

declare const ChromeUtils: { requestProcInfo(): Promise<{ cpuTime: number; children: { cpuTime: number }[] }> };

/** Of all of Thunderbird's processes. */
function getCpuMs(thunderbird: Thunderbird): Promise<number> {
  return thunderbird.runInChrome(async () => {
    const { cpuTime, children } = await ChromeUtils.requestProcInfo();
    return children.reduce((total, child) => total + child.cpuTime, cpuTime) / 1e6;
  });
}

export async function* measureJunkScan(messageCount: number): Rows {
  const stream = await loadRawCorpus("spamassassin");
  if (!stream) return;
  const take = (label: string, count: number) =>
    stream.flatMap((message) => (message.label === label ? message.raw : [])).slice(0, count);
  const ham = take("ham", messageCount);
  const planted = ham.filter((_, index) => index % 10 === 0);
  const thunderbird = await startThunderbird({ jit: false });
  const { addon } = thunderbird;
  const waitForScan = (startedAt: number) => {
    const isScanned = async () => {
      const scans = await addon.runInStore<object>("state", "(store) => store.get('junkScans')");
      return Object.values(scans ?? {}).some(({ syncedAt }) => syncedAt >= startedAt);
    };
    return waitUntil("the scan of Junk", isScanned, JOB_TIMEOUT_MS);
  };
  try {
    await addLocalFolder(
      thunderbird,
      "Inbox",
      ham.filter((raw) => !planted.includes(raw)),
      "Inbox",
    );
    await addLocalFolder(thunderbird, "Junk", [...planted, ...take("spam", messageCount - planted.length)], "Junk");
    await addon.install();
    await waitForScan(0);
    await addon.waitUntilTrained({}, JOB_TIMEOUT_MS);
    await addon.closeTabs();
    const { probableHamCount } = await addon.sendRequest("getFilterStatus");
    yield { description: "Listed as probably not spam", measured: `${probableHamCount}, of ${planted.length} planted` };

    // Turning the option on repeats the first scan, this time without the first run beside it.
    const [startedAt, initialCpuMs] = [Date.now(), await getCpuMs(thunderbird)];
    await addon.sendRequest("updateSettings", { rescueTrustedSenders: true });
    await waitForScan(startedAt);
    const description = `Scanning a Junk folder of ${formatNumber(messageCount)}`;
    const [elapsedMs, cpuMs] = [Date.now() - startedAt, (await getCpuMs(thunderbird)) - initialCpuMs];
    yield createSecondsRow(description, elapsedMs);
    yield createSecondsRow(`${description}: CPU time`, cpuMs);
  } finally {
    await thunderbird.stop();
  }
}
