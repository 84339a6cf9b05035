import { describe, expect, it } from "vitest";
import { createAttachment, createExtract, createMultipart, extractAttachments, parseFixture } from "./raw-message.ts";

const filterSignals = ({ signals }, kind) => signals.filter((signal) => signal.startsWith(kind));

describe("programs", () => {
  it.each([
    ["Setup.EXE", "x", ["attachment-program:exe"]],
    ["bill.lnk. ", "x", ["attachment-program:lnk"]],
    ["bill.dat", "MZ\x90\0\x03\0", ["attachment-program:dat"]],
    ["bill.docx", "PK", []],
    ["example.com", "zone", [], "text/plain"],
  ])("%s", async (name, content, expected, type) => {
    expect(
      filterSignals(await extractAttachments(createAttachment(name, content, type)), "attachment-program"),
    ).toEqual(expected);
  });
});

describe("pages and SVG images", () => {
  it("extracts the text, link and script of an SVG image", async () => {
    const { message } = await parseFixture("svg-phish");
    expect(message.text).toContain("password expires");
    expect(message.signals).toEqual(
      expect.arrayContaining(["link-domain:signin-example.top", "active-content:script", "attachment-active:script"]),
    );
  });

  it.each([
    ["a.html", '<div hidden><input type="PASSWORD"></div>', ["attachment-active:password"]],
    ["a.xhtml", "<script>run()</script>", ["attachment-active:script"]],
    ["a.svg", '<svg onload="run()"/>', ["attachment-active:script"]],
    ["a.svg", "<s:svg><s:script>run()</s:script></s:svg>", ["attachment-active:script"]],
    ["a.html", '<script type="application/ld+json">{}</script><p>Ticket</p>', []],
    ["a.svg", "<svg><text>Logo</text></svg>", []],
  ])("%s with %s", async (name, content, expected) => {
    const message = await extractAttachments(createAttachment("first.html", "<!--"), createAttachment(name, content));
    expect(filterSignals(message, "attachment-active")).toEqual(expected);
  });

  it("does not count a script in the body as an active attachment", async () => {
    const message = await createExtract(
      createMultipart("mixed", ["Content-Type: text/html\n\nHi<script>a()</script>"]),
    );
    expect(filterSignals(message, "attachment-active")).toEqual([]);
  });
});

describe("invitations", () => {
  const extractEvent = (lines) =>
    extractAttachments(
      createAttachment("a.ics", `BEGIN:VCALENDAR\r\nBEGIN:VEVENT\r\n${lines}\r\nEND:VEVENT\r\nEND:VCALENDAR`),
    );

  it("extracts the displayed properties, unfolded and unescaped", async () => {
    const { text, links } = await extractEvent(
      'UID:7\r\nSUMMARY;LANGUAGE=en:Re\r\n newal\r\nLOCATION:Hall\\, left\r\nX-ALT-DESC:<a href="https://pay.example/">Pay\\, now</a>',
    );
    expect(text).toBe("See the file\na.ics\nRenewal\nHall, left\nPay, now");
    expect(links).toContain("https://pay.example/");
  });

  it("extracts the source of an invitation that cannot be parsed", async () => {
    expect((await extractEvent("no colon\r\nSUMMARY:Re\r\n newal")).text).toContain("Renewal");
  });
});
