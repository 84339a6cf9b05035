import fc from "fast-check";
import { expect, it } from "vitest";
import { computeFilingQuality } from "../../src/classifier/training/filing-quality.ts";
import { computeFiledRatio, computeTopThreeAccuracy } from "../../src/evaluation/metrics/filing.ts";

const createResults = (count, label, topLabels, confidence) => Array(count).fill({ label, topLabels, confidence });

const RESULTS = [
  ...createResults(60, "bills", ["bills", "family", "work"], 0.99),
  ...createResults(10, "bills", ["bills", "family", "work"], 0.9),
  ...createResults(10, "family", ["bills", "family", "work"], 0.9),
  ...createResults(10, "family", ["family", "bills", "work"], 1),
  ...createResults(10, "travel", ["work", "bills", "family"], 0.4),
];

it("measures each label, and gives no threshold on thin evidence", () => {
  expect(computeFilingQuality(RESULTS)).toEqual([
    {
      label: "bills",
      exampleCount: 70,
      recall: 1,
      precision: 70 / 80,
      topThreeRecall: 1,
      confidenceThreshold: 0.99,
      filedRatio: 60 / 70,
    },
    { label: "family", exampleCount: 20, recall: 0.5, precision: 1, topThreeRecall: 1, filedRatio: 0 },
    { label: "travel", exampleCount: 10, recall: 0, topThreeRecall: 0, filedRatio: 0 },
  ]);
});

it("computes top-three accuracy, and a filed ratio that never splits equal confidences", () => {
  expect([computeTopThreeAccuracy(RESULTS), computeFiledRatio(RESULTS)]).toEqual([0.9, 0.7]);
});

it("the moves at or above a threshold have at least 95% precision", () => {
  const run = fc
    .tuple(fc.nat(60), fc.nat(4), fc.integer({ min: 70, max: 100 }))
    .map(([rightCount, wrongCount, percent]) => [
      ...createResults(rightCount + 1, "a", ["a"], percent / 100),
      ...createResults(wrongCount, "b", ["a"], percent / 100),
    ]);
  fc.assert(
    fc.property(fc.array(run, { minLength: 1 }), (runs) => {
      const [{ confidenceThreshold }] = computeFilingQuality(runs.flat());
      fc.pre(confidenceThreshold !== undefined);
      const moves = runs.flat().filter(({ confidence }) => confidence >= confidenceThreshold);
      expect(moves.filter(({ label }) => label === "a").length / moves.length).toBeGreaterThanOrEqual(0.95);
    }),
    { seed: 6, numRuns: 50 },
  );
});
