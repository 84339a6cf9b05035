import { runHoldout } from "../../test/harness/holdout-run.ts";
import { formatNumber } from "../report.ts";
import { loadRawCorpus } from "./local-mail.ts";
import { createRow, type Rows } from "./table.ts";

export async function* measureScenario(): Rows {
  const stream = await loadRawCorpus("modern");
  if (!stream) return;
  const { trainingSeconds, spamCount, hamCount, spamInJunkCount, hamInJunkCount, lostCount, duplicateCount } =
    await runHoldout(stream, {
      jit: false,
    });
  const spamSummary = `${spamInJunkCount} of ${spamCount} (${formatNumber((100 * spamInJunkCount) / spamCount)}%)`;
  yield createRow("From installing to having learned the first half", trainingSeconds, "s");
  yield { description: "Spam in Junk", measured: spamSummary };
  yield { description: "Good mail in Junk", measured: `${hamInJunkCount} of ${hamCount}` };
  yield createRow("Messages lost or duplicated", lostCount + duplicateCount);
}
