// Fails when accuracy on the npm corpus regresses. Each bound is a little above the measured value.
import { join } from "node:path";
import { expect, it } from "vitest";
import { getNpmCorpusDirectory } from "../../bench/corpora.ts";
import { assets, computeArea, countSpamVerdicts, filterByLabel } from "../../bench/sets.ts";
import { loadExamples } from "../../src/cli/example-loader.ts";
import { evaluate } from "../../src/evaluation/evaluate.ts";

const examples = await loadExamples(join(getNpmCorpusDirectory(), "index"));

it.each([
  [{ method: "lz" }, { area: 0.11 }],
  [{ feedback: "all" }, { area: 0.065, falsePositiveCount: 8, falseNegativeCount: 85 }],
  [{ feedback: "mistakes" }, { area: 0.17, falsePositiveCount: 11, falseNegativeCount: 150 }],
])("with %o, stays within %o", async (options, bounds) => {
  const results = await evaluate(assets, examples, options);
  const spam = filterByLabel(results, "spam");
  const measured = {
    area: computeArea(results),
    falsePositiveCount: countSpamVerdicts(filterByLabel(results, "ham")),
    falseNegativeCount: spam.length - countSpamVerdicts(spam),
  };
  for (const [name, bound] of Object.entries(bounds)) expect(measured[name], name).toBeLessThanOrEqual(bound);
});
