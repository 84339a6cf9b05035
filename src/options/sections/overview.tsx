import { formatCount, formatDay } from "../../i18n/format.ts";
import { type TranslationKey, translate } from "../../i18n/translate.ts";
import { getAccountMode } from "../../policy/settings.ts";
import { sendRequest } from "../../protocol/client.ts";
import type { FilterStatus } from "../../protocol/filtering.ts";
import type { TrainingStatus } from "../../protocol/training.ts";
import { Notice, QueryBoundary } from "../../ui/components/notices.tsx";
import { usePolling, useQuery } from "../../ui/hooks/use-query.ts";
import { AttentionItems, BreakerQuestion, ReviewReminders } from "../cards/attention.tsx";
import { StrictnessCard } from "../cards/strictness.tsx";
import { Card } from "../components/card.tsx";
import { Chart } from "../components/chart.tsx";
import { TrainingProgress } from "../components/progress.tsx";
import { Table } from "../components/table.tsx";
import { formatFolderName } from "../folder-names.ts";
import type { SectionProps } from "../section.ts";

export function Overview(props: SectionProps) {
  const trainingQuery = useQuery(() => sendRequest("getTrainingStatus"));
  const filterQuery = useQuery(() => sendRequest("getFilterStatus"));
  usePolling(
    trainingQuery,
    trainingQuery.value?.progress || trainingQuery.value?.missingExampleCounts.ham ? 500 : 3_000,
  );
  usePolling(filterQuery, 5_000);
  const attentionQuery = useQuery(() => sendRequest("getAttentionItems"));
  usePolling(attentionQuery, 3_000);
  const hasFailures = Boolean(attentionQuery.value?.failures.length);
  return (
    <>
      {filterQuery.value && <BreakerQuestion count={filterQuery.value.breakerHeldCount} reload={filterQuery.reload} />}
      <QueryBoundary query={attentionQuery}>
        {(items) => <AttentionItems {...items} folders={props.folders} reload={attentionQuery.reload} />}
      </QueryBoundary>
      {filterQuery.value && <ReviewReminders status={filterQuery.value} />}
      <QueryBoundary query={trainingQuery}>
        {(status) => <StatusCard {...props} {...{ status, hasFailures }} />}
      </QueryBoundary>
      <QueryBoundary query={filterQuery}>{({ days }) => <Activity days={days} />}</QueryBoundary>
      {trainingQuery.value && <StrictnessCard {...props} status={trainingQuery.value} />}
      {trainingQuery.value && <ExampleSources {...props} status={trainingQuery.value} />}
      <Card title={translate("howTitle")}>
        <p>{translate("howItWorks")}</p>
        <p>{translate("howToCorrect")}</p>
        <p>{translate("syncTabNote")}</p>
        <p>{translate("privacyNote")}</p>
      </Card>
    </>
  );
}

type StatusProps = SectionProps & { status: TrainingStatus; hasFailures: boolean };

function getStatusText({ settings, folders, status, hasFailures }: StatusProps): [TranslationKey, string] {
  const { missingExampleCounts, exampleCounts, progress } = status;
  const modes = folders
    .filter(({ kind }) => kind === "inbox")
    .map(({ accountId }) => getAccountMode(settings, accountId));
  if (progress?.kind === "initialTraining") return ["stateLearning", translate("privacyNote")];
  if (modes.every((mode) => mode === "off")) return ["stateOff", translate("stateOffDetail")];
  if (hasFailures) return ["attentionTitle", translate("stateFailingDetail")];
  if (missingExampleCounts.ham > 0)
    return ["stateTagging", translate("stateTaggingDetail", { count: missingExampleCounts.ham })];
  if (!modes.includes("move")) return ["stateTagging", translate("holdTagOnly")];
  return ["stateWorking", translate("stateWorkingDetail", { ...exampleCounts })];
}

function StatusCard(props: StatusProps) {
  const { progress, lastError } = props.status;
  const [headline, detail] = getStatusText(props);
  return (
    <>
      {lastError === "corruptModel" && <Notice variant="warning">{translate("errorCorruptModel")}</Notice>}
      <section
        class={`card status-card ${headline === "stateWorking" ? "success" : headline === "stateLearning" ? "info" : "warning"}`}
      >
        <div role="status">
          <h2>{translate(headline)}</h2>
          <p>{detail}</p>
        </div>
        {progress && <TrainingProgress progress={progress} onCancel={() => sendRequest("cancelTraining")} />}
      </section>
    </>
  );
}

function Activity({ days }: Pick<FilterStatus, "days">) {
  const series = (
    [
      ["spam", "spam", "spam"],
      ["unsure", "unsure", "amber"],
      ["corrections", "corrections", "accent"],
    ] as const
  ).map(([countName, name, color]) => {
    const values = days.map((day) => day[countName]);
    return { label: `${translate(name)}: ${formatCount(values.reduce((a, b) => a + b, 0))}`, color, values };
  });
  const formatDayAtIndex = (index: number) =>
    days[index] ? formatDay(new Date(`${days[index].day}T12:00`).getTime()) : "";
  return (
    <Card title={translate("activityTitle")}>
      {series.some(({ values }) => values.some(Boolean)) ? (
        <Chart
          type="bars"
          description={series.map(({ label }) => label).join(", ")}
          x={{ values: days.map((_, index) => index), format: formatDayAtIndex, isInteger: true }}
          y={{ format: formatCount, isInteger: true }}
          series={series}
        />
      ) : (
        <p class="muted">{translate("activityNone")}</p>
      )}
    </Card>
  );
}

function ExampleSources({ folders, status: { sources, exampleCounts } }: SectionProps & { status: TrainingStatus }) {
  const countExamples = (label: string, folder?: string) =>
    sources.reduce(
      (sum, source) => sum + (source.label === label && (folder ?? source.folder) === source.folder ? source.count : 0),
      0,
    );
  const createRow = (key: string, name: string, ham: number, spam: number) => ({
    key,
    cells: [name, formatCount(ham), formatCount(spam)],
  });
  const rows = [...new Set(sources.map(({ folder }) => folder))].map((id) =>
    createRow(id, formatFolderName(folders, id), countExamples("ham", id), countExamples("spam", id)),
  );
  const [ham, spam] = [exampleCounts.ham - countExamples("ham"), exampleCounts.spam - countExamples("spam")];
  if (ham + spam > 0) rows.push(createRow("", translate("sourceOther"), ham, spam));
  return (
    <Card title={translate("sourcesTitle")} hint={rows.length > 0 ? undefined : translate("nothingLearned")}>
      {rows.length > 0 && (
        <Table
          isNumeric
          label={translate("sourcesTitle")}
          headings={[translate("folder"), translate("good"), translate("spam")]}
          rows={rows}
        />
      )}
    </Card>
  );
}
