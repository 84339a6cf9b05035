import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { computeBootstrapInterval } from "../../bench/accuracy/bootstrap.ts";
import { computeConfusionMatrix } from "../../src/evaluation/metrics/confusion-matrix.ts";
import { createStratifiedFolds } from "../../src/evaluation/metrics/folds.ts";
import { computeAreaAboveCurve, computeRocCurve, getFalseNegativeRate } from "../../src/evaluation/metrics/roc.ts";

fc.configureGlobal({ seed: 1 });
const anyLabel = fc.constantFrom("a", "b", "c", "__proto__");
// A narrow range, so that ties are common.
const anyScores = fc.array(fc.integer({ min: -4, max: 4 }), { minLength: 1 });
const createScores = (spam, ham) => [
  ...spam.map((score) => ({ label: "spam", score })),
  ...ham.map((score) => ({ label: "ham", score })),
];
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe("the confusion matrix", () => {
  test("gives a verdict that is not a label its own column", () => {
    const pairs = ["spam spam", "spam unsure", "spam spam", "spam spam", "ham spam"].map((pair) => pair.split(" "));
    expect(computeConfusionMatrix(pairs.map(([label, verdict]) => ({ label, verdict })))).toEqual({
      labels: ["ham", "spam"],
      verdicts: ["ham", "spam", "unsure"],
      counts: [
        [0, 1, 0],
        [0, 3, 1],
      ],
      precision: [undefined, 0.75],
      recall: [0, 0.75],
      errorRate: 0.4,
    });
  });

  test("counts each prediction once, and the correct ones on the diagonal", () => {
    fc.assert(
      fc.property(fc.array(fc.record({ label: anyLabel, verdict: anyLabel })), (predictions) => {
        const { counts, errorRate } = computeConfusionMatrix(predictions);
        expect(counts.flat().reduce((sum, count) => sum + count, 0)).toBe(predictions.length);
        expect(counts.reduce((sum, row, index) => sum + row[index], 0)).toBeCloseTo(
          (1 - errorRate) * predictions.length,
        );
      }),
    );
  });
});

describe("the ROC curve", () => {
  test("has an area above it equal to the fraction of misordered pairs, a tie counting half", () => {
    fc.assert(
      fc.property(anyScores, anyScores, (spam, ham) => {
        const misordered = spam.flatMap((spamScore) =>
          ham.map((hamScore) => (Math.sign(hamScore - spamScore) + 1) / 2),
        );
        expect(computeAreaAboveCurve(computeRocCurve(createScores(spam, ham)))).toBeCloseTo(
          100 * computeMean(misordered),
        );
      }),
    );
  });

  test("gives the lowest false negative rate within a false positive rate", () => {
    fc.assert(
      fc.property(anyScores, anyScores, fc.constantFrom(0, 0.1, 0.5, 1), (spam, ham, falsePositiveRate) => {
        const falseNegativeRates = [...spam, 99]
          .filter((threshold) => computeMean(ham.map((score) => score >= threshold)) <= falsePositiveRate)
          .map((threshold) => computeMean(spam.map((score) => score < threshold)));
        expect(getFalseNegativeRate(computeRocCurve(createScores(spam, ham)), falsePositiveRate)).toBe(
          Math.min(...falseNegativeRates),
        );
      }),
    );
  });

  test("gives NaN when a label is missing", () => {
    expect(computeAreaAboveCurve(computeRocCurve(createScores([1, 2], [])))).toBeNaN();
    expect(getFalseNegativeRate(computeRocCurve(createScores([], [1])), 0.01)).toBeNaN();
  });
});

describe("folds", () => {
  test("test each item once, train on the rest, and spread each label evenly", () => {
    fc.assert(
      fc.property(fc.array(anyLabel, { minLength: 1 }), fc.integer({ min: 2, max: 10 }), (labels, count) => {
        const items = labels.map((label, id) => ({ label, id }));
        const folds = createStratifiedFolds(items, count);
        expect(folds.flatMap((fold) => fold.test).sort((a, b) => a.id - b.id)).toEqual(items);
        for (const fold of folds) expect(fold.train).toEqual(items.filter((item) => !fold.test.includes(item)));
        for (const label of labels) {
          const sizes = folds.map((fold) => fold.test.filter((item) => item.label === label).length);
          expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
        }
      }),
    );
  });

  test("are determined by the seed", () => {
    const items = Array.from({ length: 40 }, (_, id) => ({ label: "a", id }));
    expect(createStratifiedFolds(items, 4, 7)).toEqual(createStratifiedFolds(items, 4, 7));
    expect(createStratifiedFolds(items, 4, 7)).not.toEqual(createStratifiedFolds(items, 4, 8));
  });

  test.each([1, 0, 2.5, Number.NaN])("reject a foldCount of %d", (count) => {
    expect(() => createStratifiedFolds([], count)).toThrow("foldCount must be an integer of at least 2");
  });
});

test("the bootstrap interval of a proportion is the binomial one", () => {
  const samples = Array.from({ length: 400 }, (_, index) => index % 2);
  const { low, high } = computeBootstrapInterval(samples, computeMean, { resamples: 1000 });
  expect(low).toBeCloseTo(0.451, 2);
  expect(high).toBeCloseTo(0.549, 2);
});
