import fc from "fast-check";
import { expect, it } from "vitest";
import { parseTextDocument } from "../../src/mail/parse-message.ts";
import { matchRules } from "../../src/policy/keyword-rules.ts";

const createRule = (phrase, field = "body", label = "spam") => ({ field, phrase, label });

it.each([
  ["free", "Get it FREE!"],
  ["free", "Get it F r e e today"],
  ["free", "Get a F r e e lunch"],
  ["free lunch", "F r e e l u n c h"],
  ["free", "Get it f.r.e.e today"],
  ["free", "Get it fr\u200bee"],
  ["free", "Get it fr\u0435\u0435"],
  ["free", "Get it 𝐟𝐫𝐞𝐞"],
  ["free", "Get it frée"],
  ["Free  Money", "free\nmoney"],
  ["straße", "STRASSE 5"],
  ["100%", "It is 100% safe"],
  ["发票", "我司代开发票优惠"],
  ["vip", "成为VIP会员"],
  ["(a+)+$", "see (a+)+$ here"],
])("finds %j in %j", (phrase, text) => {
  expect(matchRules([createRule(phrase)], parseTextDocument(text))).toEqual(createRule(phrase));
});

it.each([
  ["free", "freedom is carefree"],
  ["cialis", "ask a specialist"],
  ["cialis", "S A L E: ask a specialist"],
  [".*", "anything"],
  ["(a+)+$", `${"a".repeat(3000)}!`],
  [" \u200b", "anything at all"],
])("does not find %j where it is not a word of the text", (phrase, text) => {
  expect(matchRules([createRule(phrase)], parseTextDocument(text))).toBeUndefined();
});

it("searches only the rule's field, and prefers a ham rule", () => {
  const message = {
    ...parseTextDocument("hello"),
    subject: "Invoice",
    from: { name: "P a y Desk", address: "a@bills.org" },
  };
  expect(matchRules([createRule("invoice"), createRule("hello", "subject")], message)).toBeUndefined();
  for (const phrase of ["bills.org", "@bills.org"])
    expect(matchRules([createRule(phrase, "sender")], message)).toBeDefined();
  expect(matchRules([createRule("hello"), createRule("invoice", "subject", "ham")], message)?.label).toBe("ham");
});

it("finds any sequence of a text's words", () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{2,8}$/), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(words, fc.nat(), (all, start) => {
      const phrase = all.slice(start % all.length).slice(0, 3);
      expect(matchRules([createRule(phrase.join(" ").toUpperCase())], parseTextDocument(all.join(" ")))).toBeDefined();
    }),
    { seed: 4 },
  );
});
