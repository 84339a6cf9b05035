// Thunderbird cannot sort a listing, and each listed header takes 1 ms. So a large folder is queried in date ranges,
// going back from the present, each sized by the number of matches in the previous one.
import { sum } from "../lib/collections.ts";
import { DAY_MS } from "../lib/duration.ts";
import type { MailClient } from "./mail-client.ts";
import {
  collectPages,
  compareNewestFirst,
  type Folder,
  type MessageHeader,
  type MessageQuery,
} from "./message-header.ts";

const INITIAL_RANGE_MS = 30 * DAY_MS;
const MIN_RANGE_MS = DAY_MS / 4;
const MAX_GROWTH_FACTOR = 6;

/** A range with this many times `targetCount` matches is abandoned for a shorter one. */
const OVERFLOW_FACTOR = 2;
const MAX_OVERFLOW_COUNT = 3;

interface DateRangeQuery {
  folders: readonly Folder[];
  /** How many messages the caller expects to consume. */
  targetCount: number;
  filter?: MessageQuery;
  now: number;
}

/** Yields the messages of `folders` in batches, newest first. */
export async function* queryNewestFirst(
  mailClient: Pick<MailClient, "getMessageCount" | "queryMessages">,
  { folders, targetCount, filter = {}, now }: DateRangeQuery,
): AsyncGenerator<MessageHeader[]> {
  const counts = await Promise.all(folders.map(({ id }) => mailClient.getMessageCount(id)));
  const folderId = folders.filter((_, index) => counts[index]).map(({ id }) => id);
  if (folderId.length === 0) return;
  const maxCount = OVERFLOW_FACTOR * targetCount;
  let rangeMs = filter.tags || sum(counts) <= maxCount ? Number.POSITIVE_INFINITY : INITIAL_RANGE_MS;
  let end = now;
  let toDate: Date | undefined;
  let foundCount = 0;
  let overflowCount = 0;
  /** A range that starts at this time is known to overflow. */
  let overflowDate = 0;
  const getNextTargetCount = () => 1.2 * Math.max(targetCount - foundCount, targetCount / 4);
  while (end > 0) {
    const start = Math.max(0, Math.floor(end - rangeMs));
    const pages = mailClient.queryMessages({ ...filter, folderId, fromDate: new Date(start), toDate });
    const headers = (await collectPages(pages, maxCount)).sort(compareNewestFirst);
    if (headers.length > maxCount && overflowCount++ < MAX_OVERFLOW_COUNT) {
      // A folder is scanned in order of arrival, so these are the oldest of the range. They show the message density.
      const getQuantileDate = (quantile: number) =>
        Math.min(end, headers[Math.floor(quantile * maxCount)]?.date.getTime() ?? start);
      overflowDate = getQuantileDate(0.25);
      const msPerMessage = (overflowDate - getQuantileDate(0.75)) / (maxCount / 2);
      rangeMs = Math.max(MIN_RANGE_MS, getNextTargetCount() * msPerMessage);
      continue;
    }
    yield headers;
    foundCount += headers.length;
    const growthFactor = getNextTargetCount() / headers.length;
    const msToOverflow = start - overflowDate;
    if (overflowDate > 0 && msToOverflow > MIN_RANGE_MS) rangeMs = Math.min(growthFactor * rangeMs, msToOverflow / 2);
    else rangeMs *= Math.min(growthFactor, MAX_GROWTH_FACTOR);
    rangeMs = Math.max(rangeMs, MIN_RANGE_MS);
    end = start;
    toDate = new Date(start - 1);
  }
}
