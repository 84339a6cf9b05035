import { expect, it } from "vitest";
import { createExtract } from "./raw-message.ts";

const FILLER = "The minutes of the garden committee were approved. ".repeat(200);
const getObfuscationSignals = ({ signals }) =>
  signals.filter((signal) => /^(invisible|look-alike|styled|spaced|hidden-|split)/.test(signal));

it.each([
  ["zero-width characters", "Buy ch\u200be\u00adap pi\u2060lls", "invisible-characters"],
  ["Cyrillic in a Latin word", "Buy ch\u0435\u0430p pills", "look-alike-letters"],
  ["Greek in a Latin word", "Buy chea\u03c1 pills", "look-alike-letters"],
  ["small capitals", "Buy ᴄʜᴇᴀᴘ pills", /look-alike|styled/],
  ["mathematical letters", "Buy 𝐜𝐡𝐞𝐚𝐩 pills", "styled-letters"],
])("normalizes %s, and adds a signal", async (_, body, expectedSignal) => {
  const message = await createExtract({ subject: body, body });
  expect(message.text.toLowerCase()).toBe("buy cheap pills");
  expect(message.subject.toLowerCase()).toBe("buy cheap pills");
  expect(getObfuscationSignals(message).join()).toMatch(expectedSignal);
});

it.each([
  "Привет, Сергей! Встреча в среду, а отчёт я пришлю вечером.",
  "Καλημέρα, το ραντεβού είναι αύριο το πρωί.",
  "Thanks to Ольга Орехова and Νίκος for the review.",
  "会议改到星期四下午，请查收附件。",
  "来週の会議は木曜日に変更されました。",
])("preserves legitimate non-Latin text: %s", async (body) => {
  const message = await createExtract({ body });
  expect(message.text).toBe(body.normalize("NFKC"));
  expect(getObfuscationSignals(message)).toEqual([]);
});

it.each([
  ["display", `<div style="display:none">${FILLER}</div>`],
  ["an attribute", `<div hidden>${FILLER}</div>`],
  ["a class", `<style>.x{display:none}</style><div class="x">${FILLER}</div>`],
  ["an id", `<style>#x{visibility:hidden}</style><div id="x">${FILLER}</div>`],
  ["size", `<span style="font-size:0">${FILLER}</span>`],
  ["colour", `<p style="color:#fff;background:white">${FILLER}</p>`],
  ["position", `<div style="position:absolute;left:-9999px">${FILLER}</div>`],
])("removes text hidden by %s before truncating", async (_, hidden) => {
  const message = await createExtract({ html: `${hidden}<p>Buy cheap pills</p>${hidden}` });
  expect(message.text).toBe("Buy cheap pills");
  expect(message.signals.join()).toMatch(/hidden-text/);
});

it("adds no obfuscation signal for a newsletter's preheader, layout or style sheet", async () => {
  const message = await createExtract({
    html: `<style>${".column{margin:0 auto;padding:4px}".repeat(900)}</style>
      <div style="display:none">This week in the garden${"&zwnj;&nbsp;".repeat(100)}</div>
      <div style="font-size:0"><div style="font-size:16px">The beans are up.</div></div>`,
  });
  expect(message.text).toBe("The beans are up.");
  expect(getObfuscationSignals(message)).toEqual([]);
});

it("joins a word that comments and tags have split", async () => {
  expect((await createExtract({ html: "<p>ch<!-- a -->e<b>a</b>p pi<span hidden>xq</span>lls</p>" })).text).toBe(
    "cheap pills",
  );
});
