// npm run bench [-- PART...]: prints the tables of docs/speed.md.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus } from "node:os";
import { ensureSystemPackages, getThunderbirdPath } from "../tools/thunderbird-driver/system-packages.ts";
import { selectParts } from "./report.ts";
import { measureBurst, measureWakeUp } from "./speed/arrival.ts";
import { measureCommandLine } from "./speed/command-line.ts";
import { measureJunkScan } from "./speed/features/junk-scan.ts";
import { measurePdfReading } from "./speed/features/pdf.ts";
import { measureSorting } from "./speed/features/sorting.ts";
import { measureUpgrade } from "./speed/features/upgrade.ts";
import { measureWarnings } from "./speed/features/warnings.ts";
import { measureFullStore } from "./speed/full-store.ts";
import { measureLimits } from "./speed/limits.ts";
import { measureQuickRace, measureRace } from "./speed/race.ts";
import { measureInbox } from "./speed/scale.ts";
import { measureScenario } from "./speed/scenario.ts";
import { printRows, type Rows } from "./speed/table.ts";

function createSizedParts(name: string, measure: (size: number) => Rows, smallSize: number) {
  return { [`${name}:small`]: () => measure(smallSize), [`${name}:large`]: () => measure(10 * smallSize) };
}

const PARTS: Record<string, () => Rows> = {
  quick: measureQuickRace,
  "race:modern:jitOn": () => measureRace("modern", true),
  "race:modern:jitOff": () => measureRace("modern", false),
  "race:spamassassin:jitOn": () => measureRace("spamassassin", true),
  "race:spamassassin:jitOff": () => measureRace("spamassassin", false),
  fullStore: measureFullStore,
  burst: measureBurst,
  wake: measureWakeUp,
  ...createSizedParts("scale", measureInbox, 10_000),
  ...createSizedParts("sorting", measureSorting, 20),
  ...createSizedParts("warnings", measureWarnings, 1_000),
  ...createSizedParts("pdf", measurePdfReading, 20),
  ...createSizedParts("junkScan", measureJunkScan, 100),
  ...createSizedParts("upgrade", measureUpgrade, 2_000),
  limits: measureLimits,
  scenario: measureScenario,
  "commandLine:modern:small": () => measureCommandLine("modern", 1),
  "commandLine:modern:large": () => measureCommandLine("modern", 10),
  "commandLine:spamassassin:small": () => measureCommandLine("spamassassin", 1),
  "commandLine:spamassassin:large": () => measureCommandLine("spamassassin", 10, 1),
};

const partNames = Object.keys(PARTS);
const selectedNames = selectParts(
  partNames,
  partNames.filter((name) => name !== "quick"),
);
ensureSystemPackages(["thunderbird", "dovecot-imapd", "dovecot-pop3d", "xvfb"]);
const thunderbirdVersion = execFileSync(getThunderbirdPath(), ["--version"], { encoding: "utf8" }).trim();
console.log(`${thunderbirdVersion}, Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}.`);

for (const name of selectedNames) await printRows(name, (PARTS[name] as () => Rows)());
