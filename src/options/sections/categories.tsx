import { useState } from "preact/hooks";
import { formatCount } from "../../i18n/format.ts";
import { translate } from "../../i18n/translate.ts";
import { changeCategorySource } from "../../policy/categories.ts";
import { type Category, type CategorySet, MAX_CATEGORIES_IN_SET, MAX_CATEGORY_SETS } from "../../policy/settings.ts";
import { TAG_PREFIX } from "../../policy/tags.ts";
import { sendRequest } from "../../protocol/client.ts";
import { ConfirmDialog } from "../../ui/components/confirm-dialog.tsx";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { createWarningResult, useAction } from "../../ui/hooks/use-action.ts";
import { usePolling, useQuery } from "../../ui/hooks/use-query.ts";
import { Card } from "../components/card.tsx";
import { Checkbox, Select, TextInput } from "../components/form-controls.tsx";
import { TrainingProgress } from "../components/progress.tsx";
import { Table } from "../components/table.tsx";
import { createFolderOptions, formatFolderName, isHamFolder } from "../folder-names.ts";
import type { SectionProps } from "../section.ts";

const MAX_NAME_LENGTH = 60;
const NEW_SET_ID = "";

type Option = readonly [value: string, name: string];

/** Each value is a `Category["examples"]` as JSON. */
function createSourceOptions(folders: SectionProps["folders"], tags: { key: string; tag: string }[]): Option[] {
  return [
    ...createFolderOptions(folders.filter((item) => isHamFolder(item) && item.kind !== "inbox")).map(
      ([folderId, name]) => [JSON.stringify({ folderId }), name] as const,
    ),
    ...tags
      .filter(({ key }) => !key.startsWith(TAG_PREFIX))
      .map(({ key, tag }) => [JSON.stringify({ tag: key }), translate("tagNamed", { tag })] as const),
  ];
}

/** A stored value, such as a deleted folder, may be missing from `options`. */
function includeOption(options: readonly Option[], value: string, name: string): readonly Option[] {
  return options.some(([other]) => other === value) ? options : [[value, name], ...options];
}

export function Categories(props: SectionProps) {
  const { settings, folders, updateSettings } = props;
  const status = useQuery(() => sendRequest("getTrainingStatus"), [settings]);
  usePolling(status, status.value?.progress ? 300 : 2_000);
  const tags = useQuery(() => messenger.messages.tags.list()).value ?? [];
  const action = useAction();
  const [categoryToDelete, setCategoryToDelete] = useState<Category>();
  const replaceCategory = (id: string, getReplacement: (category: Category) => Category[]) =>
    action.run(() =>
      updateSettings(({ categorySets }) => ({
        categorySets: categorySets
          .map((set) => ({
            ...set,
            categories: set.categories.flatMap((item) => (item.id === id ? getReplacement(item) : item)),
          }))
          .filter(({ categories }) => categories.length > 0),
      })),
    );
  const destinationOptions = [
    ["", translate("categoryStays")] as const,
    ...createFolderOptions(folders.filter((item) => isHamFolder(item) && item.kind !== "inbox")),
  ];
  const sourceOptions = createSourceOptions(folders, tags);
  const hasSeveralAccounts = folders.some(({ accountId }) => accountId !== folders[0]?.accountId);
  const createRow = (set: CategorySet, category: Category) => {
    const { id, name, examples, moveToFolderId = "", movesAcrossAccounts = false } = category;
    const source = JSON.stringify(examples);
    const sourceName =
      "tag" in examples
        ? translate("tagNamed", { tag: tags.find(({ key }) => key === examples.tag)?.tag ?? name })
        : formatFolderName(folders, examples.folderId);
    const setSource = (json: string) => replaceCategory(id, (item) => [changeCategorySource(item, JSON.parse(json))]);
    const setDestination = (folderId: string) =>
      replaceCategory(id, (item) => [{ ...item, moveToFolderId: folderId || undefined, movesAcrossAccounts: false }]);
    return {
      key: id,
      cells: [
        name,
        <div key="source" class="row unwrapped">
          <Select
            label={translate("categorySource", { name })}
            value={source}
            options={includeOption(sourceOptions, source, sourceName)}
            onChange={setSource}
          />
          {`(${formatCount(status.value?.categoryExampleCounts[set.id]?.[id] ?? 0)})`}
        </div>,
        <div key="move">
          <Select
            label={`${translate("categoryMoves")}: ${name}`}
            value={moveToFolderId}
            options={includeOption(destinationOptions, moveToFolderId, formatFolderName(folders, moveToFolderId))}
            onChange={setDestination}
          />
          {moveToFolderId && hasSeveralAccounts && (
            <Checkbox
              label={translate("categoryAcrossAccounts")}
              checked={movesAcrossAccounts}
              onChange={(isChecked) => replaceCategory(id, (item) => [{ ...item, movesAcrossAccounts: isChecked }])}
            />
          )}
        </div>,
        <button
          key="remove"
          type="button"
          aria-label={`${translate("remove")}: ${name}`}
          onClick={() => setCategoryToDelete(category)}
        >
          {translate("remove")}
        </button>,
      ],
    };
  };
  const handleDialogClose = (isConfirmed: boolean) => {
    if (isConfirmed && categoryToDelete) replaceCategory(categoryToDelete.id, () => []);
    setCategoryToDelete(undefined);
  };
  return (
    <>
      <NewCategoryForm {...props} sourceOptions={sourceOptions} />
      {status.value?.progress && (
        <TrainingProgress progress={status.value.progress} onCancel={() => sendRequest("cancelTraining")} />
      )}
      <ActionStatus action={action} />
      {settings.categorySets.map((set) => (
        <Card key={set.id} title={set.name}>
          <Table
            label={set.name}
            headings={[
              translate("categoryName"),
              translate("examples"),
              translate("categoryMoves"),
              <span key="remove" class="visually-hidden">
                {translate("remove")}
              </span>,
            ]}
            rows={set.categories.map((category) => createRow(set, category))}
          />
        </Card>
      ))}
      <Card title={translate("language")}>
        <Checkbox
          label={translate("tagLanguage")}
          checked={settings.tagLanguage}
          onChange={(tagLanguage) => action.run(() => updateSettings(() => ({ tagLanguage })))}
        />
      </Card>
      {categoryToDelete && (
        <ConfirmDialog
          title={translate("removeCategoryQuestion", { name: categoryToDelete.name })}
          detail={translate("removeCategoryDetail")}
          confirmLabel={translate("remove")}
          onClose={handleDialogClose}
        />
      )}
    </>
  );
}

