import type { ComponentChildren } from "preact";
import { formatTime } from "../../i18n/format.ts";
import { translate } from "../../i18n/translate.ts";
import type { FolderView, LogEntry } from "../../protocol/filtering.ts";
import { QueryBoundary } from "../../ui/components/notices.tsx";
import { VerdictChip } from "../../ui/components/verdict-chip.tsx";
import { Checkbox } from "../components/form-controls.tsx";
import { MessageLink } from "../components/message-link.tsx";
import { Table } from "../components/table.tsx";
import { formatMoveFolders } from "../folder-names.ts";
import { formatRowReason } from "./row-reason.ts";
import { type ReviewList, useRowDetails } from "./use-review-list.ts";

interface ReviewTableProps {
  label: string;
  emptyText?: string;
  list: ReviewList;
  folders: FolderView[];
  selection: ReadonlySet<string>;
  onSelect(fingerprints: string[], isSelected: boolean): void;
  /** The buttons beside a row's verdict. */
  renderActions?(entry: LogEntry): ComponentChildren;
  /** The line below a row's reason. */
  renderFooter?(entry: LogEntry): ComponentChildren;
}

/** Every row has the same height, whatever it shows, so that neither its details nor a command shift the others. */
export function ReviewTable(props: ReviewTableProps) {
  const { label, emptyText, list, folders, selection, onSelect, renderActions, renderFooter } = props;
  const fingerprints = list.entries.map(({ fingerprint }) => fingerprint);
  const detailsByFingerprint = useRowDetails(fingerprints);

  const createRow = (entry: LogEntry) => {
    const { fingerprint, subject, sender, move, secondOpinionReason } = entry;
    const details = detailsByFingerprint[fingerprint] ?? undefined;
    const senderText = details?.senderName ? `${details.senderName} <${sender}>` : sender;
    const reason = formatRowReason(entry, details);
    const moveText =
      move && (move.undone ? translate("movedBack") : translate("movedFromTo", formatMoveFolders(folders, move)));
    return {
      key: fingerprint,
      cells: [
        <span key="select" data-fingerprint={fingerprint}>
          <Checkbox
            hideLabel
            label={subject || translate("noSubject")}
            checked={selection.has(fingerprint)}
            onChange={(checked) => onSelect([fingerprint], checked)}
          />
        </span>,
        <div key="message" class="row-content">
          <div class="truncated">
            <MessageLink {...{ fingerprint, subject }} />
          </div>
          <div class="truncated" title={senderText}>
            {senderText}
          </div>
          <div class="clamped muted small">{details?.snippet}</div>
        </div>,
        <div key="verdict" class="row-content">
          <div class="row-verdict">
            {!secondOpinionReason && <VerdictChip verdict={entry.verdict} />}
            {renderActions?.(entry)}
            <span class="muted small" title={moveText}>
              {moveText}
            </span>
          </div>
          <div class="clamped small reason" title={reason}>
            {reason}
          </div>
          {renderFooter?.(entry)}
        </div>,
        formatTime(entry.time),
      ],
    };
  };

  const selectAllCheckbox = (
    <Checkbox
      hideLabel
      label={translate("selectAll")}
      checked={fingerprints.every((fingerprint) => selection.has(fingerprint))}
      onChange={(checked) => onSelect(fingerprints, checked)}
    />
  );
  const headings = [selectAllCheckbox, translate("message"), translate("verdict"), translate("when")];
  return (
    <QueryBoundary query={list.query}>
      {({ hasMore }) => (
        <>
          {list.entries.length === 0 ? (
            <p class="muted">{emptyText}</p>
          ) : (
            <Table label={label} headings={headings} rows={list.entries.map(createRow)} />
          )}
          {hasMore && (
            <button type="button" onClick={list.showMore}>
              {translate("showMore")}
            </button>
          )}
        </>
      )}
    </QueryBoundary>
  );
}
