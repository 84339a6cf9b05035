// Times requests and jobs in milliseconds, from a page of the add-on.
import { setTimeout as sleep } from "node:timers/promises";
import type { Thunderbird } from "../../test/harness/index.ts";

/** Returns a page script that sends `request`, then polls `status` while the function source `isBusy` returns true. */
const createJobTimerScript = (isBusy: string) => `async (request, status) => {
  const startedAt = performance.now();
  await messenger.runtime.sendMessage(request);
  while ((${isBusy})(await messenger.runtime.sendMessage({ name: status }))) await new Promise((resolve) => setTimeout(resolve, 25));
  return performance.now() - startedAt;
}`;

export function timeRetraining({ addon }: Thunderbird, folders: { spam: string; ham: string }): Promise<number> {
  const request = { name: "retrain", params: { spamFolderIds: [folders.spam], hamFolderIds: [folders.ham] } };
  return addon.run(
    "hidden",
    createJobTimerScript("({ progress }) => progress"),
    request,
    "getTrainingStatus",
  ) as Promise<number>;
}

export function timeDryRun({ addon }: Thunderbird, folderId: string): Promise<number> {
  const request = { name: "startDryRun", params: { folderId } };
  return addon.run(
    "hidden",
    createJobTimerScript("({ state }) => state === 'running'"),
    request,
    "getDryRun",
  ) as Promise<number>;
}

/** Times the round trip of one request. */
export function timeRequest({ addon }: Thunderbird, name: string, params?: object): Promise<number> {
  const timeRoundTrip = async (request: object) => {
    const startedAt = performance.now();
    await messenger.runtime.sendMessage(request);
    return performance.now() - startedAt;
  };
  return addon.run("hidden", timeRoundTrip, { name, params });
}

export async function suspendEventPage({ addon }: Thunderbird): Promise<void> {
  await addon.suspend();
  // Excludes the teardown of the old event page from the next measurement.
  await sleep(1_000);
}

/** Times the round trip of a request that has to start the event page. */
export async function timeWakeUp(thunderbird: Thunderbird, name: string, params?: object): Promise<number> {
  await suspendEventPage(thunderbird);
  return timeRequest(thunderbird, name, params);
}
