import { describe, expect, it } from "vitest";
import { JunkClassifier } from "../../src/classifier/junk-classifier.ts";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { IdentityIndex } from "../../src/mail/identity/identity-index.ts";
import { getConfirmationKey } from "../../src/policy/warnings/confirmations.ts";
import { findWarnings } from "../../src/policy/warnings/find-warnings.ts";
import {
  BANK_DOMAIN,
  createAuthenticationHeader,
  createPassHeader,
  createStatement,
  createStatementHtml,
} from "../harness/bank-samples.ts";
import { createHamMessage, createList, createMessage } from "../harness/samples.ts";
import { createMultipart, parseRaw, toBinaryString } from "../mail/raw-message.ts";

const BODY = "Please look at this today.";
const createNote = (from, fields = {}) => createMessage({ from, subject: "A request", body: BODY, ...fields });
const createLinkNote = (target, text, from = "desk@stranger.net", headers = {}) =>
  createMessage({ from, headers, html: `<a href="${target}">${text}</a>` });
const createOrder = (shop, domain) =>
  createMessage({
    from: `${shop} <orders@${domain}>`,
    subject: "Order confirmed",
    body: `Thank you for your purchase from ${shop}! We are getting your order ready to be shipped, and will notify you
when it has been sent. You can view the order summary, the shipping address and the payment method at any time. If you
have any questions, reply to this email and our team will get back to you within two business days. Returns are
accepted for thirty days after delivery, provided that the goods are unused. https://${domain}/orders/1`,
  });
const createAttachmentNote = (name, type, content) =>
  createMessage(
    createMultipart("mixed", [
      `\n${BODY}`,
      `Content-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\n\n${content}`,
    ]),
  );
const SPF_FAILURE = createAuthenticationHeader("spf=fail smtp.mailfrom=forger.net");
const UNALIGNED_PASS = createAuthenticationHeader("spf=pass smtp.mailfrom=forger.net; dkim=none; dmarc=none");
const createListHeaders = (domain) => ({ "List-Id": `<talk.${domain}>`, "Return-Path": `<talk-bounces@${domain}>` });

const parse = async (raw) => (await parseRaw(toBinaryString(raw))).message;
const assets = await loadNodeAssets();
const trained = new JunkClassifier(assets, { usePretrainedModel: false });
for (const raw of [
  ...createList(14, (index) => createHamMessage(index, { messageId: `${index}@known.example` })),
  ...createList(3, (index) => createStatement(BANK_DOMAIN, {}, 100 + index)),
  createOrder("Juniper Goods", "junipergoods.com"),
  createNote("Customer Service <help@tallpines.com>"),
  createNote("Lena Fischer <lena.fischer@gmail.com>", {
    body: "See you on Friday.",
    headers: createPassHeader("gmail.com"),
  }),
  createNote("王小明 <wang@qq.com>", { body: "周五见。" }),
  createNote("relayed@oldfirm.com", { headers: SPF_FAILURE }),
  createNote("member@somewhere.net", { headers: createListHeaders("lists.org") }),
])
  trained.learn(await parse(raw), "ham");
// A restored model is what both the add-on and the command line use.
const context = {
  model: JunkClassifier.restore(assets, trained.serialize()),
  contacts: IdentityIndex.fromAddresses([{ name: "Greta Lindqvist", address: "greta@northfield.se" }]),
  ownIdentities: IdentityIndex.fromAddresses([{ name: "Sam Whitlock", address: "sam@whitlock.org" }]),
};
const describeWarnings = async (raw, overrides = {}) =>
  findWarnings(await parse(raw), { ...context, ...overrides })
    .map((warning) => Object.values(warning).filter(Boolean).join(" "))
    .join("; ");

