import { expect, test } from "vitest";
import { INBOX, startFixture } from "../fake/fixture.ts";

const ARMOR =
  "-----BEGIN PGP MESSAGE-----\n\nhQEMA0FyZSB5b3Ugc3VyZT8gQ2xhaW0geW91ciBwcml6ZQ==\n-----END PGP MESSAGE-----";
const createEncrypted = (fixture, subject, from, headers = {}) =>
  fixture.createHam(subject, { from, headers, body: ARMOR });

test("the block list applies to encrypted mail, by address and by sending IP", async () => {
  const fixture = await startFixture();
  await fixture.updateSettings({ allow: ["nice@firm.example"], block: ["firm.example", "93.184.0.0/16"] });
  const Received = "from relay.example (relay.example [93.184.7.7]) by mx.example.org; 1 Jan 2026 00:00 +0000";
  const messages = await fixture.receive(
    createEncrypted(fixture, "By address", "Firm <a@firm.example>"),
    createEncrypted(fixture, "By range", "b@c.example", { Received }),
    createEncrypted(fixture, "Allowed", "nice@firm.example"),
    createEncrypted(fixture, "Unlisted", "d@e.example"),
  );
  expect(messages.map(({ subject }) => fixture.locate(subject))).toEqual(["Junk spam", "Junk spam", "INBOX", "INBOX"]);
  expect((await fixture.explain(messages[0])).reason).toEqual({ kind: "list", list: "block", entry: "firm.example" });
});

test("classifying a folder moves blocked encrypted mail, but not again after a rescue", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(createEncrypted(fixture, "Secret", "a@firm.example"));
  await fixture.updateSettings({ block: ["firm.example"] });
  await fixture.classifyFolder(INBOX);
  expect(fixture.locate("Secret")).toBe("Junk spam");
  await fixture.drag(message, INBOX);
  await fixture.classifyFolder(INBOX);
  expect(fixture.locate("Secret")).toMatch(/^INBOX/);
});

test.each([
  ["pop3", "INBOX unsure"],
  ["imap", "INBOX"],
])("in a %s account, ham whose source is shorter than its size ends in %s", async (type, expected) => {
  const fixture = await startFixture();
  const { mail } = fixture;
  const [accounts, getRawMessage] = [await mail.listAccounts(), mail.getRawMessage.bind(mail)];
  mail.listAccounts = async () => accounts.map((account) => ({ ...account, type }));
  mail.getRawMessage = async (messageId) => (await getRawMessage(messageId))?.split("\0", 1)[0];
  await fixture.receive(`${fixture.createHam("Cut")}\0Send the release fee today`);
  expect(fixture.locate("Cut")).toBe(expected);
});
