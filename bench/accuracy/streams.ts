import { FEEDBACK_MODES } from "../../src/evaluation/evaluate.ts";
import type { LabeledScore } from "../../src/evaluation/metrics/roc.ts";
import { formatNumber, formatPercent, formatTable, mapSequentially } from "../report.ts";
import { computeArea, countSpamVerdicts, filterByLabel, hasAllCorpora, runStream, STREAMS } from "../sets.ts";
import { computeBootstrapInterval } from "./bootstrap.ts";
import { getScoresByFilter } from "./peers.ts";

/** It has no peers' scores, and the pretrained model has learned its first part, so it stays out of the sums. */
const LIST_STREAM = "list-nvdimm";
const ALL_STREAMS = hasAllCorpora ? [...STREAMS, LIST_STREAM] : STREAMS;
/** Ham junked and spam not junked over the five streams, as they come with the corpora. */
const THUNDERBIRD_ERRORS: Record<string, string> = { all: "156 / 772", mistakes: "140 / 2,133" };

function formatAreaWithInterval(scores: readonly LabeledScore[]): string {
  const { low, high } = computeBootstrapInterval(scores, computeArea);
  return `${formatNumber(computeArea(scores))} (${formatNumber(low)}–${formatNumber(high)})`;
}

export async function measureRanking(): Promise<string> {
  const scoresBySet = await mapSequentially(ALL_STREAMS, getScoresByFilter);
  const rows = [...(scoresBySet[0]?.keys() ?? [])].map((filter) => [
    filter,
    ...scoresBySet.map((scores) => (scores.has(filter) ? formatAreaWithInterval(scores.get(filter) ?? []) : "")),
  ]);
  const withoutPretraining = await mapSequentially(ALL_STREAMS, async (set) =>
    formatNumber(computeArea(await runStream(set, { usePretrainedModel: false }))),
  );
  return formatTable(["(1-ROCA)%", ...ALL_STREAMS], [...rows, ["With `--no-starter`", ...withoutPretraining]]);
}

export async function measureVerdicts(): Promise<string> {
  const groups = [
    { name: "The five", sets: STREAMS },
    ...(hasAllCorpora ? [{ name: LIST_STREAM, sets: [LIST_STREAM] }] : []),
  ];
  const runs = groups.flatMap((group) =>
    FEEDBACK_MODES.filter((feedback) => feedback !== "none").map((feedback) => ({ ...group, feedback })),
  );
  const rows = await mapSequentially(runs, async ({ name, sets, feedback }) => {
    const results = (await mapSequentially(sets, (set) => runStream(set, { feedback }))).flat();
    const spam = filterByLabel(results, "spam");
    return [
      hasAllCorpora ? name : sets.join(", "),
      feedback,
      `${countSpamVerdicts(filterByLabel(results, "ham"))} / ${spam.length - countSpamVerdicts(spam)}`,
      formatPercent(results.filter(({ verdict }) => verdict === "unsure").length / results.length),
      (hasAllCorpora && sets === STREAMS && THUNDERBIRD_ERRORS[feedback]) || "",
    ];
  });
  return formatTable(["Streams", "Feedback", "Good junked / spam not junked", "Unsure", "Thunderbird"], rows);
}
