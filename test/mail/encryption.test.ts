import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { createMessage } from "../harness/samples.ts";
import { createMultipart, parseFixture, parseRaw } from "./raw-message.ts";

const BEGIN = "-----BEGIN PGP MESSAGE-----";
const END = "-----END PGP MESSAGE-----";
const SPAM_TEXT = "Send the release fee today to receive your winnings.";
const createCiphertext = (lineCount) =>
  Array.from({ length: lineCount }, (_, index) => createHash("sha384").update(`${index}`).digest("base64")).join("\n");
const createArmor = (lineCount = 20, headers = "") =>
  `${BEGIN}\n${headers}\n${createCiphertext(lineCount)}\nq83vEg==\n=AbCd\n${END}`;

describe("encrypted mail is not parsed", () => {
  it.each([
    ["inline armor", { body: createArmor() }],
    ["armor headers", { body: createArmor(20, "Version: GnuPG v2\nCharset: UTF-8\n") }],
    ["two blocks", { body: `${createArmor()}\n\n${createArmor()}` }],
    ["a signature without links", { body: `${createArmor()}\n\n-- \nRobin Hale` }],
    ["armor in <pre>", { html: `<pre>${createArmor()}</pre>` }],
    ["armor with <br>", { html: createArmor().replaceAll("\n", "<br>") }],
    ["armor beyond the text limit", { body: createArmor(70_000) }],
    [
      "PGP/MIME",
      createMultipart("encrypted", [
        "Content-Type: application/pgp-encrypted\n\nVersion: 1",
        `Content-Type: application/octet-stream\n\n${createArmor()}`,
      ]),
    ],
  ])("with %s", async (_, fields) =>
    expect(await parseRaw(createMessage(fields))).toEqual({ parseFailure: "encrypted" }),
  );
});

describe("readable text is extracted", () => {
  it("after an unterminated armor header line", async () => {
    expect((await parseFixture("pgp-unterminated")).message?.text).toContain("release fee");
  });

  it.each([
    ["between the armor lines", `${BEGIN}\n\n${SPAM_TEXT}\n${END}`],
    ["with one word on each line of the armor", `${BEGIN}\n\n${SPAM_TEXT.replaceAll(" ", "\n")}\n${END}`],
    ["after unterminated ciphertext", `${BEGIN}\n\n${createCiphertext(5)}\n${SPAM_TEXT}`],
    [
      "with a link between two runs of ciphertext",
      createArmor().replace("q83v", `${SPAM_TEXT} http://prize.example\n${createCiphertext(2)}\nq83v`),
    ],
    ["from an armor header with a link", createArmor(20, `Comment: ${SPAM_TEXT} http://prize.example\n`)],
    ["from long armor headers", createArmor(20, `Comment: ${SPAM_TEXT}\n`.repeat(10))],
    ["with a phone number", `${createArmor()}\n${SPAM_TEXT} Call 800 555 0142`],
    ["beside an empty block", `${BEGIN}\n${END}\n${SPAM_TEXT}`],
  ])("%s", async (_, body) => expect((await parseRaw(createMessage({ body }))).message?.text).toMatch(/release\sfee/));

  it("beside an encrypted MIME part", async () => {
    const parts = [`\n${SPAM_TEXT} http://prize.example`, "Content-Type: application/pgp-encrypted\n\nVersion: 1"];
    expect((await parseRaw(createMessage(createMultipart("mixed", parts)))).message?.text).toContain(SPAM_TEXT);
  });

  it("with a link and a List-Id header", async () => {
    const fields = { body: `${createArmor()}\n${SPAM_TEXT} https://a.example/`, headers: { "List-Id": "<a.example>" } };
    expect((await parseRaw(createMessage(fields))).message?.text).toContain(SPAM_TEXT);
  });

  it("without the ciphertext beside it", async () => {
    const { message } = await parseFixture("pgp-footer");
    expect(message.text).toBe("--\nRobin Hale, https://www.halefamily-example.org");
  });
});
