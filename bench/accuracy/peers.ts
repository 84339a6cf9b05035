import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { LabeledScore } from "../../src/evaluation/metrics/roc.ts";
import { getCorpusDirectory } from "../corpora.ts";
import { runStream } from "../sets.ts";

export const OWN_NAME = "LZ Spam Filter";
const PEERS = { Thunderbird: "thunderbird", bogofilter: "bogofilter", CRM114: "crm114" };

/** Each filter's scores on a stream, ours first. The peers' come with the corpus. */
export async function getScoresByFilter(set: string): Promise<Map<string, LabeledScore[]>> {
  const scores = new Map<string, LabeledScore[]>([[OWN_NAME, await runStream(set)]]);
  for (const [name, file] of Object.entries(PEERS)) {
    const path = join(getCorpusDirectory(set) as string, "peers", `${file}.scores`);
    if (!existsSync(path)) continue;
    const lines = readFileSync(path, "utf8").trim().split("\n");
    scores.set(
      name,
      lines.map((line) => line.split(" ")).map(([label = "", score]) => ({ label, score: Number(score) })),
    );
  }
  return scores;
}
