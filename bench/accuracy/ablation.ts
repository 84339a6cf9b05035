import type { ModelConfig } from "../../src/classifier/config.ts";
import { JUNK_CONFIG } from "../../src/classifier/junk-config.ts";
import { CLASSIFIER_FACTORIES } from "../../src/evaluation/baselines/registry.ts";
import type { EvaluationOptions, EvaluationResult } from "../../src/evaluation/evaluate.ts";
import { formatNumber, formatTable, mapSequentially } from "../report.ts";
import { computeArea, countSpamVerdicts, filterByLabel, hasAllCorpora, runStream, STREAMS } from "../sets.ts";
import { formatSpamVerdicts, PROFILES, runScenario } from "./first-contact.ts";

type Variant = [name: string, options: EvaluationOptions];

const { members, terms } = JUNK_CONFIG;
const override = (change: Partial<ModelConfig>): EvaluationOptions => ({ config: { ...JUNK_CONFIG, ...change } });
const removeMember = (name: string) =>
  override({ members: Object.fromEntries(Object.entries(members).filter(([member]) => member !== name)) });
const addMember = (name: keyof typeof CLASSIFIER_FACTORIES) =>
  override({
    members: { ...members, [name]: { create: CLASSIFIER_FACTORIES[name], weighting: { weight: 0.3, clip: 3 } } },
  });
const removeField = (name: string) =>
  override({
    terms: { ...terms, fields: terms.fields.map((field) => (field.name === name ? { ...field, weight: 0 } : field)) },
  });

const MAIN_VARIANTS: Variant[] = [
  ["The default", {}],
  ["Without `lz`", removeMember("lz")],
  ["Without `logistic`", removeMember("logistic")],
  ["Without what is shipped (`--no-starter`)", { usePretrainedModel: false }],
];
const STREAM_VARIANTS: Variant[] = [
  ...MAIN_VARIANTS,
  ...(["bayes", "layout", "knn"] as const).map((name): Variant => [`With \`${name}\``, addMember(name)]),
  ...terms.fields.map(({ name }): Variant => [`Without the terms of ${name}`, removeField(name)]),
];

function computeGeometricMean(runs: readonly EvaluationResult[][]): number {
  return runs.reduce((product, results) => product * computeArea(results), 1) ** (1 / runs.length);
}

async function measureOnFirstContact(): Promise<string> {
  const rows = await mapSequentially(MAIN_VARIANTS, async ([name, options]) => {
    const runs = await mapSequentially(PROFILES, (profile) => runScenario(profile, options));
    return [name, ...runs.map(formatSpamVerdicts), formatNumber(computeGeometricMean(runs))];
  });
  return formatTable(
    ["Good junked / spam junked", ...PROFILES.map(({ name }) => name), "(1-ROCA)%, geometric mean"],
    rows,
  );
}

async function measureOnStreams(): Promise<string> {
  const rows = await mapSequentially(STREAM_VARIANTS, async ([name, options]) => {
    const runs = await mapSequentially(STREAMS, (set) => runStream(set, options));
    const [ham, spam] = [filterByLabel(runs.flat(), "ham"), filterByLabel(runs.flat(), "spam")];
    return [
      name,
      ...runs.map((results) => formatNumber(computeArea(results))),
      formatNumber(computeGeometricMean(runs)),
      `${countSpamVerdicts(ham)} / ${formatNumber(spam.length - countSpamVerdicts(spam))}`,
    ];
  });
  return formatTable(["(1-ROCA)%", ...STREAMS, "Geometric mean", "Good junked / spam not junked"], rows);
}

export async function measureAblation(): Promise<string> {
  return [...(hasAllCorpora ? [await measureOnFirstContact()] : []), await measureOnStreams()].join("\n\n");
}
