import { translate } from "../i18n/translate.ts";
import { formatReason, VERDICT_KEYS } from "../i18n/verdict-text.ts";
import { formatWarning } from "../i18n/warning-text.ts";
import type { Explanation } from "../protocol/filtering.ts";
import { selectReasons } from "../ui/reasons.ts";

const AUTHENTICATION_KEYS = {
  passed: "authenticationPassed",
  failed: "authenticationFailed",
  unconfirmed: "authenticationUnconfirmed",
  unknown: "authenticationUnknown",
} as const;

/** The verdict, the warnings, the sender's authentication and the main reasons. */
export function VerdictSummary({ explanation }: { explanation: Explanation }) {
  const { verdict, reason, warnings = [], authentication, message, scoreExplanation } = explanation;
  const reasons =
    verdict && scoreExplanation && reason.kind === "score" ? selectReasons(scoreExplanation, verdict) : [];
  const address = message?.from.address;
  return (
    <>
      <header class={verdict ?? "info"}>
        <h1>{translate(verdict ? VERDICT_KEYS[verdict] : "notScored")}</h1>
        <p>{formatReason(explanation)}</p>
      </header>
      {warnings.length > 0 && (
        <section class="warnings spam">
          <h2>{translate("warningTitle")}</h2>
          {warnings.map((warning) => (
            <p key={warning.kind}>{formatWarning(warning)}</p>
          ))}
        </section>
      )}
      {authentication && address && (
        <p class="authentication">
          {translate(AUTHENTICATION_KEYS[authentication], { domain: address.slice(address.lastIndexOf("@") + 1) })}
        </p>
      )}
      {reasons.length > 0 && (
        <ul class="reasons">
          {reasons.map(({ key, sender = "" }) => (
            <li key={key}>{translate(key, { sender })}</li>
          ))}
        </ul>
      )}
    </>
  );
}
