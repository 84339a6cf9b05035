import type { Dependencies } from "../services.ts";

/** The outbox tasks are deleted first, so that none can add an example again. */
export function deleteMessageData(
  { eventQueue, eventProcessor, exampleService }: Dependencies<"eventQueue" | "eventProcessor" | "exampleService">,
  fingerprints: readonly string[],
): Promise<void> {
  return eventQueue.add(async () => {
    await eventProcessor.deleteRecords(fingerprints);
    await exampleService.deleteMessages(fingerprints);
  });
}

type DeletionDependencies = Dependencies<
  | "eventQueue"
  | "jobRunner"
  | "initialTraining"
  | "sortingSync"
  | "exampleService"
  | "eventProcessor"
  | "dispositionService"
  | "userCommands"
  | "dryRunService"
  | "junkScanner"
>;

/**
 * Deletes all that holds text or addresses from mail. The settings remain, as losing an allow list would put ham at
 * risk. The folder, contact and sent mail indexes remain too: they hold only hashes.
 */
export async function deleteAllData(services: DeletionDependencies): Promise<void> {
  const { eventQueue, jobRunner } = services;
  jobRunner.cancelJobs("retrain", "categories", "rebuild");
  services.userCommands.cancelRunning();
  await Promise.all([services.initialTraining.dismiss(), services.dryRunService.endDryRun({ shouldMove: false })]);
  await services.sortingSync.pause();
  // It holds both queues, so no running work can write back what it has read. The event queue never waits for a job.
  await jobRunner.queue.add(() =>
    eventQueue.add(async () => {
      await services.eventProcessor.deleteAllRecords();
      await services.dispositionService.resetCircuitBreaker();
      await services.exampleService.deleteAllExamples();
      await services.junkScanner.markAllScanned();
    }),
  );
}
