import { expect, test } from "vitest";
import { ARCHIVE, INBOX, READ, SENT, startFixture } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

const createDmarcHeader = (domain, result) => ({
  "Authentication-Results": `mail.example.org; dmarc=${result} header.from=${domain}`,
});

function addSentMessage({ mail, createHam }) {
  const fields = { from: "user@example.org", to: "Pen Pal <PAL@far.example>", messageId: "own@example.org" };
  mail.append(SENT, [createHam("Sent", fields)], READ);
}

test("the most specific list entry or a keyword rule decides, and is the reason", async () => {
  const fixture = await startFixture();
  const rule = { field: "subject", phrase: "free lunch" };
  await fixture.updateSettings({
    allow: ["nice@firm.example"],
    block: ["firm.example", "93.184.0.0/16"],
    rules: [{ ...rule, label: "spam" }],
  });
  const headers = {
    Received: "from relay.example (relay.example [93.184.7.7]) by mx.example.org; 1 Jan 2026 00:00 +0000",
  };
  const messages = await fixture.receive(
    fixture.createSpam("Allowed", { from: "nice@firm.example" }),
    fixture.createHam("Blocked", { from: "a@mail.firm.example" }),
    fixture.createHam("By range", { from: "b@c.example", headers }),
    fixture.createHam("F r e e lunch", { from: "new@fernhill.example" }),
  );
  expect(messages.map(({ subject }) => fixture.locate(subject))).toEqual([
    "INBOX",
    "Junk spam warning",
    "Junk spam",
    "Junk spam",
  ]);
  const reasons = [];
  for (const message of messages) reasons.push((await fixture.explain(message)).reason);
  expect(reasons).toEqual([
    { kind: "list", list: "allow", entry: "nice@firm.example" },
    { kind: "list", list: "block", entry: "firm.example" },
    { kind: "list", list: "block", entry: "93.184.0.0/16" },
    { kind: "rule", ...rule },
  ]);
});

test("contacts and correspondents are allowed, but not by display name, with failed DMARC, or as the user", async () => {
  const fixture = await startFixture({ prepare: addSentMessage });
  await fixture.receive(fixture.createHam());
  fixture.mail.contactAddresses.push("friend@near.example", "user@example.org");
  fixture.emit("onContactsChanged");
  const from = "friend@near.example";
  const twoReports =
    "Authentication-Results: mail.example.org; spf=none\nAuthentication-Results: mail.example.org; dmarc=fail\n";
  const [contact, correspondent, ...forgeries] = await fixture.receive(
    fixture.createSpam("Contact", { from }),
    fixture.createSpam("Correspondent", { from: "pal@far.example" }),
    fixture.createSpam("Display name", { from: `"${from}" <x@evil.example>` }),
    fixture.createSpam("Failed DMARC", { from, headers: createDmarcHeader("near.example", "fail") }),
    twoReports + fixture.createSpam("Failed DMARC in the second header", { from }),
    fixture.createSpam("Own address", { from: "user@example.org" }),
  );
  expect((await fixture.explain(contact)).reason).toEqual({ kind: "contact" });
  expect((await fixture.explain(correspondent)).reason).toEqual({ kind: "correspondent" });
  for (const { subject } of forgeries) expect(fixture.locate(subject), subject).toMatch(/^Junk spam/);
});

test("the score moves no starred mail, no reply, and no mail from an authenticated sender of ham", async () => {
  const bank = { from: "alerts@bank.example", headers: createDmarcHeader("bank.example", "pass") };
  const fixture = await startFixture({ prepare: addSentMessage });
  // The server's reports are trusted once the latest ham consistently has them.
  fixture.mail.move(await fixture.receive(...createList(50, () => fixture.createHam("", bank))), ARCHIVE);
  await fixture.updateSettings({ strictness: "strictest" });
  const body = createList(
    3,
    (number) => fixture.createSpam("", {}, number).split("\n\n").slice(1).join("\n"),
    1000,
  ).join("\n");
  const messages = [
    ...fixture.mail.deliver(INBOX, [fixture.createSpam("Starred")], { flagged: true }),
    ...(await fixture.receive(
      fixture.createSpam("Reply", { headers: { References: "<own@example.org>" } }),
      fixture.createSpam("URGENT: verify your account now", { ...bank, body }),
    )),
  ];
  for (const [index, hold] of ["starred", "reply", "trustedSender"].entries()) {
    expect(await fixture.explain(messages[index])).toMatchObject({ verdict: "spam", hold });
    expect(fixture.locate(messages[index].subject)).toBe("INBOX likely");
  }
});

test("spam from many known senders trips the circuit breaker, while other spam is still moved", async () => {
  const senders = createList(6, (index) => `known${index}@larchlab.example`);
  const fixture = await startFixture({
    prepare: ({ mail, createHam }) =>
      mail.append(
        INBOX,
        senders.map((from) => createHam("", { from })),
        READ,
      ),
  });
  const [, starred] = await fixture.receive(
    ...senders.map((from, index) => fixture.createSpam(`Known ${index}`, { from })),
    fixture.createSpam("Stranger"),
  );
  expect([fixture.locate("Known 0"), fixture.locate("Stranger")]).toEqual(["INBOX likely", "Junk spam"]);
  expect((await fixture.request("getFilterStatus")).breakerHeldCount).toBe(senders.length);
  expect(fixture.ui.notices).toEqual(["circuitBreaker"]);
  expect(fixture.ui.reviewBadge).toBeGreaterThanOrEqual(senders.length);

  starred.flagged = true;
  await fixture.request("resolveBreaker", { shouldMove: true });
  expect([fixture.locate("Known 0"), fixture.locate("Known 1")]).toEqual(["Junk spam", "INBOX likely"]);
  expect((await fixture.request("getFilterStatus")).breakerHeldCount).toBe(0);
});

test("an account can be set to tag only or to off, and turning it on moves no earlier mail", async () => {
  const fixture = await startFixture();
  for (const mode of ["tag", "off", "move"]) {
    await fixture.updateSettings({ accounts: { a: { mode } } });
    await fixture.receive(fixture.createSpam(mode));
  }
  expect(["tag", "off", "move"].map((subject) => fixture.locate(subject))).toEqual([
    "INBOX likely",
    "INBOX",
    "Junk spam",
  ]);
});
