import fc from "fast-check";
import { expect, it } from "vitest";
import { findExceededLimit, MAX_RULES, mergeImportedSettings, parseSettings } from "../../src/policy/settings.ts";

const rule = { field: "body", phrase: "free", label: "spam" };

it("keeps the valid parts of corrupt settings, and only tags in an account whose mode is corrupt", () => {
  const corrupt = { strictness: 7, allow: ["a.org", 5], rules: [rule, {}], accounts: { one: { mode: "?" }, two: 3 } };
  expect(parseSettings(corrupt)).toEqual({
    ...parseSettings({}),
    allow: ["a.org"],
    rules: [rule],
    accounts: { one: { mode: "tag" }, two: { mode: "tag" } },
  });
});

it("parses any value into valid settings", () => {
  const stored = fc.dictionary(fc.constantFrom(...Object.keys(parseSettings({}))), fc.jsonValue());
  fc.assert(
    fc.property(fc.oneof(stored, fc.anything()), (value) => {
      const settings = parseSettings(value);
      expect(parseSettings(settings)).toEqual(settings);
    }),
    { seed: 4 },
  );
});

it("names the limit that settings exceed", () => {
  const checkRuleCount = (count) => findExceededLimit(parseSettings({ rules: Array(count).fill(rule) }));
  expect([checkRuleCount(MAX_RULES), checkRuleCount(MAX_RULES + 1)]).toEqual([
    undefined,
    "There can be at most 1000 keyword rules.",
  ]);
});

it("merges or replaces lists on import, but never switches an account back on", () => {
  const own = parseSettings({ allow: ["a.org"], strictness: "safest", accounts: { one: { mode: "off" } } });
  const imported = parseSettings({ allow: ["b.org", "a.org"], rules: [rule], accounts: { one: { mode: "move" } } });
  expect(mergeImportedSettings(own, imported, "merge")).toEqual({ ...own, allow: ["a.org", "b.org"], rules: [rule] });
  expect(mergeImportedSettings(own, imported, "replace")).toEqual({ ...imported, accounts: own.accounts });
});
