import { expect, it } from "vitest";
import { INBOX, startFixture } from "../fake/fixture.ts";

async function startAnnouncing() {
  const fixture = await startFixture({ folders: { Lists: undefined } });
  await fixture.updateSettings({ announceHam: true });
  return fixture;
}

it("announces nothing by default", async () => {
  const fixture = await startFixture();
  await fixture.receive(fixture.createHam("Lunch"));
  expect(fixture.ui.announcedSubjects).toEqual([]);
});

it.each([INBOX, "a://Lists"])("announces the ham that arrives in %s, and not the spam", async (folderId) => {
  const fixture = await startAnnouncing();
  fixture.mail.deliver(folderId, [fixture.createSpam("Pills"), fixture.createHam("Lunch")]);
  await fixture.waitUntilIdle();
  expect(fixture.ui.announcedSubjects).toEqual(["Lunch"]);
});

it("announces neither spam that is only tagged, nor its rescue", async () => {
  const fixture = await startAnnouncing();
  await fixture.updateSettings({ accounts: { a: { mode: "tag" } } });
  const [message] = await fixture.receive(fixture.createSpam("Pills"));
  await fixture.correct("ham", message);
  expect(fixture.ui.announcedSubjects).toEqual([]);
});
