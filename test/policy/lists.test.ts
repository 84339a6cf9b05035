import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseTextDocument } from "../../src/mail/parse-message.ts";
import { getSenderEntry } from "../../src/policy/lists/entry.ts";
import { addListEntries, matchLists } from "../../src/policy/lists/matcher.ts";
import { decodeList, parseList } from "../../src/policy/lists/parser.ts";
import { isPublicProvider } from "../../src/policy/lists/public-providers.ts";

const SEED = { seed: 4, numRuns: 300 };
const EXPECTED = { entries: ["ann@fernhill.example", "larchlab.example"], rejected: [] };

describe("parsing a list", () => {
  it.each([
    "ann@fernhill.example\nlarchlab.example",
    "\ufeffANN@Fernhill.Example\r\n\r\n  @larchlab.example \r\n",
    "ann@fernhill.example\rlarchlab.example\r",
    "ann@fernhill.example; *@larchlab.example;",
    "ann@fernhill.example,larchlab.example,ann@fernhill.example",
    "ann@fernhill.example，larchlab.example",
    "ann@fernhill.example larchlab.example",
    '"Brennan, Ann" <ann@fernhill.example>, *.larchlab.example',
    "Brennan, Ann <ann@fernhill.example>; https://www.larchlab.example/",
    "Amazon.com <ann@fernhill.example>\nlarchlab.example # the lab, not lab.org",
    '"boss@other.example" <mailto:ann@fernhill.example>\n- larchlab.example.',
    "My allowed senders\n\n1. A.Brennan ann@fernhill.example\n2. 'larchlab.example'",
    "ann @ fernhill.example\nlarchlab.example the lab",
    'Display Name,Primary Email,Web Page\n"Shop, at Amazon.com",ann@fernhill.example,http://x.org\n,larchlab.example,',
    "Name,Email\nAnn\tBrennan; PhD,ann@fernhill.example\n,larchlab.example",
    "Ann Brennan,ann@fernhill.example,2026-03-01\n實驗室,larchlab.example,01.03.2026",
    "Name\tE-mail\nAmazon.com\tann@fernhill.example\n\tlarchlab.example",
  ])("gives the same entries for %j", (text) => {
    expect(parseList(text)).toEqual(EXPECTED);
  });

  it.each([
    ["Jörg@Bücher.de", ["jörg@xn--bcher-kva.de"]],
    ["例子。中国", ["xn--fsqu00a.xn--fiqs8s"]],
    ["o'neil@fernhill.example", ["o'neil@fernhill.example"]],
    ["*.ru", [".ru"]],
    ["192.000.002.010", ["192.0.2.10"]],
    ["192.0.2.77/24", ["192.0.2.0/24"]],
    ["192.0.2.0/255.255.255.0", ["192.0.2.0/24"]],
    ["192.0.*.*", ["192.0.0.0/16"]],
    ["192.0.2.1/32", ["192.0.2.1"]],
    ["192.0.2.3 - 192.0.2.8", ["192.0.2.3", "192.0.2.4/30", "192.0.2.8"]],
    ["[2001:DB8:0::1]", ["2001:db8::1"]],
    ["2001:db8:ff::/32", ["2001:db8::/32"]],
  ])("normalizes %s", (text, entries) => {
    expect(parseList(text)).toEqual({ entries, rejected: [] });
  });

  it.each(["ann@", "a@b@c.org", "192.0.2.300", "192.0.2.0/0", "192.0.2.9-192.0.2.1", "gmailcom", "ann at gmail.com"])(
    "rejects %s with its line number, and keeps the other entries",
    (text) => {
      expect(parseList(`a.org\n${text}\nb.org`)).toEqual({
        entries: ["a.org", "b.org"],
        rejected: [{ line: 2, text }],
      });
    },
  );

  it.each([
    ["a.org, gmailcom, b.org", "gmailcom"],
    ["a.org; b.org; Gmail.con", "Gmail.con"],
    ["a.org, gmail com, b.org", "gmail com"],
    ["a.org gmail.con b.org", "gmail.con"],
    ["gmailcom, a.org\nb.org", "gmailcom"],
    ["a.org\tb.org\t192.0.2", "192.0.2"],
  ])("names the invalid entry among others on the line %j", (line, text) => {
    expect(parseList(line)).toEqual({ entries: ["a.org", "b.org"], rejected: [{ line: 1, text }] });
  });

  it("reports text that holds no entry at all", () => {
    expect(parseList("some words").rejected).toEqual([{ line: 1, text: "some words" }]);
  });

  it("decodes UTF-16 of either byte order", () => {
    const littleEndian = Buffer.from("\ufeffjörg@a.org", "utf16le");
    expect([decodeList(littleEndian), decodeList(Buffer.from(littleEndian).swap16())]).toEqual([
      "jörg@a.org",
      "jörg@a.org",
    ]);
  });

  it("parses its own output unchanged", () => {
    const piece = fc.oneof(
      fc.emailAddress(),
      fc.domain(),
      fc.ipV4(),
      fc.ipV6(),
      fc.string({ unit: "grapheme", maxLength: 3 }),
      fc.constantFrom("@", "*", ".", "/24", "<", ">", '"', "\n", ", ", " ", "-"),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const { entries } = parseList(pieces.join(""));
        expect(parseList(entries.join("\n"))).toEqual({ entries, rejected: [] });
      }),
      SEED,
    );
  });

  it.each(["<", '"', "a", "a.", " ", "1", ",", "@", "a <"])("parses a line of 200,000 repetitions of %j", (unit) => {
    expect(parseList(`${unit.repeat(200_000)}\na.org`).entries).toContain("a.org");
  });
});

