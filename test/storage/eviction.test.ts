import fc from "fast-check";
import { expect, it } from "vitest";
import { selectEvictions } from "../../src/storage/eviction.ts";

const capacity = { exampleCount: 100, byteCount: 50_000 };
const createExamples = (count, label, isUserLabel, first = 0) =>
  Array.from({ length: count }, (_, index) => ({
    labelSetId: "junk",
    label,
    isUserLabel,
    time: first + index,
    byteCount: 10,
  }));

it("evicts the oldest inferred examples before any user label", () => {
  const inferred = createExamples(80, "ham", false, 100);
  const evicted = selectEvictions([...createExamples(40, "ham", true), ...inferred], capacity);
  expect(new Set(evicted)).toEqual(new Set(inferred.slice(0, 25)));
});

it("does not let a flood of one label evict the other", () => {
  const evicted = selectEvictions(
    [...createExamples(9, "ham", false), ...createExamples(500, "spam", true, 100)],
    capacity,
  );
  expect(new Set(evicted.map(({ label }) => label))).toEqual(new Set(["spam"]));
});

it("does not let a sorting set evict the examples of the junk model", () => {
  const filed = createExamples(500, "/Bills", true, 100).map((example) => ({ ...example, labelSetId: "sorting:1" }));
  const evicted = selectEvictions([...createExamples(99, "ham", false), ...filed], capacity);
  expect(new Set(evicted)).toEqual(new Set(filed.slice(0, 405)));
});

it("always leaves the store within its capacity", () => {
  const example = fc.record({
    labelSetId: fc.constantFrom("junk", "topics"),
    label: fc.constantFrom("spam", "ham"),
    isUserLabel: fc.boolean(),
    time: fc.nat(),
    byteCount: fc.nat(2000),
  });
  fc.assert(
    fc.property(fc.array(example, { maxLength: 300, size: "max" }), (examples) => {
      const evicted = new Set(selectEvictions(examples, capacity));
      const retained = examples.filter((example) => !evicted.has(example));
      expect(retained.length).toBeLessThanOrEqual(capacity.exampleCount);
      expect(retained.reduce((sum, { byteCount }) => sum + byteCount, 0)).toBeLessThanOrEqual(capacity.byteCount);
    }),
    { seed: 4 },
  );
});
