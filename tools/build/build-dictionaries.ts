// npm run dictionaries: rebuilds dictionaries/ from its samples and from the public sets that may be used for it.
import { writeFileSync } from "node:fs";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { buildLanguageLists } from "./dictionaries/languages.ts";
import { buildPreloadedDictionaries } from "./dictionaries/preloaded.ts";
import { buildPretrainedModel, loadTrainingTexts } from "./dictionaries/pretrained.ts";
import { readSamples } from "./dictionaries/samples.ts";

/** Every ham sample at this interval is held out. No model learns it, and each user's threshold is checked on it. */
const VALIDATION_INTERVAL = 8;

const samples = await readSamples("dictionaries/samples");
const validationSamples = samples.filter(({ label }, index) => label === "ham" && index % VALIDATION_INTERVAL === 0);
const trainingSamples = samples.filter((sample) => !validationSamples.includes(sample));
const languages = await buildLanguageLists(trainingSamples);
const assets = { ...(await loadNodeAssets()), languages };

const files = {
  "languages.txt": languages,
  "pretrained.txt": buildPretrainedModel(assets, await loadTrainingTexts(trainingSamples)),
  "preloaded.json": buildPreloadedDictionaries(trainingSamples),
  "validation.json": `[\n${validationSamples.map(({ message }) => JSON.stringify({ ...message, layout: "" })).join(",\n")}\n]\n`,
};
for (const [name, content] of Object.entries(files)) writeFileSync(`dictionaries/${name}`, content);
