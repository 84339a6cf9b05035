import { expect, test } from "vitest";
import { openExportFile, writeExportFile } from "../../src/storage/export-file.ts";
import { READ, STANDARD_FOLDERS, startFixture } from "../fake/fixture.ts";
import { createSampleExample, createSampleExamples } from "../storage/sample-examples.ts";

const startEmpty = () => startFixture({ seedCounts: { ham: 0, spam: 0 } });

async function importExamples(fixture, mode, examples) {
  const response = await fixture.request("importData", { file: await writeExportFile({ batches: [examples] }), mode });
  await fixture.waitUntilIdle();
  return response;
}

test("merging keeps the local user labels, and replacing does not", async () => {
  const fixture = await startEmpty();
  const getExampleCounts = async () => (await fixture.request("getTrainingStatus")).exampleCounts;
  await importExamples(fixture, "merge", [
    createSampleExample("ham", 0, { isUserLabel: true }),
    createSampleExample("ham", 1),
    createSampleExample("ham", 3),
  ]);
  const examples = [0, 1, 2].map((number) => createSampleExample("ham", number, { label: "spam", isUserLabel: true }));
  expect(await importExamples(fixture, "merge", examples)).toEqual({ exampleCount: 3 });
  expect(await getExampleCounts()).toEqual({ ham: 2, spam: 2 });
  await importExamples(fixture, "replace", examples);
  expect([await getExampleCounts(), (await fixture.readStore("extracts")).length]).toEqual([{ ham: 0, spam: 3 }, 3]);
});

test("a file whose last part is corrupt changes nothing", async () => {
  const fixture = await startFixture();
  const readStores = () => Promise.all([fixture.readStore("examples"), fixture.readStore("extracts")]);
  const before = await readStores();
  const examples = [...createSampleExamples("spam", 200, 100), createSampleExample("spam", 400, { label: "other" })];
  expect(await importExamples(fixture, "replace", examples)).toEqual({ errorCode: "corrupt" });
  expect(await readStores()).toEqual(before);
});

test("the labels in a file from the command line become categories, once", async () => {
  const fixture = await startEmpty();
  const examples = ["sport", "travel"].map((label, index) =>
    createSampleExample(label, index, { labelSetId: "categories" }),
  );
  await importExamples(fixture, "merge", examples);
  await importExamples(fixture, "merge", examples);
  expect((await fixture.request("getSettings")).categorySets).toMatchObject([
    { categories: [{ name: "sport" }, { name: "travel" }] },
  ]);
  expect(await fixture.readStore("examples")).toHaveLength(2);
});

/** `owners` maps an account id to its user, whose mail is the same in every profile. */
function startProfile(owners, extraFolders = {}) {
  return startFixture({
    seedCounts: { ham: 0, spam: 0 },
    prepare({ mail, createHam }) {
      mail.accounts = [];
      mail.folders = [];
      for (const [id, owner] of Object.entries(owners)) {
        mail.addAccount(id, { ...STANDARD_FOLDERS, Bills: "", ...extraFolders[id] });
        Object.assign(mail.accounts.at(-1), { name: owner, addresses: [`${owner}@example.org`] });
        const fields = { messageId: `${owner}@x`, date: new Date(2026, 1) };
        mail.append(`${id}://INBOX`, [createHam(`For ${owner}`, fields, 1)], READ);
      }
    },
  });
}

test.each([true, false])(
  "an import follows accounts that are in another order (described: %s)",
  async (isDescribed) => {
    const source = await startProfile({ a: "work", b: "home", c: "club" }, { a: { Lists: "" } });
    const createCategory = (id, folderId) => ({ id, name: id, examples: { folderId }, moveToFolderId: folderId });
    await source.updateSettings({
      accounts: { b: { mode: "tag" }, c: { mode: "off" } },
      filteredFolderIds: ["a://Lists"],
      sortingSets: [
        { id: "sorting:1", accountId: "a", folders: [{ label: "/Bills", folderId: "a://Bills", mode: "move" }] },
      ],
      folderRoles: [{ folderId: "b://Bills", role: "unsure" }],
      categorySets: [
        { id: "s", name: "", categories: [createCategory("w", "a://Bills"), createCategory("c", "c://Bills")] },
      ],
    });
    let file = await source.request("exportData");
    if (!isDescribed) {
      const exported = await openExportFile(file);
      file = await writeExportFile({ batches: exported.readBatches(), settings: await exported.readSettings() });
    }
    await source.kill();

    const target = await startProfile({ c: "work", a: "home" });
    const { unmatched } = await target.request("importData", { file, mode: "replace" });
    const clubName = isDescribed ? "club" : "c";
    expect(unmatched.accountNames).toEqual([clubName]);
    expect(unmatched.folders.map(({ accountName, path }) => accountName + path).sort()).toEqual([
      `${clubName}/Bills`,
      "work/Lists",
    ]);
    await target.waitUntilIdle();
    const settings = await target.request("getSettings");
    expect([settings.accounts, settings.folderRoles]).toEqual([
      { a: { mode: "tag" }, "unmatched-c": { mode: "off" } },
      [{ folderId: "a://Bills", role: "unsure" }],
    ]);
    expect(settings.sortingSets).toMatchObject([{ accountId: "c" }]);
    expect(settings.sortingSets[0].folders).toContainEqual({ label: "/Bills", folderId: "c://Bills", mode: "move" });
    expect(settings.categorySets[0].categories).toMatchObject([
      createCategory("w", "c://Bills"),
      createCategory("c", "unmatched-c://Bills"),
    ]);
    const accounts = (await target.readStore("extracts")).map(({ subject, account }) => [subject, account]);
    expect(Object.fromEntries(accounts)).toMatchObject({ "For work": "c", "For home": "a", "For club": "unmatched-c" });
  },
);
