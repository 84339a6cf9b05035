// The add-on and the built-in filter learn the first half of a corpus and classify the second, in one Thunderbird.
import { filterByLabel, splitInHalf } from "../../test/harness/holdout-run.ts";
import { startThunderbird } from "../../test/harness/index.ts";
import { formatNumber } from "../report.ts";
import { timeBuiltInClassification, timeBuiltInTraining } from "./built-in-filter.ts";
import { timeDryRun, timeRetraining } from "./jobs.ts";
import { addLocalFolder, loadRawCorpus } from "./local-mail.ts";
import { callProbe, installWithProbe } from "./probe-client.ts";
import { createRow, type Row, type Rows } from "./table.ts";
import { computeMedian, formatJitState } from "./timing.ts";

type Task = "learning" | "classifying" | "folder" | "fetching" | "lz";

interface RaceOptions {
  tasks?: readonly Task[];
  runCount?: number;
  /** Both halves together. */
  maxMessageCount?: number;
}

/** Alternates the two measurements, so that varying machine load affects both. */
async function compareThroughput(
  messageCount: number,
  runCount: number,
  timeAddon: () => Promise<number>,
  timeBuiltIn: () => Promise<number>,
): Promise<Omit<Row, "description">> {
  const times: [number[], number[]] = [[], []];
  for (let run = 0; run < runCount; run++) {
    times[0].push(await timeAddon());
    times[1].push(await timeBuiltIn());
  }
  const [addonRate, builtInRate] = times.map((runs) => (1000 * messageCount) / computeMedian(runs)) as [number, number];
  return {
    measured: `${formatNumber(addonRate)} a second, ${(addonRate / builtInRate).toFixed(2)} times`,
    peer: formatNumber(builtInRate, "a second"),
  };
}

export async function* measureRace(corpus: string, jit: boolean, options: RaceOptions = {}): Rows {
  const { tasks, runCount = 7, maxMessageCount = 2_000 } = options;
  const isSelected = (task: Task) => tasks?.includes(task) ?? true;
  const stream = await loadRawCorpus(corpus);
  if (!stream) return;
  const [trainingHalf, testHalf] = splitInHalf(stream.slice(-maxMessageCount));
  const variant = `${corpus}, ${formatJitState(jit)}`;
  const thunderbird = await startThunderbird({ jit });
  try {
    await installWithProbe(thunderbird);
    await thunderbird.addon.sendRequest("cancelTraining");
    const spam = await addLocalFolder(thunderbird, "Spam", filterByLabel(trainingHalf, "spam"));
    const ham = await addLocalFolder(thunderbird, "Good", filterByLabel(trainingHalf, "ham"));
    const testFolderId = await addLocalFolder(
      thunderbird,
      "Fresh",
      testHalf.map(({ raw }) => raw),
    );
    const learning = await compareThroughput(
      trainingHalf.length,
      isSelected("learning") ? runCount : 1,
      () => thunderbird.addon.sendRequest("deleteAllData").then(() => timeRetraining(thunderbird, { spam, ham })),
      () => timeBuiltInTraining(thunderbird, { spam, ham }),
    );
    if (isSelected("learning")) yield { description: `Learning, ${variant}`, ...learning };

    await thunderbird.addon.openTab("probe.html");
    const timeBuiltIn = () => timeBuiltInClassification(thunderbird, testFolderId);
    for (const [task, description, timeAddon] of [
      ["classifying", "Classifying", () => callProbe(thunderbird, "classify", testFolderId)],
      ["folder", "A folder, with its listing", () => timeDryRun(thunderbird, testFolderId)],
      ["fetching", "Only fetching the bytes", () => callProbe(thunderbird, "fetch", testFolderId)],
    ] as const) {
      if (!isSelected(task)) continue;
      const cells = await compareThroughput(testHalf.length, runCount, timeAddon, timeBuiltIn);
      yield { description: `${description}, ${variant}`, ...cells };
    }
    if (!jit && isSelected("lz")) {
      const scoreMs = await callProbe(thunderbird, "lz", { spam, ham }, testFolderId);
      yield createRow(`The \`lz\` score, ${variant}`, scoreMs, "ms");
    }
  } finally {
    await thunderbird.stop();
  }
}

/** The main ratios of `measureRace`, from fewer runs and messages. */
export async function* measureQuickRace(): Rows {
  const options = { tasks: ["classifying"], runCount: 5, maxMessageCount: 600 } as const;
  yield* measureRace("modern", true, { ...options, tasks: ["learning", "classifying", "folder"] });
  yield* measureRace("modern", false, options);
  yield* measureRace("spamassassin", true, options);
  yield* measureRace("spamassassin", false, options);
}
