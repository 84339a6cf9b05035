import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createHamMessage, seedMailbox, startServer, TestFixture } from "../harness/index.ts";

test("a PDF is read in its worker, and mail cut at a NUL byte in a local folder is unsure", async ({
  onTestFinished,
}) => {
  const server = await startServer();
  await seedMailbox(server.getMailbox());
  const accounts = [server.getImapAccount(), server.getPop3Account("pop")];
  const fixture = await TestFixture.start(server, { accounts, jit: false });
  onTestFinished(() => fixture.stop());
  await fixture.installAddon();

  await fixture.deliverAndSync(readFileSync("test/fixtures/mail/pdf-callback.eml", "latin1"));
  expect((await fixture.explainMessage("Your copy 77120", fixture.junk)).message.text).toContain("billing department");

  await server
    .getMailbox("pop")
    .deliver(`${createHamMessage(1, { subject: "Cut short" })}\0Send the release fee today\n`);
  await server.getMailbox("pop").deliver(createHamMessage(2, { subject: "Complete" }));
  await fixture.thunderbird.fetchNewMail();
  const popInbox = fixture.thunderbird.getFolderId("Inbox", "pop");
  expect((await fixture.explainMessage("Cut short", popInbox)).verdict).toBe("unsure");
  expect((await fixture.explainMessage("Complete", popInbox)).verdict).toBe("ham");
  expect(fixture.addon.getErrors()).toEqual([]);
});
