import fc from "fast-check";
import { expect, it } from "vitest";
import { PassageOrigins } from "../../src/classifier/algorithms/passage-origins.ts";
import { JUNK_CODER } from "../../src/classifier/algorithms/preloaded-lz.ts";
import { SlidingWindow } from "../../src/classifier/algorithms/sliding-window.ts";
import { WasmMemory } from "../../src/classifier/wasm/wasm-memory.ts";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { computeSecureHash } from "../../src/lib/hash.ts";
import { StringTable } from "../../src/lib/string-table.ts";
import { IdentityIndex } from "../../src/mail/identity/identity-index.ts";

const assets = await loadNodeAssets();
const OPTIONS = { seed: 1, numRuns: 50 };

it("a string table agrees with a Map, also after a round trip through JSON", () => {
  const token = fc.stringMatching(/^[a-c@"]{1,4}$/);
  fc.assert(
    fc.property(
      fc.array(fc.tuple(token, fc.array(token)), { maxLength: 300, size: "max" }),
      token,
      (entries, other) => {
        const table = new StringTable();
        for (const [key, values] of entries) table.set(key, values);
        const restored = new StringTable(JSON.parse(JSON.stringify(table.buckets)));
        const expected = new Map(entries);
        for (const [key, values] of expected) expect(restored.get(key)).toEqual(values);
        expect(restored.has(other)).toBe(expected.has(other));
      },
    ),
    { ...OPTIONS, numRuns: 15 },
  );
});

it("a value cannot inject a key into a string table", () => {
  const table = new StringTable();
  table.set("key", ["a\nother\tb"]);
  expect(table.get("key")).toEqual(["a_other_b"]);
});

it("the identity index finds a domain from any single edit of its name", () => {
  const brand = fc.stringMatching(/^[a-h]{6,14}$/);
  fc.assert(
    fc.property(brand, fc.nat(), (name, seed) => {
      const identities = IdentityIndex.fromAddresses([{ name: "", address: `a@${name}.com` }]);
      const index = seed % (name.length - 1);
      const [before, first, second, after] = [
        name.slice(0, index),
        name[index],
        name[index + 1],
        name.slice(index + 2),
      ];
      for (const middle of [`z${second}`, `${first}z`, `z${first}${second}`, first, second, second + first]) {
        const edited = before + middle + after;
        expect(identities.findByMisspelling(edited)).toEqual(edited === name ? [] : [`${name}.com`]);
      }
      expect(identities.findByMisspelling(`${before}zz${after}`)).toEqual([]);
    }),
    OPTIONS,
  );
});

it("a passage is attributed to its sender for as long as the window holds it", () => {
  const capacity = 4_096;
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 2, max: 20 }), { minLength: 1, maxLength: 60, size: "max" }),
      (hashCounts) => {
        const memory = new WasmMemory(assets.kernel);
        const window = new SlidingWindow(memory, capacity, JUNK_CODER);
        const entries = [];
        const origins = new PassageOrigins(window, entries);
        const examples = hashCounts.map((length, index) => {
          const text = Array.from({ length }, (_, part) => computeSecureHash(`${index} ${part}`)).join("");
          const [start, address] = [window.endPosition, `a@sender${index}.com`];
          window.append(memory.writeText(text));
          origins.recordSender({ name: "", address });
          return { text, address, start, end: window.endPosition };
        });
        const windowStart = window.endPosition - window.byteLength;
        for (const { text, address, start, end } of examples) {
          const found = new Set(
            origins.findPassages(text).flatMap(({ senders }) => senders.map((sender) => sender.address)),
          );
          if (start >= windowStart) expect([...found]).toEqual([address]);
          if (end <= windowStart) expect([...found]).toEqual([]);
        }
        expect(entries.length).toBe(examples.filter(({ end }) => end > windowStart).length);
      },
    ),
    { ...OPTIONS, numRuns: 10 },
  );
});
