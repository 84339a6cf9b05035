import { createSeededRandom } from "../../src/lib/random.ts";

export interface Interval {
  low: number;
  high: number;
}

/** The 95% percentile interval of `measure` over resamples of `items`. Resamples that measure as NaN are left out. */
export function computeBootstrapInterval<T>(
  items: readonly T[],
  measure: (sample: T[]) => number,
  { resamples = 200, seed = 1 } = {},
): Interval {
  const random = createSeededRandom(seed);
  const resample = () => items.map(() => items[Math.floor(random() * items.length)] as T);
  const values = Array.from({ length: resamples }, () => measure(resample()))
    .filter((value) => !Number.isNaN(value))
    .sort((a, b) => a - b);
  const quantile = (ratio: number) => values[Math.round(ratio * (values.length - 1))] ?? Number.NaN;
  return { low: quantile(0.025), high: quantile(0.975) };
}
