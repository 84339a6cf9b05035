import { expect, it } from "vitest";
import { FEATURE_METRIC_NAMES } from "../../src/evaluation/feature-ranking/metrics.ts";
import { TermCounts } from "../../src/evaluation/feature-ranking/term-counts.ts";
import { splitWords } from "../../src/evaluation/feature-ranking/word-segmenter.ts";

it.each(FEATURE_METRIC_NAMES)("%s ranks a term of one label above a term of both", (metric) => {
  const termCounts = new TermCounts(["sport", "travel"]);
  for (let index = 0; index < 10; index++) {
    termCounts.addExample(index < 6 ? ["goal", "ticket"] : ["goal"], "sport");
    termCounts.addExample(index < 5 ? ["hotel", "ticket"] : ["hotel"], "travel");
  }
  expect(termCounts.rankTerms("sport", metric, 5).map(({ term }) => term)).toEqual(["goal", "ticket"]);
});

it("segments Chinese into words", () => expect(splitWords("我们明天开会")).toEqual(["我们", "明天", "开会"]));
