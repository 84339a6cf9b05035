// Model-written messages, most of which reproduce a bug report against another filter or mail parser.
import { expect, it } from "vitest";
import { parseFixture, parseRaw } from "./raw-message.ts";

// The fingerprints are those of release 0.1.0, which could not read these texts. Stored records are keyed by them.
it.each([
  ["pdf-callback", "billing department", "3afab5e6d5cb8a4137b784761b2f6984"],
  ["ics-callback", "billing department", "c6aad3f324502abc495268e203365b5a"],
  ["../not-spam/ics-honest", "water bill", "899676e9c01aef7c4caeb566249c068f"],
  ["svg-phish", "password expires", "57bdd204dc56d3be5914e765cb1bade8"],
  ["../not-spam/ja-unlabelled", "駅の前で", "2235a15ab3fd756cd24c77badae7de6c"],
  ["boundary-rfc2231", "release fee", "3d67336d36d71c85635b9c2f3f9406b9"],
  ["unknown-text-type", "release fee", "ec5d439951836521f4e4307a7a99753b"],
  ["charset-cp932", "こんにちは", "104ed1506a191ae65d73485b1df4deb4"],
  ["css-important", "release fee", "a78a7e9d708678aff3edfa493b138fd1"],
  ["css-descendant-background", "Your invoice", "1e1bc2e6b8b773063972c130c700a1e1"],
  ["css-viewport-units", "release fee", "b844c05280a9c6eebd69e46d4b03a9d2"],
])("the text of %s contains %j, and its fingerprint is unchanged", async (name, expected, fingerprint) => {
  const { message } = await parseFixture(name);
  expect(message.text).toContain(expected);
  expect(message.signals).not.toContain("hidden-by:colour");
  expect(message.fingerprint).toBe(fingerprint);
});

const toBytes = (hex) => Buffer.from(hex, "hex").toString("latin1");

it.each([
  ["charset=x-ms-cp932", toBytes("82b182f1"), "こん"],
  ["charset=CP949", toBytes("bec8b3e7"), "안녕"],
  ["charset=ms936", toBytes("c3e2b7d1"), "免费"],
  ["charset=ansi-1251", toBytes("e4e0"), "да"],
  ["charset=unicode-1-1-utf-7", "+ZeVnLA- 1+-1", "日本 1+1"],
  ["charset*=us-ascii'en'koi8%2Dr", toBytes("c4c1"), "да"],
  ['charset*1="8-r"; charset*0="koi"', toBytes("c4c1"), "да"],
  ["format=flowed", toBytes("82b182f182c982bf82cd".repeat(4)), "こんにちは".repeat(4)],
  ["format=flowed", "A\xe7\xe3o gr\xe1tis", "Ação grátis"],
])("decodes a body with %s", async (parameter, body, expected) => {
  expect((await parseRaw(`From: a@b.example\nContent-Type: text/plain; ${parameter}\n\n${body}`)).message.text).toBe(
    expected,
  );
});

it("prefers the RFC 2231 file name, and joins its sections by number", async () => {
  const disposition = `attachment; filename="a.txt"; filename*1=".exe"; filename*0*=koi8-r''%C4%C1`;
  const { message } = await parseRaw(`From: a@b.example\nContent-Type: a/b\nContent-Disposition: ${disposition}\n\nx`);
  expect(message.text).toBe("да.exe");
  expect(message.signals).toContain("attachment-program:exe");
});
