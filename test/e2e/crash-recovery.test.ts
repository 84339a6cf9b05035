import { setTimeout as sleep } from "node:timers/promises";
import { test } from "vitest";
import { createSeededRandom } from "../../src/lib/random.ts";
import { createHamMessage, createList, createSpamMessage, SEED_COUNTS, startFixture } from "../harness/index.ts";

/** Two profiles run concurrently, each with half of the kills. A kill and its restart take about 6 s of CPU time. */
const SEEDS = [4, 5];
const KILL_COUNT = Math.ceil(Number(process.env.LZSPAM_KILL_COUNT ?? 10) / SEEDS.length);
const MAX_KILL_DELAY_MS = 1_500;

test.concurrent.for(SEEDS)(
  `${KILL_COUNT} kills during filtering, training and retraining lose no message or acknowledged correction (seed %i)`,
  { timeout: 1_200_000 },
  async (seed, { expect, onTestFinished }) => {
    const fixture = await startFixture();
    onTestFinished(() => fixture.stop());
    const { addon, mailbox, thunderbird } = fixture;
    await addon.closeTabs();
    const random = createSeededRandom(seed);
    const listAllSubjects = async () =>
      Object.values(await mailbox.listAllFolders()).flatMap((messages) => messages.map(({ subject }) => subject));
    const expectedSubjects = await listAllSubjects();
    const acknowledgedSubjects = [];
    const labelAsHam = async (subject) => {
      const messageIds = [await addon.findMessageId(fixture.inbox, subject)];
      const { missingCount } = await addon.sendRequest("correctMessages", { label: "ham", messageIds });
      if (missingCount === 0) acknowledgedSubjects.push(subject);
    };

    for (let round = 0; round < KILL_COUNT; round++) {
      const hamSubjects = createList(2, (index) => `Round ${round}, ham ${index}`);
      const spamSubjects = createList(4, (index) => `Round ${round}, spam ${index}`);
      expectedSubjects.push(...hamSubjects, ...spamSubjects);
      await mailbox.deliver([
        ...hamSubjects.map((subject, index) => createHamMessage(100 + 6 * round + index, { subject })),
        ...spamSubjects.map((subject, index) => createSpamMessage(102 + 6 * round + index, { subject })),
      ]);
      await thunderbird.fetchNewMail();
      if (round % 3 === 0) {
        await addon.sendRequest("retrain", { spamFolderIds: [fixture.junk], hamFolderIds: [fixture.inbox] });
      }
      const firstCorrection = labelAsHam(hamSubjects[0]);
      // On any machine, at least half of the kills follow an acknowledged correction.
      if (round % 2 === 0) await firstCorrection;
      // The kill rejects the requests in progress.
      const corrections = firstCorrection.then(() => labelAsHam(hamSubjects[1])).catch(() => {});
      await sleep(MAX_KILL_DELAY_MS * random());
      await thunderbird.kill();
      await corrections;
      await thunderbird.start();
    }

    await fixture.runMaintenance(fixture.junk);
    await addon.waitUntilTrained({});
    await fixture.runMaintenance(fixture.junk);
    expect((await listAllSubjects()).sort()).toEqual(expectedSubjects.sort());
    expect(acknowledgedSubjects.length).toBeGreaterThanOrEqual(KILL_COUNT / 2);
    for (const subject of acknowledgedSubjects) expect(await fixture.getStoredLabel(subject), subject).toBe("ham!");
    expect((await mailbox.listSubjects("Junk")).filter((subject) => subject.includes(", ham"))).toEqual([]);
    expect((await mailbox.listSubjects("INBOX")).filter((subject) => subject.includes(", spam"))).toEqual([]);
    const { exampleCounts, lastError } = await addon.sendRequest("getTrainingStatus");
    expect(exampleCounts.spam).toBe(SEED_COUNTS.spam);
    expect(lastError).toBeUndefined();
  },
);
