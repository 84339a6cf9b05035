import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { DEFAULT_TIMEOUT_MS } from "./tools/thunderbird-driver/wait-until.ts";

/** Starts the longest file first. Vitest's own order is by file size until it has cached durations. */
class LongestFirstSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const getRank = ({ moduleId }: TestSpecification) => (moduleId.includes("crash-recovery") ? 0 : 1);
    return (await super.sort(files)).sort((a, b) => getRank(a) - getRank(b));
  }
}

export default defineConfig({
  test: {
    globalSetup: "test/harness/setup-build.ts",
    sequence: { sequencer: LongestFirstSequencer },
    // An end-to-end test waits on timers for about half of its time. The unit tests share the same pool.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    projects: [
      { test: { name: "unit", include: ["test/**/*.test.{ts,tsx}"], exclude: ["test/e2e/**"], testTimeout: 120_000 } },
      {
        test: {
          name: "e2e",
          globalSetup: "test/harness/setup-system-packages.ts",
          include: ["test/e2e/**/*.test.ts"],
          testTimeout: 300_000,
          hookTimeout: 300_000,
          expect: { poll: { timeout: DEFAULT_TIMEOUT_MS, interval: 200 } },
        },
      },
    ],
  },
});