describe("imitation", () => {
  it.each(["harborbank-secure.example", "notices7.top", "harborbank.co", "harborbank.de", "harbor.web.app"])(
    "a copy from %s is attributed to its original",
    async (domain) =>
      expect(await describeWarnings(createStatement(domain))).toBe(`copiedText ${BANK_DOMAIN} ${domain}`),
  );

  it.each([
    ["under another name", { from: "Account Desk <a@zq.net>" }],
    ["that claims to be a reply", { subject: "Re: Your statement is ready", headers: { References: "<x@zq.net>" } }],
    ["that claims to come through a list", { headers: createListHeaders("other.net") }],
    ["with a signature that names the bank", { headers: { "DKIM-Signature": `v=1; d=${BANK_DOMAIN}; s=a` } }],
    [
      "that keeps one real link",
      { html: `${createStatementHtml("zq.net")}<a href="https://${BANK_DOMAIN}/">Help</a>` },
    ],
    ["from a domain that the user knows", { from: "Harbor Bank <a@mail.tallpines.com>" }],
  ])("a copy %s gets a warning", async (_, fields) => {
    expect(await describeWarnings(createStatement("zq.net", fields))).toMatch(`copiedText ${BANK_DOMAIN}`);
  });

  it.each([
    ["Harbor Bank Security <a@zq.net>", `senderName ${BANK_DOMAIN} zq.net`],
    ["HARB0R ΒANK <a@zq.net>", `senderName ${BANK_DOMAIN} zq.net`],
    [`"statements@${BANK_DOMAIN}" <a@zq.net>`, `senderName ${BANK_DOMAIN} zq.net`],
    ['"Brennan, Ada" <ceo77@gmail.com>', "senderName fernhill.example ceo77@gmail.com"],
    ["Lena Fischer <lena.fischer1@gmail.com>", "senderName lena.fischer@gmail.com lena.fischer1@gmail.com"],
    ["王小明 <boss@zq.net>", "senderName wang@qq.com zq.net"],
    ["Greta Lindqvist <g@zq.net>", "contactName greta@northfield.se g@zq.net"],
    ["Sam Whitlock <s@zq.net>", "ownName sam@whitlock.org s@zq.net"],
    ["a@harb0rbank.com", `similarDomain ${BANK_DOMAIN} harb0rbank.com`],
    ["a@harborbnak.com", `similarDomain ${BANK_DOMAIN} harborbnak.com`],
    ["a@hаrborbank.com", `similarDomain ${BANK_DOMAIN} xn--hrborbank-0yh.com`],
    [`a@${BANK_DOMAIN}.zq.net`, `similarDomain ${BANK_DOMAIN} zq.net`],
    ["a@secure-harborbank.net", `similarDomain ${BANK_DOMAIN} secure-harborbank.net`],
    ["a@harborbanklogin.com", `similarDomain ${BANK_DOMAIN} harborbanklogin.com`],
    ["a@northfie1d.se", "similarDomain northfield.se northfie1d.se"],
    ["a@whitlok.org", "similarDomain whitlock.org whitlok.org"],
  ])("new text from %s gets a warning", async (from, expected) => {
    expect(await describeWarnings(createNote(from))).toBe(expected);
  });

  it("a link to a person's real site does not excuse borrowing their name", async () => {
    const raw = createNote("Greta Lindqvist <g@zq.net>", { body: `${BODY} https://northfield.se/` });
    expect(await describeWarnings(raw)).toMatch("contactName");
  });

  const realHtml = createStatementHtml(BANK_DOMAIN);
  it.each([
    ["the sender's own mail", createStatement(`mail.${BANK_DOMAIN}`)],
    ["a second domain that links to the first", createStatement("harborbank-mail.com", { html: realHtml })],
    [
      "a second domain with its own link to unsubscribe",
      createStatement("hb-news.com", { html: `${realHtml}<a href="https://hb-news.com/u/1">Unsubscribe</a>` }),
    ],
    ["a national domain", createNote("Harbor Bank <info@harborbank.co.uk>")],
    [
      "a service that sends for the bank",
      createNote("Harbor Bank <a@surveys.net>", { headers: { "Reply-To": `a@${BANK_DOMAIN}` } }),
    ],
    [
      "a forward",
      createStatement("zq.net", { from: "Nora Quist <nora@gmail.com>", subject: "WG: Your statement is ready" }),
    ],
    ["an alias service", createStatement("simplelogin.co")],
    ["a template that another shop uses", createOrder("Copper Kettle", "copperkettle.com")],
    ["a generic name", createNote("Customer Service <help@zq.net>")],
    ["a plus alias", createNote("Lena Fischer <lena.fischer+shop@googlemail.com>")],
    ["a post to a new list", createNote("Ada Brennan <ada@home.net>", { headers: createListHeaders("new.org") })],
    [
      "a reply in a known thread",
      createNote("Ada Brennan <ada@home.net>", { headers: { References: "<3@known.example>" } }),
    ],
    ["a firm with a similar name of its own", createNote("Harborbark <a@harborbark.com>")],
  ])("%s gets no warning", async (_, raw) => expect(await describeWarnings(raw)).toBe(""));

  it("an address that the user knows may use any name", async () => {
    expect(await describeWarnings(createNote("Ada Brennan <ada@home.net>"), { isFamiliarAddress: true })).toBe("");
  });
});

