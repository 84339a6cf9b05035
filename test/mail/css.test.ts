import fc from "fast-check";
import { expect, it } from "vitest";
import { createExtract } from "./raw-message.ts";

async function isVisible(sheet, style, sheetAttributes = "") {
  const html = `<style ${sheetAttributes}>${sheet}</style><p>Hello</p><div class=outer style="font-size:100px"><p id=i class="b a" style="${style}">payload</p></div>`;
  return (await createExtract({ html })).text.includes("payload");
}

it.each([
  [".a{display:block!important}", "display:none"],
  ["", "display:block ! important;display:none"],
  [".a{display:none}.b{display:block}", ""],
  ["#i{opacity:1}.a{opacity:0}", ""],
  [".a{height:0;overflow:hidden}", "height:auto"],
  [".a{display:none}.outer > p:first-child{display:block}", ""],
  [".a{display:none}[id=i]{display:block}", ""],
  [".a{display:none}.outer{& .a{display:block}}", ""],
  [".a{display:none}@supports (color:red){.a{display:block}}", ""],
  [".a{display:none}@media (max-width:9999px){.a{display:block}}", ""],
  ["@media (min-width:9999px){.a{display:none}}", ""],
  ["@media not screen{.a{display:none}}", ""],
  ["*{background:#000}", "color:#fff"],
  [".a{background:#000}", "background:transparent;color:#000"],
  ["", "color:#fff;text-shadow:0 0 1px #000"],
  ["", "opacity:0;animation:show 1s forwards"],
  ["", "color:#fff;background:#fff url(a.png)"],
  ["", "font-size:2vw"],
  ["", "font-size:.15em"],
  ["", "font-size:calc(1px + 1em)"],
  ["", "left:-9999px"],
  ["", "height:0;min-height:2em;overflow:hidden"],
  ["", "font-family:';display:none;'"],
  ["", "display:none;d\\69splay:block"],
])("text is visible with the sheet %j and the style %j", async (sheet, style) => {
  expect(await isVisible(sheet, style)).toBe(true);
});

it.each([
  [".a{display:none!important}", "display:block"],
  [".b{display:block}.a{display:none}", ""],
  [".outer p{display:block}", "display:none"],
  [".a{display:none}.outer td{display:block}", ""],
  [".a{display:none}@media (max-width:600px){.a{display:block!important}}", ""],
  ["@media screen and (min-width:600px){.a{display:none}}", ""],
  ["", "font-size:0vw"],
  ["", "position:absolute;left:-9999px"],
])("text is hidden with the sheet %j and the style %j", async (sheet, style) => {
  expect(await isVisible(sheet, style)).toBe(false);
});

it("ignores a style element for print", async () => {
  expect(await isVisible(".a{display:none}", "", "media=print")).toBe(true);
});

it("a rule with an unsupported selector never hides text", async () => {
  const selectors = fc.constantFrom("div p", "p:not(.c)", "[class]", ".a.b", "div>*", ".outer:hover");
  const declarations = fc.constantFrom(
    "display:none",
    "color:#fff",
    "background:#000",
    "font-size:0",
    "opacity:0!important",
  );
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(selectors, declarations)), (rules) =>
      isVisible(rules.map(([selector, declaration]) => `${selector}{${declaration}}`).join(""), ""),
    ),
    { seed: 5, numRuns: 50 },
  );
});
