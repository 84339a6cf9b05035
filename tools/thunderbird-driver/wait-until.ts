import { setTimeout as sleep } from "node:timers/promises";

type Truthy<T> = Exclude<T, false | 0 | "" | null | undefined>;

export const DEFAULT_TIMEOUT_MS = Number(process.env.LZSPAM_TIMEOUT_MS ?? 90_000);

/** Polls `probe` until it returns a truthy value, and returns that value. */
export async function waitUntil<T>(
  description: string,
  probe: () => T | Promise<T>,
  timeoutMs = DEFAULT_TIMEOUT_MS,
): Promise<Truthy<T>> {
  const deadline = Date.now() + timeoutMs;
  for (let intervalMs = 20; ; intervalMs = Math.min(intervalMs * 1.5, 250)) {
    const value = await probe();
    if (value) return value as Truthy<T>;
    if (Date.now() > deadline) throw new Error(`Timed out after ${timeoutMs} ms waiting for ${description}.`);
    await sleep(intervalMs);
  }
}
