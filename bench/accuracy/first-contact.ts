// Mail from senders that the model has never seen. Nothing is learned after it is scored.
import { type EvaluationOptions, type EvaluationResult, evaluate } from "../../src/evaluation/evaluate.ts";
import { formatPercent, formatTable, mapSequentially } from "../report.ts";
import { assets, countSpamVerdicts, filterByLabel, getSpamVerdictRate, hasAllCorpora, loadSet } from "../sets.ts";
import { OWN_NAME } from "./peers.ts";

interface Scenario {
  name: string;
  trainIndex?: string;
  testIndex: string;
  /** Ham junked and spam junked, as they come with the corpus: Thunderbird 153, then bogofilter 1.2.5. */
  peerResults?: [string, string];
}

const createProfile = (name: string, peerResults: [string, string], testIndex = "test.index"): Scenario => ({
  name,
  trainIndex: `train-${name}.index`,
  testIndex,
  peerResults,
});

export const PROFILES = [
  createProfile("lists", ["86 / 227", "92 / 274"]),
  createProfile("shops", ["16 / 35", "0 / 33"]),
  createProfile("mixed", ["77 / 185", "26 / 206"]),
  createProfile("no-spam", ["0 / 0", "0 / 0"]),
  createProfile("two-accounts", ["80 / 131", "43 / 20"], "test-two-accounts.index"),
  { ...createProfile("lists", ["8 / 38", "58 / 65"], "test-shops.index"), name: "lists, on shop mail" },
];

export async function runScenario(scenario: Scenario, options?: EvaluationOptions): Promise<EvaluationResult[]> {
  const train = scenario.trainIndex ? await loadSet("first-contact", scenario.trainIndex) : [];
  return evaluate(assets, await loadSet("first-contact", scenario.testIndex), { train, feedback: "none", ...options });
}

export function formatSpamVerdicts(results: readonly EvaluationResult[]): string {
  return ["ham", "spam"].map((label) => countSpamVerdicts(filterByLabel(results, label))).join(" / ");
}

export async function measureFirstContact(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const scenarios: Scenario[] = [...PROFILES, { name: "no example", testIndex: "test.index" }];
  const runs = await mapSequentially(scenarios, runScenario);
  const countUnsureHam = (results: EvaluationResult[]) =>
    filterByLabel(results, "ham").filter(({ verdict }) => verdict === "unsure").length;
  return formatTable(
    ["Good junked / spam junked", ...scenarios.map(({ name }) => name)],
    [
      [OWN_NAME, ...runs.map(formatSpamVerdicts)],
      ...["Thunderbird", "bogofilter"].map((peer, index) => [
        peer,
        ...scenarios.map(({ peerResults }) => peerResults?.[index] ?? ""),
      ]),
      ["Good mail that it tags as unsure", ...runs.map((results) => String(countUnsureHam(results)))],
    ],
  );
}

/** A user who has only the ham of `modern`, and corrects nothing. */
export async function measureEmptyJunkFolder(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const train = filterByLabel(await loadSet("modern"), "ham");
  const rows = await mapSequentially(["phishing", "list-mail", "bounces"], async (set) => [
    set,
    formatPercent(getSpamVerdictRate(await evaluate(assets, await loadSet(set), { train, feedback: "none" }))),
  ]);
  return formatTable(["Set", "Junked"], rows);
}
