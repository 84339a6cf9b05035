// The commands of the review list, which can be reverted.

import type { LogEntry } from "../../protocol/filtering.ts";
import type { ReviewCommand, ReviewResult, UndoPoint } from "../../protocol/review.ts";
import { listLabelSetIds } from "../../storage/example-stats.ts";
import type { Dependencies } from "../services.ts";
import type { CopyEvent } from "./event-batch.ts";
import { createLogEntry } from "./record-queries.ts";

type ReviewDependencies = Dependencies<
  | "mailClient"
  | "recordStore"
  | "exampleStore"
  | "eventQueue"
  | "exampleService"
  | "messageLocator"
  | "eventProcessor"
  | "userCommands"
>;

export async function runReviewCommand(
  services: ReviewDependencies,
  command: ReviewCommand,
): Promise<ReviewResult & { undoPoints: UndoPoint[] }> {
  const { userCommands, exampleStore } = services;
  const undoPoints: UndoPoint[] = [];
  const saveUndoPoints = async (events: readonly CopyEvent[]) => {
    const identities = events.map(({ copy }) => copy.state.identity);
    const labelSetIds = listLabelSetIds(await exampleStore.getStats());
    const examplesBySet = await Promise.all(labelSetIds.map((id) => exampleStore.getExamples(id, identities)));
    for (const [index, { copy, copyId }] of events.entries()) {
      const {
        record,
        header,
        state: { folder, junk, statusTag },
      } = copy;
      if (!record || copyId === undefined) continue;
      const labels = examplesBySet
        .flatMap((examples) => examples[index] ?? [])
        .map(({ labelSetId, label, isUserLabel, folderId }) => ({ labelSetId, label, isUserLabel, folderId }));
      undoPoints.push({ record, copyId, folder, junk, statusTag, tags: header.tags, labels });
    }
  };
  const { missingCount } = await (command.kind === "label"
    ? userCommands.correctMessages({ label: command.label, fingerprints: command.fingerprints }, saveUndoPoints)
    : userCommands.undoMoves(command.target, saveUndoPoints));
  return { entries: await listEntries(services, undoPoints), missingCount, undoPoints };
}

export async function revertReviewCommand(services: ReviewDependencies, points: UndoPoint[]): Promise<ReviewResult> {
  let missing = await revertCopies(services, points);
  if (missing.length > 0) {
    // An IMAP folder may not list a message that was just moved there until it is synced.
    const folderIds = (await createLocateRequests(services, missing)).map(
      ({ copyRecord }) => copyRecord.folder.folderId,
    );
    for (const folderId of new Set(folderIds)) {
      const folder = await services.mailClient.getFolder(folderId);
      if (folder) await services.mailClient.syncFolder(folder);
    }
    missing = await revertCopies(services, missing);
  }
  const reverted = points.filter((point) => !missing.includes(point));
  return { entries: await listEntries(services, reverted), missingCount: missing.length };
}

/** Returns the elements of `points` whose copy was not found. */
function revertCopies(services: ReviewDependencies, points: readonly UndoPoint[]): Promise<UndoPoint[]> {
  const { eventQueue, messageLocator, exampleService, eventProcessor } = services;
  return eventQueue.add(async () => {
    const found = [...(await messageLocator.locateCopies(await createLocateRequests(services, points)))];
    await exampleService.resetExamples(new Map(found.map(([{ record, point }]) => [record.fingerprint, point.labels])));
    await eventProcessor.processEvents(
      found.map(([{ point }, copy]) => ({ copy, copyId: point.copyId, event: { kind: "reverted", snapshot: point } })),
    );
    const foundPoints = new Set(found.map(([{ point }]) => point));
    return points.filter((point) => !foundPoints.has(point));
  });
}

async function createLocateRequests({ recordStore }: ReviewDependencies, points: readonly UndoPoint[]) {
  const records = await recordStore.getByFingerprints(points.map(({ record }) => record.fingerprint));
  return points.flatMap((point, index) => {
    const record = records[index];
    const copyRecord = record?.copies.find(({ id }) => id === point.copyId);
    return record && copyRecord ? { record, copyRecord, point, acceptsOtherDelivery: true } : [];
  });
}

async function listEntries({ recordStore }: ReviewDependencies, points: readonly UndoPoint[]): Promise<LogEntry[]> {
  const records = await recordStore.getByFingerprints([...new Set(points.map(({ record }) => record.fingerprint))]);
  return records.flatMap((record) => (record && createLogEntry(record)) ?? []);
}
