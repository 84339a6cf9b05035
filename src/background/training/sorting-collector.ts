import { NO_CATEGORY } from "../../classifier/category-classifier.ts";
import { DAY_MS } from "../../lib/duration.ts";
import { listMoves } from "../../policy/message-state/record.ts";
import { getStatusTag } from "../../policy/tags.ts";
import { type Folder, type MessageHeader, parseAddress } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import type { ExampleSource } from "./example-collector.ts";
import type { Job } from "./job-runner.ts";

/** The folders share this in proportion to their size, so that the measured precision is that of the user's real mix. */
const FILED_EXAMPLE_COUNT = 6_000;
const MIN_COUNT_PER_FOLDER = 20;
const MAX_FILED_BYTES = 400_000_000;
const UNFILED_LIMITS = { maxCountPerSource: 1_500, maxTotalBytes: 100_000_000 };
const UNFILED_REFRESH_COUNT = 300;
/** Younger mail from a sender whose mail is usually filed may just not be filed yet. */
const FILING_DELAY_MS = 3 * DAY_MS;

export interface LabeledFolder {
  label: string;
  folder: Folder;
  messageCount: number;
  /** Its message count when it was last read. If set, only about as many messages are read as it has gained. */
  previousCount?: number;
}

type CollectorDependencies = Dependencies<"clock" | "exampleStore" | "exampleCollector">;

function isHam({ junk, tags }: MessageHeader): boolean {
  const statusTag = getStatusTag(tags);
  return !junk && statusTag !== "autoJunked" && statusTag !== "suspected";
}

function computeMaxCount(
  { messageCount, previousCount = 0 }: Pick<LabeledFolder, "messageCount" | "previousCount">,
  totalMessageCount: number,
): number {
  const share = Math.ceil((FILED_EXAMPLE_COUNT * messageCount) / (totalMessageCount || 1));
  return Math.max(MIN_COUNT_PER_FOLDER, Math.min(share, 2 * (messageCount - previousCount)));
}

/** `totalMessageCount` is that of all folders of the set. Returns false if too many messages were unavailable. */
export async function collectFiledMail(
  { exampleStore, exampleCollector }: CollectorDependencies,
  {
    labelSetId,
    folders,
    totalMessageCount,
  }: { labelSetId: string; folders: LabeledFolder[]; totalMessageCount: number },
  job: Job,
): Promise<boolean> {
  const labelsByFolderId = new Map(folders.map(({ folder, label }) => [folder.id, label]));
  const examples = await exampleStore.listExamples(labelSetId);
  const storedKeys = new Set(examples.map(({ label, messageId }) => `${label}\n${messageId}`));
  const sources = folders.map(
    ({ label, folder, messageCount, previousCount }): ExampleSource => ({
      label,
      folders: [folder],
      maxCount: computeMaxCount({ messageCount, previousCount }, totalMessageCount),
      acceptsHeader: isHam,
      // The add-on's own moves are not examples.
      acceptsMessage: (_header, _message, record) => !listMoves(record).some(({ to }) => to.folderId === folder.id),
    }),
  );
  return exampleCollector.collectExamples(
    {
      labelSetId,
      sources,
      limits: { maxCountPerSource: FILED_EXAMPLE_COUNT, maxTotalBytes: MAX_FILED_BYTES },
      isStored: ({ folder, headerMessageId }) =>
        storedKeys.has(`${labelsByFolderId.get(folder.id)}\n${headerMessageId}`),
      storeBatch: (batch) => exampleStore.upsertBatch(batch),
    },
    job,
  );
}

/** Mail that the user has left unfiled belongs to no folder, so a move of it counts against that folder's precision. */
export async function collectUnfiledMail(
  { clock, exampleStore, exampleCollector }: CollectorDependencies,
  { labelSetId, folders, isFullRead }: { labelSetId: string; folders: readonly Folder[]; isFullRead: boolean },
  job: Job,
): Promise<boolean> {
  const examples = await exampleStore.listExamples(labelSetId);
  const storedIds = new Set(examples.map(({ messageId }) => messageId));
  const filedSenders = new Set(examples.flatMap(({ label, sender }) => (label === NO_CATEGORY ? [] : sender)));
  const isLeftUnfiled = ({ date, read, author }: MessageHeader) =>
    clock.now() - date.getTime() > FILING_DELAY_MS || (read === true && !filedSenders.has(parseAddress(author)));
  const source: ExampleSource = {
    label: NO_CATEGORY,
    folders,
    maxCount: isFullRead ? undefined : UNFILED_REFRESH_COUNT,
    acceptsHeader: (header) => isHam(header) && isLeftUnfiled(header),
    acceptsMessage: () => true,
  };
  return exampleCollector.collectExamples(
    {
      labelSetId,
      sources: [source],
      limits: UNFILED_LIMITS,
      isStored: ({ headerMessageId }) => storedIds.has(headerMessageId),
      // On Gmail, a message can be in the Inbox and in a folder at once.
      storeBatch: (batch) =>
        exampleStore.runTransaction((transaction) =>
          transaction.upsertExamples(batch, { mode: "batch", shouldPreferExisting: true }),
        ),
    },
    job,
  );
}