function NewCategoryForm({ settings, updateSettings, sourceOptions }: SectionProps & { sourceOptions: Option[] }) {
  const { categorySets } = settings;
  const [name, setName] = useState("");
  const [selectedSource, setSelectedSource] = useState<string>();
  const [selectedSetId, setSelectedSetId] = useState<string>();
  const [newSetName, setNewSetName] = useState(categorySets.length > 0 ? "" : translate("defaultSetName"));
  const source = selectedSource ?? sourceOptions[0]?.[0] ?? "";
  const set = categorySets.find(({ id }) => id === (selectedSetId ?? categorySets.at(-1)?.id));
  const action = useAction();
  const addCategory = async () => {
    if (set ? set.categories.length >= MAX_CATEGORIES_IN_SET : categorySets.length >= MAX_CATEGORY_SETS) {
      return createWarningResult(
        translate("categoryLimit", { sets: MAX_CATEGORY_SETS, categories: MAX_CATEGORIES_IN_SET }),
      );
    }
    const category: Category = { id: crypto.randomUUID(), name: name.trim(), examples: JSON.parse(source) };
    await updateSettings(({ categorySets: currentSets }) => ({
      categorySets: set
        ? currentSets.map((item) =>
            item.id === set.id ? { ...item, categories: [...item.categories, category] } : item,
          )
        : [...currentSets, { id: crypto.randomUUID(), name: newSetName.trim(), categories: [category] }],
    }));
    setName("");
    setNewSetName("");
    return void setSelectedSetId(undefined);
  };
  const setOptions = [
    ...categorySets.map((item) => [item.id, item.name] as const),
    [NEW_SET_ID, translate("newSet")] as const,
  ];
  return (
    <Card title={translate("newCategoryTitle")} hint={translate("categoriesHint")}>
      <form
        class="row fields"
        onSubmit={(event) => {
          event.preventDefault();
          action.run(addCategory);
        }}
      >
        <TextInput label={translate("categoryName")} value={name} maxLength={MAX_NAME_LENGTH} onInput={setName} />
        <Select label={translate("examples")} value={source} options={sourceOptions} onChange={setSelectedSource} />
        {categorySets.length > 0 && (
          <Select
            label={translate("labelSet")}
            value={set?.id ?? NEW_SET_ID}
            options={setOptions}
            onChange={setSelectedSetId}
          />
        )}
        {!set && (
          <TextInput
            label={translate("setName")}
            value={newSetName}
            maxLength={MAX_NAME_LENGTH}
            onInput={setNewSetName}
          />
        )}
        <button type="submit" class="primary" disabled={!name.trim() || !source || !(set || newSetName.trim())}>
          {translate("add")}
        </button>
      </form>
      <ActionStatus action={action} />
    </Card>
  );
}
