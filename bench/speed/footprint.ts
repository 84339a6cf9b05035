import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../../src/lib/collections.ts";
import type { Thunderbird } from "../../test/harness/index.ts";
import type { ChromeScope } from "../../tools/thunderbird-driver/session.ts";

/** Returns the bytes that about:memory attributes to the add-on's pages and workers, after garbage collection. */
function getReportedBytes({ Cc, Ci, Services, getExtension }: ChromeScope): Promise<number> {
  const manager = Cc["@mozilla.org/memory-reporter-manager;1"].getService(Ci.nsIMemoryReporterManager);
  let bytes = 0;
  const addReport = (_process: string, path: string, _kind: number, _units: number, amount: number) => {
    if (path.startsWith("explicit/") && path.includes(getExtension().uuid)) bytes += amount;
  };
  Services.obs.notifyObservers(null, "child-mmu-request");
  return new Promise((resolve) => {
    manager.minimizeMemoryUsage(() => manager.getReports(addReport, null, () => resolve(bytes), null, false));
  });
}

export async function measureMemoryMb(thunderbird: Thunderbird): Promise<number> {
  return (await thunderbird.runInChrome(getReportedBytes)) / 1e6;
}

export function measureDiskMb({ profile }: Thunderbird): number {
  const storage = join(profile, "storage/default");
  const paths = readdirSync(storage, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.startsWith("moz-extension"),
  );
  return sum(paths.map((path) => statSync(join(storage, path), { throwIfNoEntry: false })?.size ?? 0)) / 1e6;
}
