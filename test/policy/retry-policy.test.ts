import fc from "fast-check";
import { expect, it } from "vitest";
import { DAY_MS, HOUR_MS } from "../../src/lib/duration.ts";
import { computeRetryDelay } from "../../src/policy/message-state/retry-policy.ts";

const NOW = 1_800_000_000_000;
const createTask = (type, ageMs) => ({ action: { type }, createdAt: NOW - ageMs });
const computeDelay = (tasks, sessionAgeMs = DAY_MS) => computeRetryDelay(tasks, NOW - sessionAgeMs, NOW);

it.each(["apply", "train"])("backs off from 2 seconds to 15 minutes for the task %s", (type) => {
  expect([0, 60_000, DAY_MS].map((ageMs) => computeDelay([createTask(type, ageMs)]))).toEqual([2_000, 30_000, 900_000]);
});

it("schedules no retry for the tasks that the periodic maintenance runs", () => {
  expect(computeDelay([createTask("verifyTag", 0), createTask("trainIfRetained", 0)])).toBeUndefined();
});

it("retries an old task soon after a restart", () => {
  expect(computeDelay([createTask("train", DAY_MS)], 500)).toBe(2_000);
});

it("does not let a stuck task delay a newer one", () => {
  const task = fc.tuple(fc.constantFrom("apply", "train"), fc.nat(HOUR_MS)).map((args) => createTask(...args));
  fc.assert(
    fc.property(fc.array(task, { minLength: 1 }), (tasks) => {
      expect(computeDelay(tasks)).toBe(Math.min(...tasks.map((one) => computeDelay([one]))));
    }),
    { seed: 1 },
  );
});