describe("forgery", () => {
  const address = `statements@${BANK_DOMAIN}`;
  it.each([
    [address, SPF_FAILURE, true],
    [address, UNALIGNED_PASS, true],
    [`other@${BANK_DOMAIN}`, createAuthenticationHeader("dmarc=fail"), true],
    ["boss@whitlock.org", SPF_FAILURE, true],
    [`other@${BANK_DOMAIN}`, UNALIGNED_PASS, false],
    [address, createAuthenticationHeader(`spf=fail; dkim=pass header.d=${BANK_DOMAIN}`), false],
    [address, createAuthenticationHeader("spf=temperror; dkim=temperror"), false],
    [address, {}, false],
    ["relayed@oldfirm.com", SPF_FAILURE, false],
    ["stranger@zq.net", SPF_FAILURE, false],
    ["lena.fischer@gmail.com", { ...SPF_FAILURE, ...createListHeaders("lists.org") }, false],
  ])("from %s with %j, a warning is %s", async (from, headers, isExpected) => {
    expect(await describeWarnings(createNote(from, { headers }))).toBe(
      isExpected ? `failedAuthentication ${from}` : "",
    );
  });

  it("a correspondent needs no history", async () => {
    const raw = createNote("pal@far.net", { headers: SPF_FAILURE });
    expect(await describeWarnings(raw, { isFamiliarAddress: true })).toBe("failedAuthentication pal@far.net");
  });
});

describe("links and attachments", () => {
  it.each([
    ["https://zq.net/login?id=8f3a9c2b1d", "https://www.unknownbank.com/login", "unknownbank.com zq.net"],
    ["http://198.51.100.7/c/a1b2c3", "www.unknownbank.com", "unknownbank.com 198.51.100.7"],
    ["https://unknownbank.com@zq.net/", "unknownbank.com", "unknownbank.com zq.net"],
    ["https://click.zq.net/a1b2c3d4", `www.${BANK_DOMAIN}`, `${BANK_DOMAIN} zq.net`],
  ])("a link to %s that shows %s gets a warning", async (target, text, expected) => {
    expect(await describeWarnings(createLinkNote(target, text))).toBe(`misleadingLink ${expected}`);
  });

  it.each([
    ["https://u12.ct.sendgrid.net/ls/click?upn=x", "https://www.shop.com/help"],
    ["https://out.zq.net/go?to=https://shop.com/", "www.shop.com"],
    ["https://help.shop.com/", "www.shop.com"],
    ["https://shop.de/", "shop.com"],
    ["https://github.com/a/b", "README.md"],
    ["https://zq.net/story", "Read what Forbes.com wrote"],
  ])("a link to %s that shows %s gets none", async (target, text) => {
    expect(await describeWarnings(createLinkNote(target, text))).toBe("");
  });

  it("an authenticated sender may show its own site on any link", async () => {
    const raw = createLinkNote("https://zq.net/shop", "www.shop.com", "a@shop.com", createPassHeader("shop.com"));
    expect(await describeWarnings(raw)).toBe("");
  });

  it.each([
    ["invoice.pdf.exe", "application/octet-stream", "MZ", "program .exe"],
    ["form.html", "text/html", '<form><input type="password"></form>', "activePage"],
    ["ticket.html", "text/html", "<p>Seat 14</p>", ""],
  ])("the attachment %s", async (name, type, content, expected) => {
    expect(await describeWarnings(createAttachmentNote(name, type, content))).toBe(expected);
  });
});

it("a confirmation covers that sender and that kind of warning only", async () => {
  const message = await parse(createStatement("zq.net"));
  const confirmed = {
    confirmationKeys: findWarnings(message, context).map((warning) => getConfirmationKey(message, warning)),
  };
  expect(await describeWarnings(createNote("Harbor Bank <other@zq.net>"), confirmed)).toBe("");
  expect(await describeWarnings(createStatement("zq.org"), confirmed)).toMatch("copiedText");
  expect(await describeWarnings(createLinkNote("https://zq.net/", "www.shop.com", "a@zq.net"), confirmed)).toMatch(
    "misleadingLink",
  );
});
