import { DAY_MS } from "../../src/lib/duration.ts";
import { READ, startFixture } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

export const [RECEIPTS, TRAVEL, SPORT] = ["a://Receipts", "a://Travel", "a://Sport"];

export function appendTopic(fixture, folderId, topic, count) {
  const createMessage = (index) =>
    fixture.createTopic(topic, "", { date: new Date(fixture.clock.time - (index + 5) * DAY_MS) });
  return fixture.mail.append(folderId, createList(count, createMessage), READ);
}

export async function setModes(fixture, modesByFolderId) {
  await fixture.request("setSortingModes", { accountId: "a", modesByFolderId });
}

/** The folders of the account "a" on the sorting screen, by id. */
export async function getSortingFolders(fixture) {
  const { accounts } = await fixture.request("getSortingOverview");
  return Object.fromEntries(accounts[0].folders.map((folder) => [folder.folderId, folder]));
}

/** The labels of the account "a" by subject. */
export async function getSortingLabels(fixture) {
  return fixture.getStoredLabels((await fixture.request("getSettings")).sortingSets[0].id);
}

/** Starts a fixture that offers three folders. Sport has too few messages to be filled automatically. */
export async function startSortingFixture({ folders = {}, prepare = (_) => {} } = {}) {
  const fixture = await startFixture({
    folders: { Receipts: "", Travel: "", Sport: "", ...folders },
    prepare(fixture) {
      appendTopic(fixture, RECEIPTS, "receipts", 40);
      appendTopic(fixture, TRAVEL, "travel", 40);
      appendTopic(fixture, SPORT, "sport", 8);
      prepare(fixture);
    },
  });
  await fixture.request("enableSorting", { accountId: "a" });
  await fixture.waitUntilIdle();
  await setModes(fixture, { [RECEIPTS]: "offer", [TRAVEL]: "offer", [SPORT]: "offer" });
  return fixture;
}
