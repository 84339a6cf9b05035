import { useState } from "preact/hooks";
import { translate } from "../../i18n/translate.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { NoiseCandidate } from "../../protocol/training.ts";
import { ActionStatus, Notice, QueryBoundary } from "../../ui/components/notices.tsx";
import { VerdictChip } from "../../ui/components/verdict-chip.tsx";
import { useAction } from "../../ui/hooks/use-action.ts";
import { useQuery } from "../../ui/hooks/use-query.ts";
import { Card } from "../components/card.tsx";
import { Checkbox } from "../components/form-controls.tsx";
import { MessageLink } from "../components/message-link.tsx";
import { SubjectAndSender, Table } from "../components/table.tsx";
import { setMembership } from "../section.ts";

export function NoiseCandidatesCard({ isTraining }: { isTraining: boolean }) {
  const query = useQuery(() => sendRequest("listNoiseCandidates"), [isTraining]);
  const action = useAction();
  // Every row is selected at first.
  const [deselected, setDeselected] = useState<string[]>([]);
  const renderButton = (name: string, operation: () => Promise<unknown>, disabled = false) => (
    <button
      type="button"
      disabled={disabled}
      onClick={() => action.run(async () => void (await operation().then(query.reload)))}
    >
      {name}
    </button>
  );
  const createRow = ({ fingerprint, subject, sender, label }: NoiseCandidate) => {
    const fingerprints = [fingerprint];
    return {
      key: fingerprint,
      cells: [
        <SubjectAndSender key="message" subject={<MessageLink {...{ fingerprint, subject }} />} sender={sender} />,
        <VerdictChip key="label" verdict={label} />,
        <div key="choices" class="row">
          {renderButton(translate("markGood"), () => sendRequest("relabelExamples", { fingerprints, label: "ham" }))}
          {renderButton(translate("markSpam"), () => sendRequest("relabelExamples", { fingerprints, label: "spam" }))}
        </div>,
        <Checkbox
          key="forget"
          hideLabel
          label={`${translate("forget")}: ${subject}`}
          checked={!deselected.includes(fingerprint)}
          onChange={(checked) => setDeselected(setMembership(deselected, fingerprint, !checked))}
        />,
      ],
    };
  };
  const renderCandidates = (candidates: NoiseCandidate[]) => {
    if (candidates.length === 0) return <p>{translate("noiseCandidatesNone")}</p>;
    const all = candidates.map(({ fingerprint }) => fingerprint);
    const fingerprints = all.filter((fingerprint) => !deselected.includes(fingerprint));
    const forgetSelected = () => sendRequest("deleteMessageData", { fingerprints });
    return (
      <>
        {candidates.some(({ isUnverified }) => isUnverified) && (
          <Notice>{translate("noiseCandidatesUnverified")}</Notice>
        )}
        <div class="row">
          {renderButton(
            translate("forgetSelected", { count: fingerprints.length }),
            forgetSelected,
            fingerprints.length === 0,
          )}
          <Checkbox
            label={translate("noiseCandidatesSelectAll")}
            checked={fingerprints.length === all.length}
            onChange={(checked) => setDeselected(checked ? [] : all)}
          />
        </div>
        <Table
          label={translate("noiseCandidatesTitle")}
          headings={[translate("message"), translate("learnedAs"), translate("verdict"), translate("forget")]}
          rows={candidates.map(createRow)}
        />
      </>
    );
  };
  return (
    <Card title={translate("noiseCandidatesTitle")} hint={translate("noiseCandidatesHint")}>
      <ActionStatus action={action} />
      <QueryBoundary query={query}>{renderCandidates}</QueryBoundary>
    </Card>
  );
}
