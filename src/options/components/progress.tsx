import { formatDuration } from "../../i18n/format.ts";
import { translate } from "../../i18n/translate.ts";
import type { JobProgress } from "../../protocol/training.ts";

interface ProgressBarProps {
  label: string;
  done: number;
  total: number;
  secondsLeft?: number;
  onCancel?(): void;
}

export function ProgressBar({ label, done, total, secondsLeft, onCancel }: ProgressBarProps) {
  return (
    <div class="progress">
      <p>
        {label}
        {secondsLeft !== undefined && (
          <span class="muted"> {translate("timeLeft", { time: formatDuration(secondsLeft) })}</span>
        )}
      </p>
      <div class="row">
        {total > 0 ? (
          <progress aria-label={label} value={done} max={total} />
        ) : (
          <progress key="busy" aria-label={label} />
        )}
        {onCancel && (
          <button type="button" onClick={onCancel}>
            {translate("cancel")}
          </button>
        )}
      </div>
    </div>
  );
}

const PHASE_KEYS = { listing: "phaseListing", reading: "phaseReading", building: "phaseBuilding" } as const;

export function TrainingProgress({ progress, onCancel }: { progress: JobProgress; onCancel(): void }) {
  const { kind, phase, done, total } = progress;
  const label = translate(PHASE_KEYS[phase], { done, total });
  return (
    <>
      <ProgressBar {...progress} label={label} onCancel={kind === "rebuild" ? undefined : onCancel} />
      {phase === "listing" && <p class="muted">{translate("syncTabNote")}</p>}
    </>
  );
}
