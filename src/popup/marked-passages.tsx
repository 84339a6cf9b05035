import type { JunkLabel, MatchSpan } from "../classifier/types.ts";
import { translate } from "../i18n/translate.ts";
import type { Explanation } from "../protocol/filtering.ts";
import { listOrigins } from "../ui/reasons.ts";
import { splitAtSpans } from "./text-segments.ts";

const MAX_LISTED_ORIGIN_COUNT = 2;

function formatOrigin(label: string, sender: string | undefined): string {
  if (sender) return translate(label === "spam" ? "seenInSpamFrom" : "seenInGoodFrom", { sender });
  return translate(label === "spam" ? "seenInSpam" : "seenInGood");
}

/** The message's text, with the passages marked that the dictionaries hold, and whose mail they came from. */
export function MarkedPassages({ explanation: { message, scoreExplanation } }: { explanation: Explanation }) {
  if (!message || !scoreExplanation) return null;
  const { matchSpans } = scoreExplanation;
  const renderField = (field: MatchSpan["field"]) =>
    splitAtSpans(
      message[field],
      matchSpans.filter((span) => span.field === field),
    ).map(({ start, text, label, origin }) =>
      label ? (
        <mark key={start} class={label} title={formatOrigin(label, origin)}>
          {text}
        </mark>
      ) : (
        text
      ),
    );
  const renderLegend = (label: JunkLabel) =>
    matchSpans.some((span) => span.label === label) && (
      <mark class={label}>
        {formatOrigin(label, listOrigins(matchSpans, label).slice(0, MAX_LISTED_ORIGIN_COUNT).join(", "))}
      </mark>
    );
  return (
    <section>
      <h2 id="match-spans">{translate("matchSpansTitle")}</h2>
      {matchSpans.length > 0 ? (
        <p class="legend">
          {renderLegend("spam")} {renderLegend("ham")}
        </p>
      ) : (
        <p class="legend muted">{translate("matchSpansNone")}</p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable. */}
      <blockquote tabIndex={0} aria-labelledby="match-spans">
        <p class="subject">{renderField("subject")}</p>
        <p>{renderField("text")}</p>
      </blockquote>
    </section>
  );
}
