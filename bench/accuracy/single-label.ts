// What one label does to the rest of a spam campaign. A campaign is the spam of `phishing` with one opening text.
import { deduplicate } from "../../src/evaluation/dataset.ts";
import { restoreModel, trainModel } from "../../src/evaluation/model-adapter.ts";
import { groupBy } from "../../src/lib/collections.ts";
import { formatTable } from "../report.ts";
import { assets, hasAllCorpora, loadSet } from "../sets.ts";

const PREFIX_LENGTH = 80;
const VERDICTS = ["spam", "unsure", "ham"];

export async function measureSingleLabel(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const snapshot = (await trainModel(assets, await loadSet("modern"), ["ham", "spam"])).serialize();
  const messages = deduplicate(await loadSet("phishing")).map(({ message }) => message);
  const campaigns = [
    ...groupBy(
      messages.filter(({ text }) => text.length >= PREFIX_LENGTH),
      ({ text }) => text.replace(/\d/g, "").slice(0, PREFIX_LENGTH),
    ).values(),
  ];
  const rows = [undefined, "spam", "ham"].map((label) => {
    const verdicts = campaigns.flatMap(([first, ...others]) => {
      if (!first || others.length === 0) return [];
      const model = restoreModel(assets, snapshot, false);
      if (label) model.learn(first, label);
      return others.map((message) => model.classify(message).verdict);
    });
    const counts = VERDICTS.map((expected) => String(verdicts.filter((verdict) => verdict === expected).length));
    return [label ? `Labelled ${label}` : "Not labelled", ...counts];
  });
  return formatTable(["The campaign's first message", "Others: spam", "Unsure", "Good"], rows);
}
