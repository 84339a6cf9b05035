import { useId, useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import { addListEntries, type ListName } from "../../policy/lists/matcher.ts";
import { decodeList, parseList } from "../../policy/lists/parser.ts";
import { MAX_LIST_ENTRIES } from "../../policy/settings.ts";
import { sendRequest } from "../../protocol/client.ts";
import { ProviderDialog } from "../../ui/components/confirm-dialog.tsx";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { type ActionResult, createSuccessResult, createWarningResult, useAction } from "../../ui/hooks/use-action.ts";
import { KeywordRulesCard } from "../cards/keyword-rules.tsx";
import { Card } from "../components/card.tsx";
import { Checkbox, FileButton, TextInput } from "../components/form-controls.tsx";
import type { SectionProps } from "../section.ts";

const MAX_VISIBLE_ENTRY_COUNT = 100;
const MAX_VISIBLE_ERROR_COUNT = 5;
const MAX_FILE_BYTES = 20_000_000;

export function Lists(props: SectionProps) {
  const { settings, updateSettings } = props;
  const action = useAction();
  const renderTrustCheckbox = (name: "trustContacts" | "trustCorrespondents" | "rescueTrustedSenders") => (
    <Checkbox
      label={translate(name)}
      checked={settings[name]}
      onChange={(checked) => action.run(() => updateSettings(() => ({ [name]: checked })))}
    />
  );
  return (
    <>
      <p class="muted">{translate("listsOrder")}</p>
      <div class="columns">
        <SenderList {...props} list="allow" />
        <SenderList {...props} list="block" />
      </div>
      <Card title={translate("trustTitle")} hint={translate("trustHint")}>
        {renderTrustCheckbox("trustContacts")}
        {renderTrustCheckbox("trustCorrespondents")}
        {renderTrustCheckbox("rescueTrustedSenders")}
        <ActionStatus action={{ ...action, isRunning: false }} />
      </Card>
      <KeywordRulesCard {...props} />
    </>
  );
}

function SenderList({ list, settings, updateSettings, searchParams }: SectionProps & { list: ListName }) {
  const id = useId();
  const [inputText, setInputText] = useState("");
  const [search, setSearch] = useState("");
  const [providers, setProviders] = useState(() => parseList(searchParams.get(list) ?? "").entries);
  const action = useAction();
  const saveEntries = (entries: string[]) => updateSettings((current) => addListEntries(current, list, entries));
  const addEntries = async (listText: string, isFromInput: boolean): Promise<ActionResult> => {
    const { entries, rejected } = parseList(listText);
    if (new Set([...settings[list], ...entries]).size > MAX_LIST_ENTRIES)
      return createWarningResult(translate("listTooLong", { count: MAX_LIST_ENTRIES }));
    const publicProviders = new Set(await sendRequest("filterPublicProviders", { entries }));
    await saveEntries(entries.filter((entry) => !publicProviders.has(entry)));
    setProviders([...publicProviders]);
    if (isFromInput) setInputText(rejected.map((invalidEntry) => invalidEntry.text).join("\n"));
    const addedMessage = translate("listAdded", { count: entries.length - publicProviders.size });
    if (rejected.length === 0) return createSuccessResult(addedMessage);
    const errors = rejected
      .slice(0, MAX_VISIBLE_ERROR_COUNT)
      .map((invalidEntry) => translate("listLine", { ...invalidEntry }))
      .join("; ");
    return createWarningResult(`${addedMessage} ${translate("listRejected", { count: rejected.length, errors })}`);
  };
  const addFile = (file: File) =>
    action.run(async () =>
      file.size > MAX_FILE_BYTES
        ? createWarningResult(translate("listTooLong", { count: MAX_LIST_ENTRIES }))
        : addEntries(decodeList(new Uint8Array(await file.arrayBuffer())), false),
    );
  const handleDialogClose = (isConfirmed: boolean) => {
    if (isConfirmed) action.run(() => saveEntries(providers));
    setProviders([]);
    history.replaceState(null, "", "#lists");
  };
  const removeEntry = (entry: string) =>
    action.run(() => updateSettings((current) => ({ [list]: current[list].filter((other) => other !== entry) })));
  const matchingEntries = settings[list].filter((entry) => entry.includes(search.trim().toLowerCase()));
  return (
    <Card title={translate(list === "allow" ? "allowTitle" : "blockTitle", { count: settings[list].length })}>
      <label for={id} class="muted">
        {translate("listHint")}
      </label>
      <textarea
        id={id}
        name={list}
        rows={3}
        spellcheck={false}
        value={inputText}
        onInput={(event) => setInputText(event.currentTarget.value)}
      />
      <div class="row">
        <button
          type="button"
          disabled={!inputText.trim()}
          onClick={() => action.run(() => addEntries(inputText, true))}
        >
          {translate("add")}
        </button>
        <FileButton label={translate("listFromFile")} onFile={addFile} />
      </div>
      <ActionStatus action={action} />
      {(search || settings[list].length > 10) && (
        <TextInput type="search" label={translate("search")} value={search} onInput={setSearch} />
      )}
      <ul class="entries">
        {matchingEntries
          .slice(-MAX_VISIBLE_ENTRY_COUNT)
          .reverse()
          .map((entry) => (
            <li key={entry}>
              <span class="truncated">{entry}</span>
              <button
                type="button"
                class="link"
                aria-label={`${translate("remove")}: ${entry}`}
                onClick={() => removeEntry(entry)}
              >
                {translate("remove")}
              </button>
            </li>
          ))}
      </ul>
      {matchingEntries.length > MAX_VISIBLE_ENTRY_COUNT && (
        <p class="muted">{translate("listMore", { count: matchingEntries.length - MAX_VISIBLE_ENTRY_COUNT })}</p>
      )}
      {providers.length > 0 && (
        <ProviderDialog
          list={list}
          domain={providers.slice(0, 10).join(", ") + (providers.length > 10 ? "…" : "")}
          onClose={handleDialogClose}
        />
      )}
    </Card>
  );
}
