import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { JunkLabel } from "../../classifier/types.ts";
import { translate } from "../../i18n/translate.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { LogEntry } from "../../protocol/filtering.ts";
import type { ReviewCommand } from "../../protocol/review.ts";
import { ActionStatus } from "../../ui/components/notices.tsx";
import { Card } from "../components/card.tsx";
import { Select, TextInput } from "../components/form-controls.tsx";
import { ReviewTable } from "../review/review-table.tsx";
import { useReviewCommands } from "../review/use-review-commands.ts";
import { useReviewList } from "../review/use-review-list.ts";
import type { SectionProps } from "../section.ts";

/** An entry is marked as reviewed after it has been visible for this long. */
const MARK_REVIEWED_DELAY_MS = 2_000;

const labelAs =
  (label: JunkLabel) =>
  (fingerprints: string[]): ReviewCommand => ({ kind: "label", label, fingerprints });
const moveBack = (fingerprints: string[]): ReviewCommand => ({ kind: "undoMoves", target: { fingerprints } });

const ROW_COMMANDS = [
  { key: "g", name: "markGood", create: labelAs("ham") },
  { key: "s", name: "markSpam", create: labelAs("spam") },
  { key: "m", name: "undoMove", create: moveBack },
] as const;

export function Review({ folders }: SectionProps) {
  const [view, setView] = useState<"review" | "log">("review");
  const [search, setSearch] = useState("");
  const [checked, setChecked] = useState<ReadonlySet<string>>(new Set());
  const probableHam = useReviewList("probablyHam", search);
  const verdicts = useReviewList(view, search);
  const commands = useReviewCommands((entries) => {
    for (const list of [probableHam, verdicts]) list.updateEntries(entries);
  });
  useMarkReviewed(verdicts.entries);

  const shown = new Set([...probableHam.entries, ...verdicts.entries].map(({ fingerprint }) => fingerprint));
  const selected = [...checked].filter((fingerprint) => shown.has(fingerprint));
  const select = (fingerprints: string[], isSelected: boolean) =>
    setChecked(
      new Set(isSelected ? [...checked, ...fingerprints] : selected.filter((other) => !fingerprints.includes(other))),
    );
  const run = (command: ReviewCommand) => {
    setChecked(new Set());
    return commands.run(command);
  };

  const handleKeyDown = (event: KeyboardEvent) => {
    const target = event.target as Element;
    if (event.altKey || target.matches("input:not([type=checkbox]), select")) return;
    const [key, hasModifier] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    const row = target.closest("tr");
    const rowDelta = { arrowdown: 1, arrowup: -1 }[key];
    const focused = row?.querySelector<HTMLElement>("[data-fingerprint]")?.dataset.fingerprint;
    const fingerprints = selected.length > 0 ? selected : focused ? [focused] : [];
    const command = ROW_COMMANDS.find((candidate) => candidate.key === key);
    if (hasModifier ? key === "z" && !event.shiftKey : key === "u") commands.revert();
    else if (hasModifier) return;
    else if (row && rowDelta) row.closest("table")?.rows[row.rowIndex + rowDelta]?.querySelector("input")?.focus();
    else if (!command || fingerprints.length === 0) return;
    else if (!event.repeat) run(command.create(fingerprints));
    event.preventDefault();
  };
  // On the document, because a button that a command disables or removes loses the focus.
  useLayoutEffect(() => {
    document.addEventListener("keydown", handleKeyDown);
    return () => document.removeEventListener("keydown", handleKeyDown);
  });

  const renderRescueButtons = ({ fingerprint, secondOpinionReason }: LogEntry) =>
    secondOpinionReason &&
    ROW_COMMANDS.slice(0, 2).map(({ key, name, create }) => (
      <button key={key} type="button" class="compact" onClick={() => commands.run(create([fingerprint]))}>
        {translate(name)}
      </button>
    ));
  const renderBatchButton = ({ move }: LogEntry) =>
    view === "log" &&
    move?.undone === false && (
      <button
        type="button"
        class="link small"
        onClick={() => run({ kind: "undoMoves", target: { batchId: move.batchId } })}
      >
        {translate("undoBatch")}
      </button>
    );
  const tableProps = { folders, selection: checked, onSelect: select };
  const viewOptions = [
    ["review", translate("viewReview")],
    ["log", translate("viewLog")],
  ] as const;
  return (
    <div class={view === "log" ? "review log" : "review"}>
      <div class="card">
        <div class="row fields">
          <Select label={translate("show")} value={view} options={viewOptions} onChange={setView} />
          <TextInput type="search" label={translate("search")} value={search} onInput={setSearch} />
        </div>
        <div class="row">
          {ROW_COMMANDS.map(({ key, name, create }) => (
            <button
              key={key}
              type="button"
              disabled={selected.length === 0}
              aria-keyshortcuts={key}
              onClick={() => run(create(selected))}
            >
              {translate(name)}
            </button>
          ))}
          <button
            type="button"
            disabled={!commands.canRevert}
            aria-keyshortcuts="u Control+z"
            onClick={commands.revert}
          >
            {translate("undoLast")}
          </button>
        </div>
        <p class="muted small">{translate("reviewKeys")}</p>
        <ActionStatus action={commands.action} />
      </div>
      {probableHam.entries.length > 0 && (
        <Card title={translate("probablyGoodTitle")} hint={translate("probablyGoodHint")}>
          <ReviewTable
            {...tableProps}
            label={translate("probablyGoodTitle")}
            list={probableHam}
            renderActions={renderRescueButtons}
          />
        </Card>
      )}
      {(probableHam.query.value || probableHam.query.errorMessage) && (
        <Card title={translate("ownVerdictsTitle")}>
          <ReviewTable
            {...tableProps}
            label={translate("ownVerdictsTitle")}
            emptyText={translate(search ? "searchNone" : "reviewNone")}
            list={verdicts}
            renderFooter={renderBatchButton}
          />
        </Card>
      )}
    </div>
  );
}

/** Marks visible moves as reviewed. A held message is not marked, because it needs the user's decision. */
function useMarkReviewed(entries: readonly LogEntry[]): void {
  const unreviewed = entries.filter(({ reviewed, move }) => !reviewed && move).map(({ fingerprint }) => fingerprint);
  const serializedFingerprints = JSON.stringify(unreviewed);
  useEffect(() => {
    const fingerprints: string[] = JSON.parse(serializedFingerprints);
    const timer = setTimeout(
      () => document.hidden || !fingerprints.length || sendRequest("markReviewed", { fingerprints }),
      MARK_REVIEWED_DELAY_MS,
    );
    return () => clearTimeout(timer);
  }, [serializedFingerprints]);
}
