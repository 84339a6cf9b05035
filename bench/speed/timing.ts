export const JOB_TIMEOUT_MS = 600_000;

export async function measureMs(operation: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await operation();
  return performance.now() - startedAt;
}

export function computeMedian(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export async function measureMedian(runCount: number, measure: (runIndex: number) => Promise<number>): Promise<number> {
  const values = [];
  for (let runIndex = 0; runIndex < runCount; runIndex++) values.push(await measure(runIndex));
  return computeMedian(values);
}

export const formatJitState = (jit: boolean) => (jit ? "JIT on" : "JIT off");
