import { translate } from "../../i18n/translate.ts";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { Card } from "../components/card.tsx";
import { Checkbox } from "../components/form-controls.tsx";
import type { SectionProps } from "../section.ts";

export function NewMailAlertsCard({ settings, updateSettings }: SectionProps) {
  const action = useAction();
  return (
    <Card title={translate("alertsTitle")} hint={translate("alertsHint")}>
      <Checkbox
        label={translate("alertsEnable")}
        checked={settings.announceHam}
        onChange={(announceHam) => action.run(() => updateSettings(() => ({ announceHam })))}
      />
      <ActionStatus action={{ ...action, isRunning: false }} />
    </Card>
  );
}
