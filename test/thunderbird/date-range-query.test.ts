import { expect, it } from "vitest";
import { chunk } from "../../src/lib/collections.ts";
import { DAY_MS } from "../../src/lib/duration.ts";
import { queryNewestFirst } from "../../src/thunderbird/date-range-query.ts";
import { collectPages } from "../../src/thunderbird/message-header.ts";

const TARGET_COUNT = 2000;

/** Queries a folder whose messages have these ages. Like Thunderbird's, the query returns matches in order of arrival. */
async function queryFolder(agesMs: number[]) {
  const now = Date.UTC(2027, 0, 1);
  const headers = agesMs.map((ageMs, id) => ({ id, date: new Date(Math.max(0, now - ageMs)) }));
  const cost = { queryCount: 0, headerCount: 0 };
  const mailClient = {
    getMessageCount: async () => headers.length,
    async *queryMessages({ fromDate, toDate }) {
      cost.queryCount++;
      for (const page of chunk(
        headers.filter(({ date }) => !(date < fromDate || date > toDate)),
        100,
      )) {
        cost.headerCount += page.length;
        yield page;
      }
    },
  };
  const batches = queryNewestFirst(mailClient, { folders: [{ id: "folder" }], targetCount: TARGET_COUNT, now });
  return { headers, cost, found: await collectPages(batches, TARGET_COUNT - 1) };
}

const createAges = (count, oldest, newest) =>
  Array.from({ length: count }, (_, index) => DAY_MS * (oldest - ((oldest - newest) * index) / count));

it.each([
  ["a small folder", createAges(500, 9000, 0)],
  ["ten years of mail", createAges(100_000, 3650, 0)],
  ["a busy month", createAges(100_000, 30, 0)],
  ["an archive that ended a year ago", createAges(100_000, 3000, 365)],
  ["an archive of one year, long ago", createAges(100_000, 9000, 8635)],
  ["few messages after a burst", [...createAges(100_000, 400, 390), ...createAges(500, 390, 0)]],
  ["mail without dates and from the future", [...createAges(50, 1e6, 1e6), ...createAges(9000, 900, -5)]],
])("finds the newest of %s without listing much else", async (_, ages) => {
  const { found, headers, cost } = await queryFolder(ages);
  const newest = headers.slice(-TARGET_COUNT).reverse();
  expect(newest.filter((header, index) => header !== found[index]).length).toBe(0);
  expect(cost.headerCount).toBeLessThan(10 * TARGET_COUNT);
  expect(cost.queryCount).toBeLessThan(25);
});

it("returns a subset of a folder whose messages all have the same date", async () => {
  const { found, cost } = await queryFolder(createAges(100_000, 50, 50));
  expect(new Set(found).size).toBeGreaterThanOrEqual(TARGET_COUNT);
  expect(cost.headerCount).toBeLessThan(10 * TARGET_COUNT);
});
