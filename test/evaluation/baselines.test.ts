import { describe, expect, it } from "vitest";
import { tokenizeWords } from "../../src/classifier/features/fields.ts";
import { HashedTermTable } from "../../src/classifier/features/hashed-term-table.ts";
import { WasmMemory } from "../../src/classifier/wasm/wasm-memory.ts";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { extractHtml } from "../../src/cli/html-parser.ts";
import { MultinomialBayes } from "../../src/evaluation/baselines/multinomial-bayes.ts";
import { removeNoise } from "../../src/evaluation/baselines/noise-removal.ts";
import { METHOD_NAMES } from "../../src/evaluation/baselines/registry.ts";
import { Svm } from "../../src/evaluation/baselines/svm.ts";
import { evaluate } from "../../src/evaluation/evaluate.ts";
import { parseHtmlDocument, parseTextDocument } from "../../src/mail/parse-message.ts";
import { createTopicMessage } from "../harness/samples.ts";

const assets = await loadNodeAssets();
const ARTICLE = "The beans along the fence are up, and the tomatoes in the greenhouse need water. ".repeat(4);

it.each(METHOD_NAMES)("the method %s separates three topics", async (method) => {
  const tagsByTopic = { receipts: "h2", travel: "li", sport: "blockquote" };
  const examples = [];
  for (const [label, tag] of Object.entries(tagsByTopic)) {
    for (let index = 0; index < 15; index++) {
      const body = createTopicMessage(label, index).split("\n\n").slice(1).join(" ");
      examples.push({ label, message: await parseHtmlDocument(`<${tag}>${body}</${tag}>`, extractHtml) });
    }
  }
  const results = await evaluate(assets, examples, { method, foldCount: 3 });
  expect(results.filter(({ label, verdict }) => label === verdict).length).toBeGreaterThanOrEqual(41);
});

describe("the SVM", () => {
  function trainSvm(examples, penalty) {
    const fields = [{ name: "text", getText: ({ text }) => text, tokenizers: [tokenizeWords], weight: 1 }];
    const config = { fields, lengthNormExponent: 0, maxTermFrequency: 1, cellCount: 1 << 16, smoothing: 1 };
    const table = new HashedTermTable(new WasmMemory(assets.kernel), 2, config);
    const svm = new Svm(table, { penalty, reprocessCount: 4 });
    for (const [text, label] of examples) {
      const message = parseTextDocument(text);
      table.countExample(message, label);
      svm.learn(message, label);
    }
    return (text) => svm.score(parseTextDocument(text));
  }
  const repeatExample = (count, text, label) => Array.from({ length: count }, () => [text, label]);

  it("stops at a margin of 1, however often a separable example is repeated", () => {
    const score = trainSvm([...repeatExample(30, "hotel", 0), ...repeatExample(30, "goal", 1)], 10);
    expect(score("hotel")).toEqual([expect.closeTo(1), expect.closeTo(-1)]);
    expect(score("goal")).toEqual([expect.closeTo(-1), expect.closeTo(1)]);
  });

  it("bounds an example's weight by the penalty, which is larger for the rarer label", () => {
    const score = trainSvm([...repeatExample(9, "hotel", 0), ["goal", 1], ["beach", 0]], 0.1);
    expect(score("goal")[1]).toBeCloseTo((0.1 * 10) / 2 / 1);
    expect(score("beach")[0]).toBeCloseTo((0.1 * 11) / 2 / 10);
  });

  it("converges to the majority label of a contradictory example", () => {
    const examples = Array.from({ length: 20 }, (_, index) => [
      ["hotel", index === 19 ? 1 : 0],
      ["goal", 1],
    ]).flat();
    expect(trainSvm([...examples, ...repeatExample(5, "goal", 1)], 1)("hotel")[0]).toBeCloseTo(1);
  });
});

describe("multinomial Bayes", () => {
  function computeLogOdds(config, text) {
    const classifier = new MultinomialBayes(2, config);
    classifier.learn(parseTextDocument("hotel hotel ticket"), 0);
    classifier.learn(parseTextDocument("goal ticket"), 1);
    const [travel, sport] = classifier.score(parseTextDocument(text));
    return travel - sport;
  }

  it("uses Laplace-smoothed term counts", () => {
    expect(computeLogOdds({}, "hotel unseen")).toBeCloseTo(Math.log(3 / 6 / (1 / 5)));
  });

  it("ignores the terms that are not selected", () => {
    const selection = { metric: "improvedMutualInformation", termsPerLabel: 1 };
    expect(computeLogOdds({}, "ticket")).toBeLessThan(0);
    expect(computeLogOdds({ selection }, "ticket")).toBe(0);
    expect(computeLogOdds({ selection }, "hotel")).toBeGreaterThan(0);
  });

  it("weights a term by its IDF and its concentration in one label", () => {
    const [unique, shared] = [Math.log(3 / 1), Math.log(3 / 2) / 2];
    const probabilityRatio = (2 * unique + 1) / (2 * unique + shared + 3) / (1 / (unique + shared + 3));
    expect(computeLogOdds({ useClassAwareIdf: true }, "hotel")).toBeCloseTo(unique * Math.log(probabilityRatio));
  });
});

describe("noise removal", () => {
  const FOOTER = "Copyright notice. Privacy policy. Unsubscribe anytime.";

  it("keeps the main block of a page and removes its footer", async () => {
    const page = await parseHtmlDocument(`<h1>Beans and tomatoes</h1><p>${ARTICLE}</p><p>${FOOTER}</p>`, extractHtml);
    expect(page.text).toContain("Copyright");
    expect(removeNoise(page).text).toContain("greenhouse");
    expect(removeNoise(page).text).not.toContain("Copyright");
  });

  it("does not change plain text", () => {
    expect(removeNoise(parseTextDocument(`${ARTICLE}\n${FOOTER}`)).text).toContain("Copyright");
  });
});
