import { expect, test } from "vitest";
import { timeBuiltInTraining } from "../../bench/speed/built-in-filter.ts";
import {
  createHamMessage,
  createList,
  createSpamMessage,
  SEED_COUNTS,
  startFixture,
  TestFixture,
} from "../harness/index.ts";

test("two computers on one account do not learn from each other's verdicts, and share a Not Junk correction", async ({
  onTestFinished,
}) => {
  const home = await startFixture();
  const office = await TestFixture.start(home.server);
  onTestFinished(() => Promise.all([office.thunderbird.stop(), home.stop()]));
  await office.installAddon();
  const syncBoth = async () => {
    for (const fixture of [home, office, home]) await fixture.runMaintenance(fixture.junk);
  };

  await home.deliverAndSync(
    createSpamMessage(1, { subject: "Filed once" }),
    createSpamMessage(2, { subject: "Wanted after all" }),
  );
  await syncBoth();
  for (const fixture of [home, office])
    expect((await fixture.addon.sendRequest("getTrainingStatus")).exampleCounts).toEqual(SEED_COUNTS);

  await home.moveOutOfJunk("Wanted after all", () => home.user.runCommand("cmd_markAsNotJunk"));
  await syncBoth();
  expect(await office.getLocations("Wanted after all")).toBe("INBOX good");
  for (const fixture of [home, office]) expect(await fixture.getStoredLabel("Wanted after all")).toBe("ham!");
  expect(await office.getLocations("Filed once")).toBe("Junk spam");
  for (const fixture of [home, office]) expect(await fixture.getStoredLabel("Filed once")).toBe("");
});

test("the built-in filter, trained with inverted labels and racing with the add-on, causes no training", async ({
  onTestFinished,
}) => {
  const fixture = await startFixture({ builtInFilter: true, latencyMs: 60 });
  onTestFinished(() => fixture.stop());
  await timeBuiltInTraining(fixture.thunderbird, { spam: fixture.inbox, ham: fixture.junk });
  await fixture.waitForSync();
  const examplesBefore = await fixture.addon.readStore("examples");

  for (let round = 0; round < 3; round++) {
    await fixture.mailbox.deliver([
      ...createList(4, createSpamMessage, 4 * round),
      ...createList(2, createHamMessage, 2 * round),
    ]);
    await fixture.thunderbird.fetchNewMail();
    await fixture.waitForSync();
  }
  await expect.poll(async () => (await fixture.mailbox.list("Junk")).length).toBe(SEED_COUNTS.spam + 12);
  await fixture.runMaintenance(fixture.junk);
  const flaggedByBuiltInFilter = (await fixture.mailbox.list()).filter(({ flags }) =>
    flags.some((flag) => /^\$?junk$/i.test(flag)),
  );
  expect(flaggedByBuiltInFilter.length).toBeGreaterThan(0);
  expect(await fixture.addon.readStore("examples")).toEqual(examplesBefore);

  const subject = (await fixture.mailbox.listSubjects("Junk")).at(-1);
  await fixture.displayMessage(subject, fixture.junk);
  await fixture.user.dragTo(fixture.inbox);
  await fixture.waitForSync();
  await expect.poll(() => fixture.getStoredLabel(subject)).toBe("ham!");
  await fixture.runMaintenance();
  await expect.poll(() => fixture.getLocations(subject)).toBe("INBOX good");
});

test("the built-in filter, trained with inverted labels and moving mail to Junk, causes no user label", async ({
  onTestFinished,
}) => {
  const fixture = await startFixture({ builtInFilter: true, preferences: { "mail.server.default.moveOnSpam": true } });
  onTestFinished(() => fixture.stop());
  await timeBuiltInTraining(fixture.thunderbird, { spam: fixture.inbox, ham: fixture.junk });
  // The user has a message selected meanwhile.
  await fixture.displayMessage((await fixture.mailbox.listSubjects())[0]);

  for (const [round, count] of [1, 10, 1, 10].entries()) {
    await fixture.thunderbird.runInChrome(
      ({ Services }, isEnabled) => Services.prefs.setBoolPref("mail.spam.markAsReadOnSpam", isEnabled),
      round >= 2,
    );
    const subjects = createList(count, (index) => `Good ${round} ${index}`);
    await fixture.mailbox.deliver(subjects.map((subject, index) => createHamMessage(index, { subject })));
    await fixture.thunderbird.fetchNewMail();
    await expect.poll(() => fixture.mailbox.listSubjects("Junk")).toEqual(expect.arrayContaining(subjects));
  }
  await fixture.runMaintenance(fixture.junk);
  expect((await fixture.addon.readStore("examples")).filter(({ explicit }) => explicit)).toEqual([]);
});
