import type { ScoreExplanation } from "../classifier/types.ts";
import { formatLanguage, formatSigned } from "../i18n/format.ts";
import { METHOD_NAME_KEYS } from "../i18n/method-names.ts";
import { translate } from "../i18n/translate.ts";
import type { Explanation } from "../protocol/filtering.ts";
import { formatSignal } from "./signal-text.ts";

const VISIBLE_SIGNAL_COUNT = 4;
const MIN_REPORTED_SCORE_CHANGE = 1;

/** The language, the categories, and the signals and member contributions of the score, collapsed by default. */
export function ScoreDetails({
  explanation: { scoreExplanation, reason, entry, language, categories },
}: {
  explanation: Explanation;
}) {
  if (!scoreExplanation) return null;
  const loggedScore = entry?.score ?? scoreExplanation.score;
  return (
    <details class="score-details">
      <summary>{translate("popupDetails")}</summary>
      <dl>
        {language && <Definition name={translate("language")} value={formatLanguage(language)} />}
        {categories.map(({ set, category = translate("noCategory"), runnerUp }) => (
          <Definition
            key={set}
            name={set}
            value={runnerUp ? translate("categoryAndRunnerUp", { category, runnerUp }) : category}
          />
        ))}
      </dl>
      {reason.kind !== "score" && <p class="muted">{translate("scoreOverridden")}</p>}
      {reason.kind === "score" && Math.abs(loggedScore - scoreExplanation.score) > MIN_REPORTED_SCORE_CHANGE && (
        <p class="muted">{translate("scoreChanged", { score: formatSigned(loggedScore) })}</p>
      )}
      <SignalList signals={scoreExplanation.signals} />
      <section>
        <h2>{translate("contributionsTitle")}</h2>
        <ContributionBars
          rows={[
            ...scoreExplanation.contributions.map(({ member, contribution }) => ({
              name: translate(METHOD_NAME_KEYS[member as keyof typeof METHOD_NAME_KEYS]),
              logOdds: contribution,
            })),
            { name: translate("contributionsTotal"), logOdds: scoreExplanation.score, isTotal: true },
          ]}
        />
      </section>
    </details>
  );
}

function Definition({ name, value }: { name: string; value: string }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{value}</dd>
    </div>
  );
}

function SignalList({ signals }: Pick<ScoreExplanation, "signals">) {
  const rows = signals.map(({ signal, logOdds }) => ({ name: formatSignal(signal), logOdds }));
  const maxMagnitude = getMaxMagnitude(rows);
  if (rows.length === 0) return null;
  return (
    <section>
      <h2>{translate("signalsTitle")}</h2>
      <ContributionBars rows={rows.slice(0, VISIBLE_SIGNAL_COUNT)} maxMagnitude={maxMagnitude} />
      {rows.length > VISIBLE_SIGNAL_COUNT && (
        <details>
          <summary>{translate("signalsMore", { count: rows.length - VISIBLE_SIGNAL_COUNT })}</summary>
          <ContributionBars rows={rows.slice(VISIBLE_SIGNAL_COUNT)} maxMagnitude={maxMagnitude} />
        </details>
      )}
    </section>
  );
}

interface ContributionRow {
  name: string;
  logOdds: number;
  isTotal?: boolean;
}

/** At least 2, so that the bars stay short when every contribution is small. */
const getMaxMagnitude = (rows: ContributionRow[]) => Math.max(2, ...rows.map(({ logOdds }) => Math.abs(logOdds)));

/** A diverging bar chart: ham to the left, spam to the right. */
function ContributionBars({
  rows,
  maxMagnitude = getMaxMagnitude(rows),
}: {
  rows: ContributionRow[];
  maxMagnitude?: number;
}) {
  return (
    <ul class="contribution-bars">
      {rows.map(({ name, logOdds, isTotal }) => (
        <li key={name} class={isTotal ? "total" : undefined}>
          <span>{name}</span>
          <span class="bar-track" role="img" aria-label={translate(logOdds > 0 ? "indicatesSpam" : "indicatesHam")}>
            <span
              class={logOdds > 0 ? "spam" : "ham"}
              style={{ width: `${(50 * Math.abs(logOdds)) / maxMagnitude}%` }}
            />
          </span>
          <span class="bar-value">{formatSigned(logOdds)}</span>
        </li>
      ))}
    </ul>
  );
}
