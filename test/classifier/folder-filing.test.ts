import fc from "fast-check";
import { expect, it } from "vitest";
import { CategoryClassifier } from "../../src/classifier/category-classifier.ts";
import { tokenizeWords } from "../../src/classifier/features/fields.ts";
import { InvertedIndex } from "../../src/classifier/folders/inverted-index.ts";
import { trainCategoryClassifier } from "../../src/classifier/training/train.ts";
import { WasmMemory } from "../../src/classifier/wasm/wasm-memory.ts";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { createCategoryTrainingSet } from "../../src/evaluation/dataset.ts";
import { parseTextDocument } from "../../src/mail/parse-message.ts";

const assets = await loadNodeAssets();
let messageCount = 0;

function createMail({
  text = "Please see the note below.",
  from = "ada@fernhill.example",
  to = "user@example.org",
  ...fields
} = {}) {
  return {
    ...parseTextDocument(text),
    fingerprint: String(++messageCount),
    messageId: `${messageCount}@mail.example`,
    from: { name: "", address: from },
    headers: `from: ${from}\nto: ${to}`,
    ...fields,
  };
}

const createExamples = (count, createExample) => Array.from({ length: count }, (_, index) => createExample(index));
const train = (examples) => trainCategoryClassifier(assets, createCategoryTrainingSet(examples));
const predictLabel = (classifier, message) => classifier.predict(message).ranking[0].label;

it("files by recipient when sender and text are the same", async () => {
  const labels = ["choir", "board", "tennis"];
  const createListMail = (label) => createMail({ to: `"The ${label}" <${label}@lists.example>` });
  const classifier = await train(
    createExamples(30, (index) => ({ label: labels[index % 3], message: createListMail(labels[index % 3]) })),
  );
  expect(labels.map((label) => predictLabel(classifier, createListMail(label)))).toEqual(labels);
});

it("files a reply with its parent, although sender, subject and text are new", async () => {
  const examples = createExamples(30, (index) => ({
    label: `project${index % 3}`,
    message: createMail({ from: `lead${index % 3}@firm.example`, text: `Status of topic${index % 3}, week ${index}` }),
  }));
  const classifier = await train(examples);
  for (const { label, message } of examples.slice(9, 12)) {
    const reply = createMail({ from: "new@other.example", text: "Thanks!", references: [message.messageId] });
    expect(predictLabel(classifier, reply)).toBe(label);
  }
});

it.each([
  ["2025", "2026"],
  ["2026", "2025"],
])("prefers the folder that replaced %s, by Received time and not by list order", async (oldLabel, newLabel) => {
  const examples = createExamples(60, (index) => ({
    label: index < 20 ? newLabel : oldLabel,
    message: createMail({ text: `Invoice number ${index}`, received: 1_000 - index }),
  }));
  expect(predictLabel(await train(examples), createMail({ text: "Invoice number 99" }))).toBe(newLabel);
});

it("ranks 200 folders in under 64 MB, and a restored model continues identically", async () => {
  const createClientMail = (client, number) =>
    createMail({ from: `office@client${client}.example`, text: `Order ${number} of product${client} has shipped.` });
  const trained = await train(
    createExamples(600, (index) => ({ label: `client${index % 200}`, message: createClientMail(index % 200, index) })),
  );
  const restored = CategoryClassifier.restore(assets, trained.serialize());
  expect(trained.memoryByteCount).toBeLessThan(64e6);
  expect(restored.filingQuality).toEqual(trained.filingQuality);
  for (const client of [0, 77, 199, 77]) {
    const message = createClientMail(client, 1_000);
    const prediction = trained.predict(message);
    expect(prediction.ranking[0].label).toBe(`client${client}`);
    expect(new Set(prediction.ranking.map(({ label }) => label)).size).toBe(200);
    expect(restored.predict(message)).toEqual(prediction);
    for (const classifier of [trained, restored]) classifier.learn(message, `client${client}`);
  }
});

it.each([16, 32, 128])("a model of %i labels, which fills the LZ budget, stays under 64 MB", (labelCount) => {
  expect(new CategoryClassifier(assets, createExamples(labelCount, String)).memoryByteCount).toBeLessThan(64e6);
});

it("gives a threshold to a predictable folder, and none to two that share the same mail", async () => {
  const coinFlips = fc.sample(fc.boolean(), { seed: 3, numRuns: 150 });
  const classifier = await train(
    createExamples(150, (index) =>
      index % 2
        ? {
            label: "bank",
            message: createMail({ from: "alerts@bank.example", text: `Your statement ${index} is ready.` }),
          }
        : { label: coinFlips[index] ? "left" : "right", message: createMail() },
    ),
  );
  const reliable = classifier.filingQuality.filter(({ confidenceThreshold }) => confidenceThreshold !== undefined);
  expect(reliable.map(({ label }) => label)).toEqual(["bank"]);
  expect(reliable[0].filedRatio).toBeGreaterThan(0.7);
});

it("gives a probability and finite scores after learning any mail, with and without a shortlist", () => {
  const text = fc.string({ unit: "binary", maxLength: 80 });
  const mail = fc.record({ text, subject: text, from: text, to: text, references: fc.array(text) }).map(createMail);
  for (const labelCount of [1, 3, 30]) {
    const classifier = new CategoryClassifier(assets, createExamples(labelCount, String));
    fc.assert(
      fc.property(mail, fc.nat(labelCount - 1), (message, label) => {
        const { ranking, confidence } = classifier.predict(message);
        expect(ranking.filter(({ score }) => Number.isFinite(score))).toHaveLength(labelCount);
        expect(confidence > 0 && confidence <= 1).toBe(true);
        classifier.learn(message, String(label));
      }),
      { seed: 4, numRuns: 60 },
    );
  }
});

it("the inverted index finds the examples that share a word, of those that its buffer and the window still hold", () => {
  const postingCapacity = 16;
  const fields = [{ name: "words", getText: ({ text }) => text, tokenizers: [tokenizeWords], weight: 1 }];
  const wordPair = fc.uniqueArray(fc.constantFrom(..."abcdefgh"), { minLength: 2, maxLength: 2 });
  fc.assert(
    fc.property(fc.array(wordPair, { maxLength: 40, size: "max" }), fc.nat(12), (examples, maxWindowLength) => {
      const memory = new WasmMemory(assets.kernel);
      const index = new InvertedIndex(memory, { fields, rowCount: 1 << 12, postingCapacity });
      const cosinesOffset = memory.allocateScratch(64);
      for (const [exampleCount, words] of examples.entries()) {
        const windowLength = Math.min(exampleCount, maxWindowLength);
        index.search({ text: words.join(" ") }, exampleCount, windowLength, cosinesOffset);
        expect(Array.from(memory.getFloats(cosinesOffset, windowLength), (cosine) => cosine > 0)).toEqual(
          createExamples(
            windowLength,
            (age) => age < postingCapacity / 2 && examples[exampleCount - 1 - age].some((word) => words.includes(word)),
          ),
        );
        index.addSearchedMessage(exampleCount);
      }
    }),
    { seed: 5, numRuns: 30 },
  );
});
