import { expect, it } from "vitest";
import { createExtract, createMultipart, parseFixture, parseRaw } from "./raw-message.ts";

const HEADERS = "From: Shop <news@shop.example.com>\nSubject: Sample\n";
const EXPECTED = { from: { address: "news@shop.example.com" }, subject: "Sample" };

it("parses the headers after a header line that starts with two hyphens", async () => {
  const { message } = await parseFixture("header-with-dashes");
  expect(message).toMatchObject({ ...EXPECTED, text: expect.stringMatching(/^Claim your prize/) });
});

it.each(["--", "--x", "--cut", "--cut--"])("does not end the top-level headers at the line %s", async (line) => {
  const raw = `Content-Type: multipart/mixed; boundary=cut\n${line}\n${HEADERS}\n--cut\n\nBody\n--cut--\n`;
  expect((await parseRaw(raw)).message).toMatchObject({ ...EXPECTED, text: "Body" });
});

it("finds the first part when no empty line precedes its delimiter", async () => {
  const raw = `${HEADERS}Content-Type: multipart/mixed; boundary=cut\n--cut\nContent-Type: text/html\n\n<p>One\n--cut\n\nTwo\n--cut--`;
  expect((await parseRaw(raw)).message).toMatchObject({ ...EXPECTED, text: "One\nTwo" });
});

it("does not end a part's headers at a line that is not a boundary", async () => {
  const part = `--x: y\nContent-Type: text/html\nContent-Transfer-Encoding: base64\n\n${btoa("<p>Body</p>")}`;
  expect((await createExtract(createMultipart("mixed", [part]))).text).toBe("Body");
});

it.each([
  ["unencoded", (inner) => `\n${inner}`],
  ["Base64", (inner) => `Content-Transfer-Encoding: base64\n\n${btoa(inner)}`],
])("does not end the headers of an attached %s message at such a line", async (_, encode) => {
  const part = `Content-Type: message/rfc822\n${encode(`Date: today\n--x: y\n${HEADERS}\nBody`)}`;
  expect((await createExtract(createMultipart("mixed", [part]))).text).toBe("Sample\nBody");
});

it("ends a part's headers at a boundary, when the part has no empty line", async () => {
  const { text } = await createExtract(createMultipart("mixed", ["Content-Type: image/png", "\nBody"]));
  expect(text).toBe("Body");
});
