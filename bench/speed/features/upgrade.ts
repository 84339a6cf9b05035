import { chunk } from "../../../src/lib/collections.ts";
import { waitUntil } from "../../../test/harness/index.ts";
import { loadRecording, restoreRecording } from "../../../test/harness/recorded-profile.ts";
import { formatNumber } from "../../report.ts";
import { createExamples, type ParsedExample } from "../stored-examples.ts";
import { createSecondsRow, type Rows } from "../table.ts";
import { JOB_TIMEOUT_MS } from "../timing.ts";

const RECORDING_PATH = "test/fixtures/format-1/thunderbird-profile.json";
const RECORDS_PER_EXAMPLE = 2.5;
const BATCH_SIZE = 500;

interface RecordRow {
  json: string;
  views: unknown[];
}

/** Runs in a page of the add-on. Adds rows to database version 1. */
async function addRows(examples: ParsedExample[], records: [string, RecordRow][]): Promise<void> {
  const request = indexedDB.open("lz-spam-filter", 1);
  await new Promise((resolve) => request.addEventListener("success", resolve));
  const transaction = request.result.transaction(["examples", "extracts", "records"], "readwrite");
  for (const { label, message } of examples) {
    const { fingerprint, messageId, received: time = 0, from } = message;
    const bytes = JSON.stringify(message).length;
    const example = {
      fingerprint,
      set: "junk",
      label,
      explicit: false,
      time,
      sender: from.address,
      messageId,
      folder: "",
      bytes,
    };
    transaction.objectStore("examples").put(example);
    transaction.objectStore("extracts").put(message);
  }
  for (const [key, row] of records) transaction.objectStore("records").put(row, key);
  await new Promise((resolve) => transaction.addEventListener("complete", resolve));
  request.result.close();
}

/** The first start after version 0.1.0, on its recorded profile with more examples and log entries. The JIT is off. */
export async function* measureUpgrade(exampleCount: number): Rows {
  const recording = loadRecording(RECORDING_PATH);
  const recordRows = recording.stores.find(({ name }) => name === "records")?.rows as [string, RecordRow][];
  const [key, row] = recordRows.find(([, { json }]) => json.includes("Moved alone")) as [string, RecordRow];
  const createRecord = (): [string, RecordRow] => {
    const fingerprint = crypto.randomUUID().replaceAll("-", "");
    const json = row.json.replaceAll(key, fingerprint).replaceAll("Moved alone", fingerprint);
    return [fingerprint, { ...row, json }];
  };
  const examples = await createExamples(exampleCount);
  const variant = `with ${formatNumber(exampleCount)} examples and ${formatNumber(RECORDS_PER_EXAMPLE * exampleCount)} log entries`;
  const fixture = await restoreRecording(recording);
  const { addon, thunderbird } = fixture;
  const isRebuilt = async () => {
    const { progress, dictionaryBytes } = await addon.sendRequest("getTrainingStatus");
    return !progress && dictionaryBytes.spam > 0;
  };
  try {
    for (const batch of chunk(examples, BATCH_SIZE))
      await addon.run(
        "hidden",
        addRows,
        batch,
        Array.from({ length: RECORDS_PER_EXAMPLE * batch.length }, createRecord),
      );
    await thunderbird.restart({ jit: false });
    const startedAt = performance.now();
    await addon.install();
    await addon.sendRequest("getSettings");
    yield createSecondsRow(`Until the database is migrated, ${variant}`, performance.now() - startedAt);
    await waitUntil("the rebuild", isRebuilt, JOB_TIMEOUT_MS);
    yield createSecondsRow(`Until the model is rebuilt, ${variant}`, performance.now() - startedAt);
  } finally {
    await fixture.stop();
  }
}
