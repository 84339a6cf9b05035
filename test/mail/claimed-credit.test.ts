import { describe, expect, it } from "vitest";
import { deriveSignals } from "../../src/classifier/features/derived-signals.ts";
import { sumSignalWeights } from "../../src/classifier/signal-weights.ts";
import { createExtract, createMultipart, parseFixture } from "./raw-message.ts";

const DAEMON = "MAILER-DAEMON@relay.example";
const STATUS_PART = "Content-Type: message/delivery-status\n\nFinal-Recipient: rfc822; gone@far.example";

describe("delivery-report", () => {
  it.each([
    ["bounce-honest", "../not-spam/bounce-honest", true],
    ["fake-bounce", "fake-bounce", false],
  ])("in %s", async (_, name, expected) => {
    expect((await parseFixture(name)).message.signals.includes("delivery-report")).toBe(expected);
  });

  it.each([
    ["a reply that cites a help page", true, { from: DAEMON, body: "gone@far.example\n550 See https://far.example/" }],
    ["a display name", false, { from: "Mail Delivery <a@relay.example>", body: "Write to b@prize.example" }],
    ["no failed recipient", false, { from: DAEMON, body: "Call us to claim your prize" }],
    ["X-Failed-Recipients alone", false, { headers: { "X-Failed-Recipients": "a@b.example" }, body: "a@b.example" }],
    [
      "a status part and a link to another site",
      false,
      {
        from: DAEMON,
        ...createMultipart("report", [
          'Content-Type: text/html\n\n<a href="https://login.top/">Retry</a>',
          STATUS_PART,
        ]),
      },
    ],
  ])("with %s is %s", async (_, expected, fields) => {
    expect((await createExtract(fields)).signals.includes("delivery-report")).toBe(expected);
  });

  it("keeps lines that resemble headers in the text of a false report", async () => {
    expect((await createExtract({ from: DAEMON, body: "X-Prize: send the fee\nnow" })).text).toContain("send the fee");
  });
});

describe("replies", () => {
  it("a References header does not lower the sum of signal weights", async () => {
    const sumWeights = async (headers) => {
      const message = await createExtract({
        from: "Jo <a@acme.com>",
        html: '<a href="https://b.com">Buy</a>',
        headers,
      });
      return sumSignalWeights([...message.signals, ...deriveSignals(message)]);
    };
    expect(await sumWeights({ References: "<1@other.com>" })).toBe(await sumWeights({}));
  });

  it.each([
    ["only its own domain", true, "a@acme.com", "<1@acme.com>", "user@example.org"],
    ["the recipient's message too", false, "a@acme.com", "<0@example.org> <1@acme.com>", "user@example.org"],
    ["a colleague's message", false, "a@acme.com", "<1@acme.com>", "user@acme.com"],
    ["a public provider's domain", false, "a@gmail.com", "<1@mail.gmail.com>", "user@example.org"],
  ])("with references to %s, unanswered-follow-up is %s", async (_, expected, from, References, to) => {
    const message = await createExtract({ from, to, subject: "Re: Offer", body: "Hi", headers: { References } });
    expect(deriveSignals(message).includes("unanswered-follow-up")).toBe(expected);
  });
});
