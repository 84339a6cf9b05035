// The views of the message records that the pages show.
import { getLoggedMove } from "../../policy/message-state/record.ts";
import type { MessageRecord } from "../../policy/message-state/types.ts";
import type { FilteringRequests, FilterStatus, LogEntry } from "../../protocol/filtering.ts";
import { formatDay } from "../../storage/record-row.ts";
import type { Dependencies } from "../services.ts";

const STATISTICS_DAY_COUNT = 30;

type ListLogEntries = FilteringRequests["listLogEntries"];

export function createLogEntry(record: MessageRecord): LogEntry | undefined {
  const { fingerprint, decidedAt, subject, sender, decision, reviewed } = record;
  if (!decision) return undefined;
  const lastMove = getLoggedMove(record);
  const loggedMove = lastMove?.hasFailed ? undefined : lastMove;
  const hold = lastMove?.hasFailed ? "moveFailed" : decision.hold;
  const move = loggedMove && {
    from: loggedMove.from.folderId,
    to: loggedMove.to.folderId,
    batchId: loggedMove.batchId,
    undone: loggedMove.undone,
  };
  const secondOpinionReason = record.secondOpinion?.reason;
  // Mail that was in the junk folder before the first run got its record long after it came.
  const time = loggedMove?.movedAt ?? (secondOpinionReason && record.copies[0]?.receivedAt) ?? decidedAt;
  return { fingerprint, time, subject, sender, ...decision, hold, move, reviewed, secondOpinionReason };
}

export async function listLogEntries(
  { recordStore }: Dependencies<"recordStore">,
  { view, search, limit }: Parameters<ListLogEntries>[0],
): Promise<ReturnType<ListLogEntries>> {
  const searchWords = search.toLowerCase().split(/\s+/).filter(Boolean);
  const matchesSearch = ({ subject, sender }: MessageRecord) => {
    const text = `${subject} ${sender}`.toLowerCase();
    return searchWords.every((word) => text.includes(word));
  };
  const entries: LogEntry[] = [];
  for await (const records of recordStore.iterateIndex(view, limit + 1)) {
    if (entries.push(...records.filter(matchesSearch).flatMap((record) => createLogEntry(record) ?? [])) > limit) break;
  }
  return { entries: entries.slice(0, limit), hasMore: entries.length > limit };
}

export async function getFilterStatus({
  clock,
  recordStore,
}: Dependencies<"clock" | "recordStore">): Promise<FilterStatus> {
  const countDay = async (daysAgo: number) => {
    const date = new Date(clock.now());
    const day = formatDay(date.setDate(date.getDate() - daysAgo));
    const [spam, unsure, corrections] = await Promise.all([
      recordStore.countByIndexKey(["day", "spam", day]),
      recordStore.countByIndexKey(["day", "unsure", day]),
      recordStore.countByIndexKey(["day", "corrections", day]),
    ]);
    return { day, spam, unsure, corrections };
  };
  const [days, lowConfidenceMoveCount, breakerHeldCount, probableHamCount] = await Promise.all([
    Promise.all(Array.from({ length: STATISTICS_DAY_COUNT }, (_, index) => countDay(STATISTICS_DAY_COUNT - 1 - index))),
    recordStore.countByIndexKey(["lowConfidence"]),
    recordStore.countByIndexKey(["breakerHeld"]),
    recordStore.countProbableHam(),
  ]);
  return { days, lowConfidenceMoveCount, breakerHeldCount, probableHamCount };
}
