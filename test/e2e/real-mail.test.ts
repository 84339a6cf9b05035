import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { listNpmCorpus } from "../../tools/demo/npm-corpus.ts";
import { runHoldout } from "../harness/holdout-run.ts";

test("with the JIT off, it trains on half of a real corpus and moves most spam of the other half", async () => {
  const everyTenth = listNpmCorpus().filter((_, index) => index % 10 === 0);
  const stream = everyTenth.map(({ label, path }) => ({ label, raw: readFileSync(path) }));

  const result = await runHoldout(stream, { jit: false });

  expect(result.errors).toEqual([]);
  expect([result.lostCount, result.duplicateCount]).toEqual([0, 0]);
  expect(result.hamInJunkCount).toBeLessThanOrEqual(1);
  // This checks the pipeline. test/classifier/accuracy.test.ts checks the accuracy.
  expect(result.spamInJunkCount / result.spamCount).toBeGreaterThan(0.5);
});
