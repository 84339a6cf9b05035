import { describe, expect, it } from "vitest";
import { parseFixture, parseRaw } from "./raw-message.ts";

const ENTRY_HOP = "Received: from out.shop.example (out.shop.example [209.85.128.41]) by mx.host.example";
const DMARC_PASS = "dmarc=pass header.from=shop.example";
const DKIM_PASS = "dkim=pass header.d=shop.example";
const createResults = (results) => `Authentication-Results: ${results}`;
const parseHeaders = async (lines) => (await parseRaw(`${lines.join("\n")}\nFrom: a@shop.example\n\nHello`)).message;

describe("Authentication-Results", () => {
  it.each(["auth-icloud", "auth-fastmail"])("authenticates %s", async (name) => {
    const { message } = await parseFixture(name);
    expect(message.authentication).toMatchObject({ dkim: "pass", dmarc: "pass", vouchesForSender: true });
  });

  const proton = (results) => createResults(`mail.protonmail.ch; ${results}`);
  const host = (results) => createResults(`mx.host.example; ${results}`);
  it.each([
    ["Proton, below the entry hop", true, [ENTRY_HOP, proton("arc=none"), proton("spf=none"), proton(DKIM_PASS)]],
    ["any server, above the entry hop", true, [host("dkim=fail"), "X-Info: 1", host(DKIM_PASS), ENTRY_HOP]],
    ["Microsoft 365", true, [createResults(`spf=none (sender IP is 1.2.3.4);${DMARC_PASS};compauth=pass`), ENTRY_HOP]],
    ["a forged header below the entry hop", false, [proton("spf=none"), ENTRY_HOP, proton(DMARC_PASS)]],
    ["a forged header that adjoins the server's", false, [ENTRY_HOP, host("spf=none"), host(DMARC_PASS), ENTRY_HOP]],
    ["a forged header that repeats a method", false, [ENTRY_HOP, proton("dkim=none"), proton(DKIM_PASS)]],
    ["a header of another server", false, [host("spf=none"), proton(DMARC_PASS), ENTRY_HOP]],
    [
      "a second header without an authserv-id",
      false,
      [createResults("spf=none"), createResults(DMARC_PASS), ENTRY_HOP],
    ],
    ["a DMARC failure in a lower header", false, [host(DKIM_PASS), ENTRY_HOP, host("dmarc=fail")]],
  ])("with %s, vouchesForSender is %s", async (_, expected, lines) => {
    expect((await parseHeaders(lines)).authentication.vouchesForSender).toBe(expected);
  });
});

describe("the sending IP", () => {
  it("is read from Yahoo's hop", async () => {
    expect((await parseFixture("received-yahoo")).message.sendingIp).toBe("209.85.128.41");
  });

  it.each([
    "from 209.85.128.41 (EHLO x[8.8.8.8]) by 10.0.0.1",
    "from 127.0.0.1 (EHLO mail.shop.example) (209.85.128.41) by mta.yahoo.com",
    "from 8.8.8.8 (unknown [209.85.128.41]) by mx.host.example",
  ])("is not the client's own claim in %s", async (hop) => {
    expect((await parseHeaders([`Received: ${hop}`])).sendingIp).toBe("209.85.128.41");
  });
});
