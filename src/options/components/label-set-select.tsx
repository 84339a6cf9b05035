import { translate } from "../../i18n/translate.ts";
import { VERDICT_KEYS } from "../../i18n/verdict-text.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { Settings } from "../../policy/settings.ts";
import type { Verdict } from "../../policy/thresholds.ts";
import { Select } from "./form-controls.tsx";

/** Selects the junk label set or a category set. Renders nothing if there is no category set. */
export function LabelSetSelect({
  settings,
  ...selectProps
}: {
  settings: Settings;
  value: string;
  onChange(labelSetId: string): void;
}) {
  const categoryOptions = settings.categorySets.map(({ id, name }) => [id, name] as const);
  return (
    categoryOptions.length > 0 && (
      <Select
        label={translate("labelSet")}
        options={[[JUNK_LABEL_SET_ID, translate("junkSet")], ...categoryOptions]}
        {...selectProps}
      />
    )
  );
}

export function formatLabel({ categorySets }: Settings, labelSetId: string, label: string): string {
  if (labelSetId === JUNK_LABEL_SET_ID) return translate(VERDICT_KEYS[label as Verdict]);
  return (
    categorySets.find(({ id }) => id === labelSetId)?.categories.find(({ id }) => id === label)?.name ??
    translate("noCategory")
  );
}
