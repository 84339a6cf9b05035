import { READ, startFixture } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

export const RECEIPTS = "a://Receipts";
export const TRAVEL = "a://Travel";

export const TOPIC_SET = {
  id: "topic",
  name: "Topic",
  categories: [
    { id: "bills", name: "Bills", examples: { folderId: RECEIPTS }, moveToFolderId: RECEIPTS },
    { id: "trips", name: "Trips", examples: { folderId: TRAVEL } },
  ],
};

/** Starts a fixture with the category set "topic". Bills are moved to Receipts, and trips are only tagged. */
export async function startCategoryFixture({ folders = {}, prepare = (_) => {} } = {}) {
  const fixture = await startFixture({
    folders: { Receipts: "", Travel: "", ...folders },
    prepare(fixture) {
      fixture.mail.append(
        RECEIPTS,
        createList(20, () => fixture.createTopic("receipts")),
        READ,
      );
      fixture.mail.append(
        TRAVEL,
        createList(20, () => fixture.createTopic("travel")),
        READ,
      );
      prepare(fixture);
    },
  });
  await fixture.updateSettings({ categorySets: [TOPIC_SET] });
  return fixture;
}
