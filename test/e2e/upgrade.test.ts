import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { createSpamMessage, createTopicMessage, waitUntil } from "../harness/index.ts";
import { loadRecording, restoreRecording } from "../harness/recorded-profile.ts";

const RECORDING_PATH = "test/fixtures/format-1/thunderbird-profile.json";

let fixture;
let recording;
const expectLocations = (subject) => expect.poll(() => fixture.getLocations(subject));
const getStatus = () => fixture.addon.sendRequest("getTrainingStatus");
const getRecordedValues = (storeName) =>
  recording.stores.find(({ name }) => name === storeName).rows.map(([, value]) => value);

/** Runs before the event page's own code. The user agent selects the breakpoint, so that it can change at a restart. */
function installBreakpoints() {
  if (navigator.userAgent === "break-in-migration") {
    const { put } = IDBObjectStore.prototype;
    let writeCount = 0;
    IDBObjectStore.prototype.put = function (...args) {
      const request = put.apply(this, args);
      if (this.transaction.mode !== "versionchange" || ++writeCount !== 8) return request;
      request.addEventListener("success", () => {
        dump("Breakpoint in migration\n");
        while (true);
      });
      return request;
    };
  }
  if (navigator.userAgent === "break-before-rebuild") {
    const resumed = new Promise((resolve) => {
      window.resumeRebuild = resolve;
    });
    window.Worker = class extends Worker {
      constructor(url) {
        super(url);
        if (!url.includes("training")) return;
        this.postMessage = (...args) => resumed.then(() => super.postMessage(...args));
      }
    };
  }
}

function waitUntilRebuilt() {
  return waitUntil("the models to be rebuilt", async () => {
    const { progress, dictionaryBytes } = await getStatus();
    return !progress && dictionaryBytes.spam > 0;
  });
}

async function startRecordedProfile() {
  recording = loadRecording(RECORDING_PATH);
  fixture = await restoreRecording(recording);
}

function testUpgradedProfile() {
  test("the settings are unchanged", async () => {
    const { unlearnedFolderIds, ...settings } = recording.responses.settings;
    const expected = { ...settings, trainingExcludedFolderIds: unlearnedFolderIds };
    expect(await fixture.addon.sendRequest("getSettings")).toMatchObject(expected);
  });

  test("the pending move, junk label and category label are completed", async () => {
    await expectLocations("Pending move").toBe("Junk spam");
    await expect.poll(() => fixture.getStoredLabel("Pending label")).toBe("spam!");
    await expect.poll(() => fixture.getStoredLabel("Pending category", "topic")).toBe("trips!");
  });

  test("every example and extract is kept, and only the pending labels are added", async () => {
    await fixture.runMaintenance(fixture.junk);
    const formatExample = ({ fingerprint, set, label, explicit }) => [fingerprint, set, label, explicit].join();
    const examples = (await fixture.addon.readStore("examples")).map(formatExample);
    expect(examples).toEqual(expect.arrayContaining(getRecordedValues("examples").map(formatExample)));
    expect(examples).toHaveLength(getRecordedValues("examples").length + 2);
    expect(await fixture.addon.readStore("extracts")).toEqual(expect.arrayContaining(getRecordedValues("extracts")));
    const { spam, ham } = recording.responses.status.learned;
    expect((await getStatus()).exampleCounts).toEqual({ spam: spam + 1, ham });
  });

  test("user labels and undone moves still apply", async () => {
    expect(await fixture.explainMessage("False positive")).toMatchObject({ verdict: "ham", reason: { kind: "user" } });
    expect(await fixture.explainMessage("False negative")).toMatchObject({ verdict: "spam", reason: { kind: "user" } });
    expect((await fixture.explainMessage("Undone")).entry.hold).toBe("moveUndone");
    expect(await fixture.getLocations("False positive")).toBe("INBOX good");
    expect(await fixture.getLocations("Undone")).toBe("INBOX likely");
  });

  test("the log is unchanged, and undoes one move or a batch", async () => {
    const expectedEntries = recording.responses.log.map(
      ({ hold: _, doubtful: __, move: { run, ...move }, ...entry }) => ({
        ...entry,
        move: { ...move, batchId: run },
      }),
    );
    const entries = (await fixture.listLogEntries("")).filter(({ subject }) => subject !== "Before the rebuild");
    expect(entries).toMatchObject(expectedEntries);

    const findEntry = (subject) => entries.find((entry) => entry.subject === subject);
    await fixture.addon.sendRequest("undoMoves", { fingerprints: [findEntry("Moved alone").fingerprint] });
    await fixture.addon.sendRequest("undoMoves", { batchId: findEntry("Batch 1").move.batchId });
    for (const subject of ["Moved alone", "Batch 1", "Batch 2"]) await expectLocations(subject).toBe("INBOX likely");
    expect(await fixture.getLocations("Blocked")).toBe("Junk spam");
  });

  test("the rebuilt models move new spam, and give new ham the existing category tag", async () => {
    await fixture.deliverAndSync(
      createSpamMessage(20, { subject: "New spam" }),
      createTopicMessage("receipts", 42, { subject: "New bill" }),
    );
    expect(await fixture.getLocations("New spam")).toBe("Junk spam");
    const billsTag = recording.tags.find(({ tag }) => tag === "Bills").key.replace("lzspam-", "");
    for (const subject of ["Categorized", "New bill"]) {
      expect(await fixture.getLocations(subject)).toBe(`INBOX ${billsTag}`);
    }
  });
}