describe("matching lists", () => {
  const sender = { address: "ann+news@mail.fernhill.example", ip: "192.0.2.77" };
  const mostSpecificFirst = [
    "ann+news@mail.fernhill.example",
    "ann@mail.fernhill.example",
    "192.0.2.77",
    "mail.fernhill.example",
    "fernhill.example",
    "192.0.2.64/26",
    "192.0.0.0/16",
    ".example",
  ];

  it("returns the most specific entry, and allow in a tie", () => {
    const subset = fc.shuffledSubarray(mostSpecificFirst);
    fc.assert(
      fc.property(subset, subset, (allow, block) => {
        const entry = mostSpecificFirst.find((candidate) => allow.includes(candidate) || block.includes(candidate));
        const list = entry && allow.includes(entry) ? "allow" : "block";
        expect(matchLists({ allow, block }, sender)).toEqual(entry && { list, entry });
      }),
      SEED,
    );
  });

  it.each(["hill.example", "fernhill.example.org", "nn@mail.fernhill.example", "192.0.2.0/26", "2001:db8::/24"])(
    "does not match %s",
    (entry) => {
      expect(matchLists({ allow: [], block: [entry] }, sender)).toBeUndefined();
    },
  );

  it("matches a range first-last exactly for the addresses within it", () => {
    const offset = fc.nat(1023);
    const formatIp = (number) => `198.51.${number >> 8}.${number & 255}`;
    fc.assert(
      fc.property(offset, offset, offset, (first, last, sender) => {
        const block = parseList(`${formatIp(first)}-${formatIp(last)}`).entries;
        const match = matchLists({ allow: [], block }, { address: "", ip: formatIp(sender) });
        expect(match !== undefined).toBe(first <= sender && sender <= last);
      }),
      SEED,
    );
  });

  it("finds one among 10,000 entries, and an IPv6 range", () => {
    const text = Array.from({ length: 10_000 }, (_, number) => `user${number}@host${number}.org`).join("\n");
    const lists = { allow: parseList(text).entries, block: ["2001:db8::/32"] };
    expect(matchLists(lists, { address: "user9999@host9999.org", ip: "2001:db8::5" })?.list).toBe("allow");
    expect(matchLists(lists, { address: "user1@host2.org", ip: "2001:db8::5" })?.list).toBe("block");
  });

  it("moves an entry from one list to the other", () => {
    expect(addListEntries({ allow: ["a.org", "b.org"], block: [] }, "block", ["a.org"])).toEqual({
      allow: ["b.org"],
      block: ["a.org"],
    });
  });
});

it("returns a sender's registrable domain, and detects public providers", () => {
  const getDomainEntry = (address) =>
    getSenderEntry({ ...parseTextDocument(""), from: { name: "", address } }, "domain");
  expect(["a@news.shop.co.uk", "a@localhost", ""].map(getDomainEntry)).toEqual(["shop.co.uk", undefined, undefined]);
  expect(["gmail.com", "googlemail.com", "qq.com", "gmx.de", "co.uk", ".com"].every(isPublicProvider)).toBe(true);
  expect(["ann@gmail.com", "fernhill.example", "192.0.2.1", "192.0.2.0/24"].some(isPublicProvider)).toBe(false);
});
