import fc from "fast-check";
import { expect, it } from "vitest";
import { CATEGORY_CONFIG } from "../../src/classifier/category-config.ts";
import { Ensemble } from "../../src/classifier/ensemble.ts";
import {
  createNgramTokenizer,
  tokenizeListedPairs,
  tokenizeOnWhitespace,
  tokenizePairsAndPunctuation,
  tokenizeShapes,
  tokenizeWords,
  tokenizeWordsPairsAndPunctuation,
} from "../../src/classifier/features/fields.ts";
import { Lexicon } from "../../src/classifier/features/lexicon.ts";
import { WasmMemory } from "../../src/classifier/wasm/wasm-memory.ts";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { selectMethod } from "../../src/evaluation/baselines/registry.ts";
import { parseTextDocument } from "../../src/mail/parse-message.ts";

const assets = await loadNodeAssets();
const module = assets.kernel;
const CAPACITY = 256;
const LITERAL_BITS = 8;
const anyBytes = fc.uint8Array({ maxLength: 700, size: "max" });
const repetitive = fc.uint8Array({ max: 2, maxLength: 700, size: "max" });

function writeBytes(memory, bytes) {
  const [start] = memory.writeText("");
  memory.getBytes(start, bytes.length).set(bytes);
  return [start, bytes.length];
}

function createWindow(memory, text = memory.allocatePersistent(memory.kernel.getWindowTextSize(CAPACITY))) {
  const { kernel } = memory;
  const window = memory.allocateScratch(kernel.getWindowIndexSize(CAPACITY));
  kernel.initWindow(window, text, CAPACITY, 5, 64);
  return {
    ring: window,
    text,
    cost: (bytes) => kernel.computeCodeLength(window, ...writeBytes(memory, bytes), LITERAL_BITS, 0),
  };
}

it("a sliding window encodes any bytes within their literal cost, matches its latest text, and rebuilds its index from the text", () => {
  const texts = fc.oneof(anyBytes, repetitive);
  fc.assert(
    fc.property(fc.array(texts, { minLength: 1 }), texts, (learned, query) => {
      const memory = new WasmMemory(module);
      const { ring: window, text, cost: computeBits } = createWindow(memory);
      expect(computeBits(query)).toBe(LITERAL_BITS * query.length);
      for (const bytes of learned) memory.kernel.appendToWindow(window, ...writeBytes(memory, bytes));
      expect(computeBits(query)).toBeLessThanOrEqual(LITERAL_BITS * query.length);
      const latest = learned.at(-1).slice(-40);
      if (latest.length === 40) expect(computeBits(latest)).toBeLessThan(15);
      const restored = createWindow(memory, text);
      memory.kernel.rebuildWindowIndex(restored.ring);
      expect(restored.cost(query)).toBe(computeBits(query));
    }),
    { seed: 5, numRuns: 300 },
  );
});

it("every tokenizer gives distinct rows inside the table for any bytes, and stays within the term buffer", () => {
  const [MAX_TERM_COUNT, ROW_COUNT] = [200, 1_000];
  const memory = new WasmMemory(module);
  const { kernel } = memory;
  const [terms, seenBits] = [memory.allocateScratch(MAX_TERM_COUNT * 8), memory.allocateScratch(ROW_COUNT)];
  fc.assert(
    fc.property(
      anyBytes,
      fc.constantFrom(
        tokenizeWords,
        tokenizePairsAndPunctuation,
        tokenizeOnWhitespace,
        tokenizeShapes,
        tokenizeListedPairs,
        createNgramTokenizer(1),
        createNgramTokenizer(5),
      ),
      (bytes, tokenize) => {
        kernel.beginTerms(terms, MAX_TERM_COUNT, ROW_COUNT, seenBits, 2);
        tokenize(kernel, ...writeBytes(memory, bytes), 1);
        const rows = Array.from({ length: kernel.endField(1, 0.25) }, (_, index) => kernel.getTermRow(terms, index));
        expect(new Set(rows).size).toBe(rows.length);
        expect(Math.max(...rows)).toBeLessThan(ROW_COUNT);
        expect(memory.getIntegers(terms + MAX_TERM_COUNT * 4, MAX_TERM_COUNT).some(Boolean)).toBe(false);
      },
    ),
    { seed: 6, numRuns: 1_000 },
  );
});

it("a lexicon gives each dictionary the weights of its own words, however full it is", () => {
  const wordList = fc.uniqueArray(fc.stringMatching(/^[a-c]{1,3}$/), { maxLength: 16 });
  fc.assert(
    fc.property(fc.array(wordList, { minLength: 1, maxLength: 3 }), wordList, (dictionaries, query) => {
      const lexicon = new Lexicon(module, dictionaries.length, 64);
      for (const [index, terms] of dictionaries.entries()) {
        lexicon.loadTerms([terms.join(" "), tokenizeWords, 0]);
        lexicon.insertTerms(index, 2);
      }
      lexicon.loadTerms([query.join(" "), tokenizeWords, 0]);
      const expected = dictionaries.map((terms) => 2 * query.filter((word) => terms.includes(word)).length);
      expect([...lexicon.sumWeights().sums]).toEqual(expected);
    }),
    { seed: 7 },
  );
});

it("a listed pair has the hash that the same two tokens get in running text", () => {
  const token = fc.oneof(fc.stringMatching(/^[a-zé]{1,8}$/), fc.constantFrom("!", "語", "한"));
  const lexicon = new Lexicon(module, 1, 64);
  fc.assert(
    fc.property(token, token, (first, second) => {
      lexicon.loadTerms([`${first} ${second}`, tokenizeListedPairs, 0]);
      const [row, ...extraRows] = lexicon.getRows();
      lexicon.loadTerms([`before ${first} ${second} after`, tokenizeWordsPairsAndPunctuation, 0]);
      expect(lexicon.getRows()).toContain(row);
      expect(extraRows).toEqual([]);
    }),
    { seed: 10 },
  );
});

it("the checksum changes with any one byte", () => {
  const memory = new WasmMemory(module);
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 64, maxLength: 64 }), fc.nat(63), fc.nat(7), (bytes, index, bit) => {
      const changed = bytes.with(index, bytes[index] ^ (1 << bit));
      const [before, after] = [bytes, changed].map((input) =>
        memory.kernel.computeChecksum(...writeBytes(memory, input), 0),
      );
      expect(after).not.toBe(before);
    }),
    { seed: 8, numRuns: 500 },
  );
});

it.each(["bayes", "svm", "knn", "layout"])("%s gives finite scores after learning any text", (method) => {
  const message = fc
    .string({ unit: "binary", maxLength: 300 })
    .map((text) => ({ ...parseTextDocument(text), layout: text }));
  fc.assert(
    fc.property(fc.array(fc.tuple(message, fc.nat(2))), message, (examples, query) => {
      const model = new Ensemble(assets, 3, selectMethod(CATEGORY_CONFIG, method));
      for (const example of examples) model.learn(...example);
      expect(model.score(query).map(Number.isFinite)).toEqual([true, true, true]);
    }),
    { seed: 9, numRuns: 30 },
  );
});
