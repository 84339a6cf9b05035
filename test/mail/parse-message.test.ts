import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { getScoreVerdict, getThresholds } from "../../src/policy/thresholds.ts";
import { createMessage } from "../harness/samples.ts";
import { OVERSIZED_MESSAGES, PAYLOAD } from "./oversized-messages.ts";
import { createExtract, createMultipart, parseRaw, toBinaryString } from "./raw-message.ts";

const toBase64 = (text, encoding = "utf8") => Buffer.from(text, encoding).toString("base64");
const createEncodedFields = (charset, encoding, body) => ({
  headers: { "Content-Type": `text/plain; charset=${charset}`, "Content-Transfer-Encoding": encoding },
  body,
});

describe("encodings", () => {
  it.each([
    ["Ação grátis", createEncodedFields("iso-8859-1", "quoted-printable", "A=E7=E3o gr=\n=E1tis")],
    ["Ação grátis", createEncodedFields("utf-8", "base64", toBase64("Ação grátis"))],
    ["Ação grátis", createEncodedFields("no-such-charset", "8bit", "Ação grátis")],
    ["免费发票", createEncodedFields("gb2312", "base64", "w+K30beixrE=")],
    ["無料", createEncodedFields("iso-2022-jp", "7bit", "\x1b$BL5NA\x1b(B")],
    ["free", createEncodedFields("utf-16le", "base64", toBase64("free", "utf16le"))],
  ])("decodes %s", async (text, fields) => expect((await createExtract(fields)).text).toBe(text));

  it("decodes the subject and the sender's name", async () => {
    const message = await createExtract({
      subject: "=?gb2312?B?w+K30Q==?=",
      from: "=?utf-8?Q?Jo=C3=A3o?= <J@Oak.Example>",
    });
    expect(message).toMatchObject({ subject: "免费", from: { name: "João", address: "j@oak.example" } });
  });
});

describe("parts", () => {
  it("extracts the HTML and its links, and signals a different plain-text alternative", async () => {
    const message = await createExtract(
      createMultipart("alternative", [
        "\nThese minutes describe what several members discussed during their lengthy autumn meeting",
        'Content-Type: text/html\n\n<a href="http://pills.example/buy">www.mybank.com</a>',
      ]),
    );
    expect(message).toMatchObject({ text: "www.mybank.com", links: expect.stringContaining("pills.example/buy") });
    expect(message.signals).toEqual(expect.arrayContaining(["text-differs", "link-names-other-domain"]));
  });

  it("extracts an attached message, with or without a transfer encoding", async () => {
    const inner = createMessage({ subject: "Inside", body: PAYLOAD });
    for (const part of [`\n${inner}`, `Content-Transfer-Encoding: base64\n\n${toBase64(inner)}`]) {
      const message = await createExtract(
        createMultipart("mixed", ["\nSee below", `Content-Type: message/rfc822\n${part}`]),
      );
      expect(message.text).toMatch(/See below.*Inside.*cheap pills/s);
    }
  });

  it("signals image-only mail and a double extension", async () => {
    const file = 'Content-Type: application/octet-stream; name="bill.pdf.exe"\n\nTVo=';
    const { signals } = await createExtract(
      createMultipart("mixed", ['Content-Type: text/html\n\n<img src="cid:a">', file]),
    );
    expect(signals).toEqual(expect.arrayContaining(["image-only", "attachment:exe", "attachment-double-extension"]));
  });
});

describe("headers", () => {
  it("finds the sender after many other headers, and compares its domains", async () => {
    const headers = { "Reply-To": "a@elsewhere.com", "Return-Path": "<b@mail.shop.co.uk>" };
    const raw =
      `X-Pad: ${"a".repeat(900)}\n`.repeat(20) +
      createMessage({ from: "Shop <c@news.shop.co.uk>", headers, body: "Hi" });
    expect((await parseRaw(raw)).message.signals).toEqual(
      expect.arrayContaining([
        "from-domain:shop.co.uk",
        "reply-to:other",
        "return-path:same",
        "from-pair:shop@shop.co.uk",
      ]),
    );
  });

  it("gives the same extract regardless of mbox escaping, line endings, and headers added by Thunderbird or a filter", async () => {
    const raw = toBinaryString(createMessage({ subject: "Olá", body: "Line one\nFrom here on" }));
    const addedHeaders =
      "X-Mozilla-Status: 0001\nX-Mozilla-Keys: junk\nX-Account-Key: account2\nX-UIDL: 7\nX-Spam-Flag: YES\n";
    const plain = await parseRaw(raw);
    expect(
      await parseRaw(`From - Mon Jan 04 2027\n${addedHeaders}${raw.replace("\nFrom here", "\n>From here")}`),
    ).toEqual(plain);
    expect(await parseRaw(raw.replaceAll("\n", "\r\n"))).toEqual(plain);
  });

  it("gives different fingerprints to different messages with one Message-ID", async () => {
    expect((await createExtract({ body: "One" })).fingerprint).not.toBe(
      (await createExtract({ body: "Two" })).fingerprint,
    );
  });
});

describe("any input", () => {
  it.each(Object.entries(OVERSIZED_MESSAGES))(
    "extracts the payload or forces an unsure verdict, with %s",
    async (name, createRaw) => {
      const { message } = await parseRaw(createRaw(5_000_000));
      if (name.endsWith("around")) expect(getScoreVerdict(message, -99, getThresholds("safest", 0))).toBe("unsure");
      else expect(message.text).toContain(PAYLOAD);
      expect(JSON.stringify(message).length).toBeLessThan(30_000);
    },
  );

  it("gives a bounded, well-formed extract or a parse failure, for any sequence of MIME and HTML fragments", async () => {
    const fragments = fc.constantFrom(
      ...[
        "\n",
        "\r\n",
        "\n\n",
        "--b\n",
        "--b--",
        "=",
        "=?utf-8?b?",
        "?=",
        "\xff\xfe",
        "\xf0\x9f",
        "\0",
        "&#xd800;",
        "&#0;",
      ],
      ...[
        "multipart/mixed; boundary=b",
        "multipart/alternative; boundary=b",
        "message/rfc822",
        "text/html; charset=utf-16",
      ].map((type) => `Content-Type: ${type}\n`),
      ...[
        "Content-Transfer-Encoding: base64\n",
        "Content-Transfer-Encoding: quoted-printable\n",
        "From: ",
        "Subject: ",
      ],
      ...[
        "Received: from [",
        "Authentication-Results: a; dkim=pass (",
        "<a href='",
        "http://[",
        "xn--",
        "%",
        "@",
        "<",
        ">",
        '"',
      ],
      ...["<style>", "a{", "color:rgb(", "<p style=font-size:", "<table>", "<svg>", "<!--", "<template>"],
    );
    const fragmentLists = fc.array(fc.oneof({ weight: 4, arbitrary: fragments }, fc.string()), {
      maxLength: 60,
      size: "max",
    });
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom("", "From: a\nContent-Type: text/html\n\n"),
        fragmentLists,
        async (start, parts) => {
          const { message, parseFailure } = await parseRaw(start + parts.join(""));
          if (!message) return void expect(["empty", "malformed", "encrypted"]).toContain(parseFailure);
          for (const field of ["subject", "text", "headers", "links"]) expect(message[field].isWellFormed()).toBe(true);
          expect(message.signals.join("")).not.toMatch(/\s/);
        },
      ),
      { seed: 7, numRuns: 3_000 },
    );
  });
});
