import { Deflate } from "../../src/evaluation/baselines/deflate.ts";
import { DEFLATE_VARIANTS } from "../../src/evaluation/baselines/registry.ts";
import { deduplicate, getLabels } from "../../src/evaluation/dataset.ts";
import { evaluate } from "../../src/evaluation/evaluate.ts";
import { parseTextDocument } from "../../src/mail/parse-message.ts";
import { formatPercent, formatTable, mapSequentially } from "../report.ts";
import { assets, filterByLabel, loadSet, loadSplit, measureErrorRate } from "../sets.ts";

const METHODS = ["deflate-512", "deflate-preloaded", "deflate-ordered", "deflate"] as const;

/** The LZSPAMFilter study's errors, on its own data. */
const CLAIMS = {
  languages: "0%, on 13 longer texts",
  "authors-pt": "20%",
  "authors-en": "23%",
  "topics-en": "14.5% plain, 13.2% preloaded",
};
const SPAM_CLAIMS = {
  ham: "61.5% and 20.8% plain, 18.5% preloaded, 6.9% ordered",
  spam: "17.4% in the mail client",
};

export async function measureDeflate(): Promise<string> {
  const variants = METHODS.map((method) => ({ method, feedback: "none", usePretrainedModel: false }) as const);
  const rows = await mapSequentially(Object.entries(CLAIMS), async ([corpus, claim]) => [
    corpus,
    ...(await mapSequentially(variants, async (options) => formatPercent(await measureErrorRate(corpus, options)))),
    claim,
  ]);
  const examples = await loadSet("enron1");
  const runs = await mapSequentially(variants, (options) =>
    evaluate(assets, examples.slice(3_000, 4_000), { ...options, train: examples.slice(0, 3_000) }),
  );
  for (const [label, claim] of Object.entries(SPAM_CLAIMS)) {
    const errors = runs.map((results) => {
      // The shorter length alone decides, and a tie counts as ham.
      const misclassified = filterByLabel(results, label).filter(({ score }) => score > 1e-9 !== (label === "spam"));
      return formatPercent(misclassified.length / filterByLabel(results, label).length);
    });
    rows.push([`enron1, ${label === "ham" ? "good mail lost" : "spam missed"}`, ...errors, claim]);
  }
  return formatTable(["Error", ...METHODS.map((method) => `\`${method}\``), "Claimed"], rows);
}

/** A row is 512 bytes of one language's test sentences, and a column is the reference text. */
export async function measureLanguageLengths(): Promise<string> {
  const { train, test } = await loadSplit("languages");
  const labels = getLabels(train);
  const classifier = new Deflate(labels.length, DEFLATE_VARIANTS["deflate-ordered"]);
  for (const { label, message } of deduplicate(train)) classifier.learn(message, labels.indexOf(label));
  const rows = labels.map((label) => {
    const sentences = filterByLabel(deduplicate(test), label).map(({ message }) => message.text);
    const lengths = classifier.computeAddedBytes(parseTextDocument(sentences.join(" ")));
    const [best, runnerUp] = labels.toSorted(
      (a, b) => Number(lengths[labels.indexOf(a)]) - Number(lengths[labels.indexOf(b)]),
    );
    return [
      label,
      ...lengths.map((length, index) => (labels[index] === best ? `**${length}**` : `${length}`)),
      `${runnerUp}`,
    ];
  });
  return formatTable(["Text", ...labels, "Runner-up"], rows);
}
