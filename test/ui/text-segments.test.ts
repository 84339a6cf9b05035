import fc from "fast-check";
import { expect, it } from "vitest";
import { splitAtSpans } from "../../src/popup/text-segments.ts";

it("labels the text of each span, and gives an overlap to the earlier span", () => {
  const spans = [
    { start: 4, end: 8, label: "ham" },
    { start: 2, end: 6, label: "spam" },
  ];
  expect(splitAtSpans("0123456789", spans).map(({ text, label }) => [text, label])).toEqual([
    ["01", undefined],
    ["2345", "spam"],
    ["67", "ham"],
    ["89", undefined],
  ]);
});

it("neither loses nor repeats text, for any spans", () => {
  const spanLists = fc.array(fc.record({ start: fc.nat(30), end: fc.nat(30), label: fc.constant("spam") }));
  fc.assert(
    fc.property(fc.string({ maxLength: 20 }), spanLists, (text, spans) => {
      expect(
        splitAtSpans(text, spans)
          .map((segment) => segment.text)
          .join(""),
      ).toBe(text);
    }),
    { seed: 1 },
  );
});