afterEach(() => expect(fixture.addon.getErrors()).toEqual([]));

describe("an update from version 0.1.0", () => {
  beforeAll(async () => {
    await startRecordedProfile();
    await fixture.addon.install();
    await waitUntilRebuilt();
  });
  afterAll(() => fixture.stop());

  testUpgradedProfile();

  test("its export file and its `lzspam train` file can be imported", async () => {
    const { addon } = fixture;
    await addon.sendRequest("deleteAllData");
    await addon.sendRequest("updateSettings", { block: [], categorySets: [] });
    await addon.openTab("options.html#data");
    await addon.options.chooseFile("Merge a file", Buffer.from(recording.exportFile, "base64"));
    await expect.poll(() => addon.options.getText()).toContain("Examples imported: 175.");
    await expect.poll(getStatus).toMatchObject({
      exampleCounts: { spam: 26, ham: 75 },
      categoryExampleCounts: recording.responses.status.categoryExamples,
    });
    expect(await fixture.getStoredLabel("False positive")).toBe("ham!");
    const { block, categorySets } = recording.responses.settings;
    expect(await addon.sendRequest("getSettings")).toMatchObject({ block, categorySets });

    await addon.options.chooseFile("Merge a file", Buffer.from(recording.trainedFile, "base64"));
    await expect.poll(() => addon.options.getText()).toContain("Examples imported: 13.");
    expect((await getStatus()).exampleCounts).toEqual({ spam: 26 + 5, ham: 75 + 8 });
  });
});

describe("an update from version 0.1.0 that is killed during the migration", () => {
  beforeAll(async () => {
    await startRecordedProfile();
    const { addon, thunderbird } = fixture;
    // The restart also flushes the profile to disk.
    await thunderbird.restart({ preferences: { "general.useragent.override": "break-in-migration" } });
    // The event page never finishes starting.
    addon.installModified({ "background.js": (code) => `(${installBreakpoints})();\n${code}` }).catch(() => {});
    await waitUntil("the breakpoint", () => thunderbird.session.mainProcess.output.includes("Breakpoint in migration"));
    await thunderbird.kill();
    await thunderbird.start({ preferences: { "general.useragent.override": "break-before-rebuild" } });
  });
  afterAll(() => fixture.stop());

  test("the junk model is rebuilt with no user action, and until then the score moves no mail", async () => {
    await expect.poll(async () => (await getStatus()).progress?.kind).toBeDefined();
    await fixture.deliverAndSync(createSpamMessage(21, { subject: "Before the rebuild" }));
    expect((await fixture.explainMessage("Before the rebuild")).entry.hold).toBe("rebuilding");
    expect(await fixture.getLocations("Before the rebuild")).toBe("INBOX likely");
    await fixture.addon.run("background", () => window.resumeRebuild());
    await waitUntilRebuilt();
    await expect.poll(() => fixture.getLocations("Before the rebuild")).toBe("Junk spam");
    expect((await getStatus()).lastError).toBeUndefined();
  });

  testUpgradedProfile();
});
