import { getMinThresholdForSize } from "../../classifier/training/threshold-calibration.ts";
import { formatPercent } from "../../i18n/format.ts";
import { translate } from "../../i18n/translate.ts";
import { getThresholds, STRICTNESSES, type Strictness } from "../../policy/thresholds.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { TrainingStatus } from "../../protocol/training.ts";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { useQuery } from "../../ui/hooks/use-query.ts";
import { Card } from "../components/card.tsx";
import type { SectionProps } from "../section.ts";

const THRESHOLD_EPSILON = 0.001;
const STRICTNESS_KEYS = {
  safest: "strictnessSafest",
  careful: "strictnessCareful",
  balanced: "strictnessBalanced",
  strict: "strictnessStrict",
  strictest: "strictnessStrictest",
} as const;

export function StrictnessCard({ settings, updateSettings, status }: SectionProps & { status: TrainingStatus }) {
  const scores = useQuery(() => sendRequest("getValidationScores"), [status.progress === undefined]).value;
  const action = useAction();
  const isRaised =
    status.minSpamThreshold >
    getThresholds("balanced", getMinThresholdForSize(status.exampleCounts)).spam + THRESHOLD_EPSILON;
  const formatEffect = (strictness: Strictness) => {
    const countAboveThreshold = (values: number[]) =>
      values.filter((score) => score >= getThresholds(strictness, status.minSpamThreshold).spam).length;
    if (!scores?.ham.length) return "";
    const { ham, spam } = scores;
    return translate("strictnessEffect", {
      spamRecall: formatPercent(countAboveThreshold(spam) / spam.length),
      falsePositiveCount: countAboveThreshold(ham),
      hamCount: ham.length,
    });
  };
  return (
    <Card
      title={translate("strictnessTitle")}
      hint={translate(scores?.ham.length ? "strictnessHint" : "strictnessNoScores")}
    >
      <div role="radiogroup" aria-label={translate("strictnessTitle")} class="strictness-options">
        {STRICTNESSES.map((strictness) => (
          <label key={strictness}>
            <input
              type="radio"
              name="strictness"
              value={strictness}
              checked={settings.strictness === strictness}
              onChange={() => action.run(() => updateSettings(() => ({ strictness })))}
            />
            <strong>{translate(STRICTNESS_KEYS[strictness])}</strong>
            <span class="muted">{formatEffect(strictness)}</span>
          </label>
        ))}
      </div>
      {isRaised && <p class="muted">{translate("strictnessRaised")}</p>}
      <ActionStatus action={{ ...action, isRunning: false }} />
    </Card>
  );
}
