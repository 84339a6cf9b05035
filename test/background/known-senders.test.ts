import { expect, test } from "vitest";
import { MINUTE_MS } from "../../src/lib/duration.ts";
import { ARCHIVE, INBOX, READ, SENT, STANDARD_FOLDERS, startFixture } from "../fake/fixture.ts";

test("Collected Addresses counts as people written to, not as an address book", async () => {
  const fixture = await startFixture({ prepare: ({ mail }) => mail.collectedAddresses.push("once@written.example") });
  const from = "once@written.example";
  const [allowed] = await fixture.receive(fixture.createSpam("Allowed", { from }));
  expect((await fixture.explain(allowed)).reason).toEqual({ kind: "correspondent" });
  await fixture.updateSettings({ trustCorrespondents: false });
  await fixture.receive(fixture.createSpam("Scored", { from }));
  expect([fixture.locate("Allowed"), fixture.locate("Scored")]).toEqual(["INBOX", "Junk spam"]);
});

test("a reply scans no folder if the original is displayed, and otherwise only the folder that holds it", async () => {
  const fixture = await startFixture({ prepare: ({ mail }) => mail.addAccount("b", STANDARD_FOLDERS) });
  const subjects = ["displayed", "closed"];
  const [displayed] = await fixture.receive(...subjects.map((id) => fixture.createHam(id, { messageId: `${id}@x` })));
  await fixture.open(displayed);
  const scans = [];
  fixture.mail.injectFault({
    method: "queryMessages",
    when: ({ headerMessageId, folderId }) => headerMessageId && !scans.push([headerMessageId, folderId]),
  });
  const createReply = (id) =>
    fixture.createHam("Re", { from: "user@example.org", headers: { "In-Reply-To": `<${id}@x>` } });
  fixture.mail.append(SENT, subjects.map(createReply), READ);
  await fixture.waitUntilIdle();
  fixture.mail.append(SENT, subjects.map(createReply), READ);
  await fixture.waitUntilIdle();
  expect(scans).toEqual([["closed@x", INBOX]]);
  expect([await fixture.getStoredLabel("displayed"), await fixture.getStoredLabel("closed")]).toEqual(["ham", "ham"]);
});

test("mail that another device archives syncs Junk once in 10 minutes, also across suspensions", async () => {
  const fixture = await startFixture();
  let syncCount = 0;
  fixture.mail.injectFault({ method: "syncFolder", when: () => ++syncCount < 0 });
  for (const message of fixture.mail.messages.slice(0, 6)) {
    fixture.mail.moveOnOtherDevice([message], ARCHIVE);
    await fixture.advance(3 * MINUTE_MS);
    fixture.suspend();
  }
  expect(syncCount).toBe(2);
});
