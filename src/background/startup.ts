import { sleep } from "../lib/clock.ts";
import { JUNK_LABEL_SET_ID } from "../policy/label-sets.ts";
import type { Services } from "./services.ts";
import { getSessionStartTime, setSessionStartTime } from "./session.ts";
import { reconcileExamplesWithRoles } from "./training/example-cleanup.ts";

const MAINTENANCE_PERIOD_MINUTES = 15;
/** A new account's folders arrive from its server a little later. */
const FOLDER_DISCOVERY_DELAY_MS = 3_000;

/** Runs at each wake-up of the event page, and initializes once per start of Thunderbird or of the add-on. */
export async function runStartup(services: Services): Promise<void> {
  const { clock, eventPage, eventQueue, mailClient, contactIndex, scheduler, ui, badges, reconciler } = services;
  const isSessionStart = await eventQueue.add(async () => {
    if ((await getSessionStartTime(eventPage)) !== undefined) return false;
    // The first access to the database runs its migrations. In the queue, the page is kept alive until they end.
    await Promise.all([mailClient.ensureStatusTags(), contactIndex.invalidate().catch(console.error)]);
    await setSessionStartTime(eventPage, clock.now());
    return true;
  });
  if (!isSessionStart) return;
  services.missingFolderMonitor.scheduleCheck();
  scheduler.schedulePeriodic("periodicMaintenance", MAINTENANCE_PERIOD_MINUTES);
  // Thunderbird reports a bulk sync of contacts only after the address books have been listed once.
  contactIndex.findCollectedAddressBook().catch(console.error);
  await Promise.all([ui.register(), badges.updateReviewBadge(), reconciler.reconcile(), scanAccounts(services)]);
}

export async function handleAccountCreated(services: Services): Promise<void> {
  await services.reconciler.reconcile();
  await sleep(services.clock, FOLDER_DISCOVERY_DELAY_MS);
  services.scheduler.schedule("reconcile", 0);
  await scanAccounts(services);
}

async function scanAccounts(services: Services): Promise<void> {
  const { eventPage, sentMailIndex } = services;
  await eventPage.withKeepAlive(() => Promise.all([resumeTraining(services), sentMailIndex.syncNewSentFolders()]));
}

/** Trains on new accounts, finishes the jobs that a restart interrupted, and rebuilds models of another format. */
async function resumeTraining(services: Services): Promise<void> {
  const { jobRunner, initialTraining, categorySync, exampleService, modelMaintenance } = services;
  // First, as `trainNewAccounts` can rebuild the junk model from the mislabeled examples.
  await reconcileExamplesWithRoles(services);
  await Promise.all([initialTraining.trainNewAccounts(), jobRunner.queue.add(() => jobRunner.cleanUpExtracts())]);
  services.scheduler.schedule("scanJunk", 0);
  await categorySync.syncCategories();
  await services.sortingSync.syncFolders();
  // Only the category sets: the user can select an excluded folder when retraining the junk model.
  await exampleService.deleteExcludedExamples((labelSetId) => labelSetId !== JUNK_LABEL_SET_ID);
  modelMaintenance.schedule();
}
