import { useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import { type KeywordRule, MAX_PHRASE_LENGTH } from "../../policy/settings.ts";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { VerdictChip } from "../../ui/components/verdict-chip.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { Card } from "../components/card.tsx";
import { Select, TextInput } from "../components/form-controls.tsx";
import { Table } from "../components/table.tsx";
import type { SectionProps } from "../section.ts";

const FIELD_KEYS = { subject: "fieldSubject", sender: "fieldSender", body: "fieldBody" } as const;

const getRuleKey = ({ field, phrase }: KeywordRule) => `${field} ${phrase}`;

export function KeywordRulesCard({ settings, updateSettings }: SectionProps) {
  const [draft, setDraft] = useState<KeywordRule>({ field: "subject", phrase: "", label: "spam" });
  const action = useAction();
  const replaceRule = (rule: KeywordRule, replacement: KeywordRule[]) =>
    updateSettings(({ rules }) => ({
      rules: [...rules.filter((other) => getRuleKey(other) !== getRuleKey(rule)), ...replacement],
    }));
  const addRule = async () => {
    const rule = { ...draft, phrase: draft.phrase.trim() };
    await replaceRule(rule, [rule]);
    return void setDraft({ ...draft, phrase: "" });
  };
  const fieldOptions = Object.entries(FIELD_KEYS).map(
    ([field, name]) => [field as KeywordRule["field"], translate(name)] as const,
  );
  const labelOptions = [
    ["spam", translate("spam")],
    ["ham", translate("good")],
  ] as const;
  const rows = settings.rules.map((rule) => ({
    key: getRuleKey(rule),
    cells: [
      rule.phrase,
      translate(FIELD_KEYS[rule.field]),
      <VerdictChip key="verdict" verdict={rule.label} />,
      <button
        key="remove"
        type="button"
        class="link"
        aria-label={`${translate("remove")}: ${rule.phrase}`}
        onClick={() => action.run(() => replaceRule(rule, []))}
      >
        {translate("remove")}
      </button>,
    ],
  }));
  const headings = [
    translate("rulePhrase"),
    translate("ruleField"),
    translate("verdict"),
    <span key="remove" class="visually-hidden">
      {translate("remove")}
    </span>,
  ];
  return (
    <Card title={translate("rulesTitle")} hint={translate("rulesHint")}>
      <form
        class="row fields"
        onSubmit={(event) => {
          event.preventDefault();
          action.run(addRule);
        }}
      >
        <TextInput
          label={translate("rulePhrase")}
          value={draft.phrase}
          maxLength={MAX_PHRASE_LENGTH}
          onInput={(phrase) => setDraft({ ...draft, phrase })}
        />
        <Select
          label={translate("ruleField")}
          value={draft.field}
          options={fieldOptions}
          onChange={(field) => setDraft({ ...draft, field })}
        />
        <Select
          label={translate("verdict")}
          value={draft.label}
          options={labelOptions}
          onChange={(label) => setDraft({ ...draft, label })}
        />
        <button type="submit" disabled={!draft.phrase.trim()}>
          {translate("add")}
        </button>
      </form>
      <ActionStatus action={action} />
      {rows.length > 0 && <Table label={translate("rulesTitle")} headings={headings} rows={rows} />}
    </Card>
  );
}
