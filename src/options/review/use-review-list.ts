import { useEffect, useRef, useState } from "preact/hooks";
import { chunk, uniqueBy } from "../../lib/collections.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { LogEntry, LogView } from "../../protocol/filtering.ts";
import type { RowDetails } from "../../protocol/review.ts";
import { type QueryState, useQuery } from "../../ui/hooks/use-query.ts";

const PAGE_SIZE = 50;
/** Small, so that the first rows are complete soon and a command need not wait. */
const DETAILS_BATCH_SIZE = 5;

export interface ReviewList {
  query: QueryState<{ hasMore: boolean }>;
  entries: LogEntry[];
  showMore(): void;
  /** Replaces the rows that have these fingerprints. */
  updateEntries(entries: readonly LogEntry[]): void;
}

/** While `view` and `search` stay the same, no row is removed or moved. Loading again only appends. */
export function useReviewList(view: LogView, search: string): ReviewList {
  const [limit, setLimit] = useState(PAGE_SIZE);
  const key = `${view} ${search}`;
  const query = useQuery(
    async () => ({ key, ...(await sendRequest("listLogEntries", { view, search, limit })) }),
    [key, limit],
  );
  const shown = useRef({ source: query.value, entries: [] as LogEntry[] });
  const [, setRevision] = useState(0);
  const { source, entries } = shown.current;
  if (query.value && query.value !== source) {
    const retained = source?.key === query.value.key ? entries : [];
    const merged = uniqueBy([...retained, ...query.value.entries], ({ fingerprint }) => fingerprint);
    shown.current = { source: query.value, entries: merged };
  }
  useEffect(() => {
    const reloadIfVisible = () => document.hidden || query.reload();
    document.addEventListener("visibilitychange", reloadIfVisible);
    return () => document.removeEventListener("visibilitychange", reloadIfVisible);
  }, [query.reload]);
  return {
    query,
    entries: shown.current.entries,
    showMore: () => setLimit(limit + 2 * PAGE_SIZE),
    updateEntries(updated) {
      const byFingerprint = new Map(updated.map((entry) => [entry.fingerprint, entry]));
      shown.current.entries = shown.current.entries.map((entry) => byFingerprint.get(entry.fingerprint) ?? entry);
      setRevision((revision) => revision + 1);
    },
  };
}

/** Loads the details of each row once, from the top. A row maps to null if its message cannot be read. */
export function useRowDetails(fingerprints: readonly string[]): Partial<Record<string, RowDetails | null>> {
  const [details, setDetails] = useState<Record<string, RowDetails | null>>({});
  const [batch = []] = chunk(
    fingerprints.filter((fingerprint) => !(fingerprint in details)),
    DETAILS_BATCH_SIZE,
  );
  const serializedBatch = JSON.stringify(batch);
  useEffect(() => {
    const requested: string[] = JSON.parse(serializedBatch);
    if (requested.length === 0) return;
    const unreadable = Object.fromEntries(requested.map((fingerprint) => [fingerprint, null]));
    sendRequest("getRowDetails", { fingerprints: requested })
      .catch(console.error)
      .then((loaded) => setDetails((previous) => ({ ...previous, ...unreadable, ...loaded })));
  }, [serializedBatch]);
  return details;
}
