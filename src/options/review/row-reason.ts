import { translate } from "../../i18n/translate.ts";
import { formatReason } from "../../i18n/verdict-text.ts";
import { formatWarning } from "../../i18n/warning-text.ts";
import type { LogEntry } from "../../protocol/filtering.ts";
import type { RowDetails } from "../../protocol/review.ts";
import { selectReasons } from "../../ui/reasons.ts";

const MAX_SENTENCE_COUNT = 2;
/** The sentences that would be the same for many rows, and the label whose passage replaces each. */
const GENERIC_KEYS: Partial<Record<string, "spam" | "ham">> = { whyLikeSpam: "spam", whyLikeGoodMail: "ham" };

/** Says what is particular to this message. Without `details`, it says only where the verdict came from. */
export function formatRowReason(entry: LogEntry, details: RowDetails | undefined): string {
  const { secondOpinionReason } = entry;
  const summary = secondOpinionReason ? ({ verdict: "ham", reason: secondOpinionReason } as const) : entry;
  if (!details || summary.reason.kind === "user") return formatReason(summary);
  const { warnings, scoreExplanation, passages } = details;
  const reasons =
    scoreExplanation && summary.reason.kind === "score" ? selectReasons(scoreExplanation, summary.verdict) : [];
  const sentences = reasons.map(({ key, sender = "" }) => {
    const label = GENERIC_KEYS[key];
    const passage = label && passages[label];
    if (!passage) return translate(key, { sender });
    return translate(label === "spam" ? "whySpamPassage" : "whyGoodPassage", { passage });
  });
  const particulars = [...warnings.slice(0, 1).map(formatWarning), ...sentences].slice(
    0,
    MAX_SENTENCE_COUNT - (entry.hold ? 1 : 0),
  );
  if (particulars.length === 0) return formatReason(summary);
  return formatReason(
    summary,
    particulars.reduce((first, second) => translate("twoSentences", { first, second })),
  );
}
