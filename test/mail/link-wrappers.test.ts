import fc from "fast-check";
import { expect, it } from "vitest";
import { unwrapUrlsInText } from "../../src/mail/text/link-wrappers.ts";
import { createExtract, parseFixture } from "./raw-message.ts";

const TARGET = "https://www.shop.example/a_b?c=1&d=2";
const wrapInSafeLinks = (url) =>
  `https://nam12.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&data=05%7Cuser%40example.com`;
const wrapInGoogle = (url) => `https://www.google.co.uk/url?sa=D&q=${encodeURIComponent(url)}`;
const wrapInBing = (url) => `https://www.bing.com/ck/a?!&&p=1&u=a1${Buffer.from(url).toString("base64url")}&ntb=1`;

it.each([
  "https://urldefense.proofpoint.com/v2/url?u=https-3A__www.shop.example_a-5Fb-3Fc-3D1-26d-3D2&d=DwM&c=x",
  "https://urldefense.com/v3/__https://www.shop.example/a_b?c=1&d=2__;!!AbC!dEf$",
  "https://urldefense.com/v3/__https:/www.shop.example/a_b*c=1**A=2__;PyZk!!AbC!dEf$",
  `https://www.google.com/url?q=shop&url=${encodeURIComponent(TARGET)}`,
  `https://duckduckgo.com/l/?uddg=${encodeURIComponent(TARGET)}`,
  `https://r.search.yahoo.com/_ylt=A/RV=2/RU=${encodeURIComponent(TARGET)}/RK=2/RS=x`,
])("unwraps %s", (url) => expect(unwrapUrlsInText(url)).toBe(TARGET));

it("unwraps any nesting of wrappers", () => {
  const wrappers = fc.array(fc.constantFrom(wrapInSafeLinks, wrapInGoogle, wrapInBing), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true }), wrappers, (url, wraps) => {
      expect(unwrapUrlsInText(wraps.reduce((inner, wrap) => wrap(inner), url))).toBe(url);
    }),
    { seed: 3 },
  );
});

it.each([
  `https://safelinks.protection.outlook.com.evil.top/?url=${TARGET}`,
  `https://www.google.com@evil.top/url?q=${TARGET}`,
  `https://google.evil.io/url?q=${TARGET}`,
  `https://evil.top/?next=${TARGET}`,
  "https://www.google.com/url?q=https://bank.example&url=https://evil.top",
  "https://www.google.com/url?q=javascript:alert(1)",
])("does not unwrap %s", (url) => expect(unwrapUrlsInText(url)).toBe(url));

it("computes the link signals from the targets", async () => {
  const { message } = await parseFixture("../not-spam/safelinks-shipping");
  expect(message.links).toMatch(/^https:\/\/www\.brookshop-example\.com\/orders\/48213 /);
  expect(message.signals).toContain("link-domains:same");
  expect(message.signals.join()).not.toMatch(/outlook|names-other-domain|recipient-in-link|redirect/);
});

it("unwraps the URLs of plain text", async () => {
  const { text, links } = await createExtract({ body: `See <${wrapInSafeLinks(TARGET)}> today` });
  expect([text, links.trim()]).toEqual([`See <${TARGET}> today`, TARGET]);
});
