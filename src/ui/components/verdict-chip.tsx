import { translate } from "../../i18n/translate.ts";
import { VERDICT_KEYS } from "../../i18n/verdict-text.ts";
import type { Verdict } from "../../policy/thresholds.ts";

export function VerdictChip({ verdict }: { verdict: Verdict }) {
  return <span class={`chip ${verdict}`}>{translate(VERDICT_KEYS[verdict])}</span>;
}
