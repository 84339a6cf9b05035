// `lzspam` beside `bogofilter -b`. Both learn the first half of a corpus, and classify a folder of the second.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filterByLabel, splitInHalf } from "../../test/harness/holdout-run.ts";
import { ensureSystemPackages } from "../../tools/thunderbird-driver/system-packages.ts";
import { TempEnvironment } from "../../tools/thunderbird-driver/temp-environment.ts";
import { formatNumber } from "../report.ts";
import { loadRawCorpus } from "./local-mail.ts";
import type { Row, Rows } from "./table.ts";
import { computeMedian, measureMs } from "./timing.ts";

/** The `cutime` and `cstime` fields of /proc/self/stat, in ticks of 10 ms. */
function getChildCpuMs(): number {
  const fields = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return 10 * (Number(fields[13]) + Number(fields[14]));
}

async function measureChild(run: () => unknown): Promise<{ wallMs: number; cpuMs: number }> {
  const initialCpuMs = getChildCpuMs();
  return { wallMs: await measureMs(run), cpuMs: getChildCpuMs() - initialCpuMs };
}

/** Alternates the two programs, so that varying machine load affects both. */
async function compareWithPeer(
  runCount: number,
  runOurs: () => unknown,
  runPeer: () => unknown,
): Promise<Omit<Row, "description">> {
  const runs: Record<"ours" | "peer", { wallMs: number; cpuMs: number }>[] = [];
  while (runs.length < runCount) runs.push({ ours: await measureChild(runOurs), peer: await measureChild(runPeer) });
  const getSeconds = (program: "ours" | "peer", time: "wallMs" | "cpuMs") =>
    computeMedian(runs.map((run) => run[program][time])) / 1000;
  const formatTimes = (program: "ours" | "peer") =>
    `${formatNumber(getSeconds(program, "wallMs"), "s")} (CPU ${formatNumber(getSeconds(program, "cpuMs"), "s")})`;
  const speedRatio = getSeconds("peer", "wallMs") / getSeconds("ours", "wallMs");
  return {
    measured: `${formatTimes("ours")}, ${speedRatio.toFixed(2)} times`,
    peer: `${formatTimes("peer")}, bogofilter`,
  };
}

/** Each copy gets its own Message-ID, because `train` learns identical messages once. Returns the files. */
function writeFolder(directory: string, messages: readonly Uint8Array[], copyCount: number): string[] {
  mkdirSync(directory);
  for (let copy = 0; copy < copyCount; copy++) {
    for (const [index, raw] of messages.entries()) {
      const source = Buffer.from(raw).toString("latin1");
      writeFileSync(
        join(directory, `${copy}-${index}.eml`),
        source.replace(/^message-id:\s*<?/im, `$&${copy}.`),
        "latin1",
      );
    }
  }
  return readdirSync(directory).map((name) => join(directory, name));
}

export async function* measureCommandLine(corpus: string, copyCount: number, runCount = 3): Rows {
  const stream = await loadRawCorpus(corpus);
  if (!stream) return;
  ensureSystemPackages(["bogofilter"]);
  const tempEnvironment = new TempEnvironment("bench");
  const getPath = (name: string) => join(tempEnvironment.directory, name);
  const runLzspam = (...args: string[]) =>
    execFileSync(process.execPath, ["dist/cli/main.js", ...args, "--model", getPath("model.zip")], { stdio: "ignore" });
  const runBogofilter = (flag: string, files: string[]) =>
    execFileSync("bogofilter", ["-C", "-e", "-d", getPath("bogofilter"), "-b", flag], {
      input: files.join("\n"),
      stdio: ["pipe", "ignore", "ignore"],
    });
  try {
    const [trainingHalf, testHalf] = splitInHalf(stream);
    const spamFiles = writeFolder(getPath("spam"), filterByLabel(trainingHalf, "spam"), copyCount);
    const hamFiles = writeFolder(getPath("ham"), filterByLabel(trainingHalf, "ham"), copyCount);
    const testFiles = writeFolder(
      getPath("test"),
      testHalf.map(({ raw }) => raw),
      copyCount,
    );
    writeFileSync(getPath("index"), "spam spam\nham ham\n");
    const trainBogofilter = () => {
      rmSync(getPath("bogofilter"), { recursive: true, force: true });
      mkdirSync(getPath("bogofilter"));
      runBogofilter("-s", spamFiles);
      runBogofilter("-n", hamFiles);
    };
    const describeRun = (command: string, count: number) => `\`${command}\`, ${formatNumber(count)} of ${corpus}`;
    const compareClassify = async (path: string, files: string[]) => ({
      description: describeRun("classify", files.length),
      ...(await compareWithPeer(
        runCount,
        () => runLzspam("classify", path),
        () => runBogofilter("-T", files),
      )),
    });
    yield {
      description: describeRun("train", spamFiles.length + hamFiles.length),
      ...(await compareWithPeer(runCount, () => runLzspam("train", getPath("index")), trainBogofilter)),
    };
    yield await compareClassify(getPath("test"), testFiles);
    if (copyCount === 1) yield await compareClassify(testFiles[0] as string, testFiles.slice(0, 1));
  } finally {
    await tempEnvironment.dispose();
  }
}
