import { useState } from "preact/hooks";
import { formatCount, formatPercent, formatPrecise } from "../../i18n/format.ts";
import { METHOD_NAME_KEYS } from "../../i18n/method-names.ts";
import { translate } from "../../i18n/translate.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { Notice } from "../../ui/components/notices.tsx";
import type { CrossValidationReport } from "../../workers/evaluation/cross-validation.ts";
import { Card } from "../components/card.tsx";
import { Chart } from "../components/chart.tsx";
import { formatLabel, LabelSetSelect } from "../components/label-set-select.tsx";
import { MessageLink } from "../components/message-link.tsx";
import { ProgressBar } from "../components/progress.tsx";
import { SubjectAndSender, Table } from "../components/table.tsx";
import type { SectionProps } from "../section.ts";
import { useTask } from "../use-task.ts";

/** The ROC chart ends here, because a higher false positive rate is of no practical use. */
const MAX_PLOTTED_FALSE_POSITIVE_RATE = 0.05;

export function CrossValidation({ settings }: SectionProps) {
  const [labelSetId, setLabelSetId] = useState(JUNK_LABEL_SET_ID);
  const { progress, result, errorMessage, start, cancel } = useTask("crossValidate");
  const [isComparing, setComparing] = useState(false);
  const isJunk = labelSetId === JUNK_LABEL_SET_ID;
  const startTest = (shouldCompareMethods: boolean) => {
    setComparing(shouldCompareMethods);
    start({ labelSetId, strictness: settings.strictness, shouldCompareMethods });
  };
  const selectLabelSet = (selectedId: string) => {
    cancel();
    setLabelSetId(selectedId);
  };
  return (
    <>
      <div class="card">
        <p>{translate("testHint")}</p>
        {progress ? (
          <ProgressBar
            {...progress}
            label={translate(isComparing ? "testRunning" : "testRunningDefault")}
            onCancel={cancel}
          />
        ) : (
          <div class="row fields">
            <LabelSetSelect settings={settings} value={labelSetId} onChange={selectLabelSet} />
            <button type="button" class="primary" onClick={() => startTest(false)}>
              {translate("testStart")}
            </button>
          </div>
        )}
        <div role="status" class="status-region">
          {errorMessage !== undefined && (
            <Notice variant="danger">{translate("failed", { cause: errorMessage })}</Notice>
          )}
          {result === null && <Notice variant="warning">{translate("testTooFew")}</Notice>}
          {result && (
            <Notice variant="success">
              {isJunk ? (
                <>
                  <p>{translate("testSpamCaught", { count: result.counts.junkedSpam, total: result.counts.spam })}</p>
                  <p>{translate("testGoodUnsure", { count: result.counts.unsureHam })}</p>
                </>
              ) : (
                translate("testDone", { count: result.examples, right: formatPercent(1 - result.confusion.errorRate) })
              )}
            </Notice>
          )}
        </div>
      </div>
      {result && isJunk && <FalsePositives report={result} />}
      {result && !isComparing && (
        <Card title={translate("methodsTitle")} hint={translate("testCompareHint")}>
          <button type="button" onClick={() => startTest(true)}>
            {translate("testCompare")}
          </button>
        </Card>
      )}
      {result && isComparing && (
        <Results report={result} isJunk={isJunk} getLabelName={(label) => formatLabel(settings, labelSetId, label)} />
      )}
    </>
  );
}

function FalsePositives({ report: { falsePositives, counts } }: { report: CrossValidationReport }) {
  const title = translate("testLostTitle", { count: falsePositives.length, total: counts.ham });
  if (falsePositives.length === 0) return <Card title={title} />;
  const rows = falsePositives.map(({ fingerprint, subject, sender }) => ({
    key: fingerprint,
    cells: [<SubjectAndSender key="message" subject={<MessageLink {...{ fingerprint, subject }} />} sender={sender} />],
  }));
  return (
    <Card title={title} hint={translate("testLostHint")}>
      <Table label={title} headings={[translate("message")]} rows={rows} />
    </Card>
  );
}

function Results({
  report,
  isJunk,
  getLabelName,
}: {
  report: CrossValidationReport;
  isJunk: boolean;
  getLabelName(label: string): string;
}) {
  const { confusion, methods, learningCurve: learning } = report;
  const formatRate = (value = Number.NaN) => formatPercent(value);
  const curve = [
    ...new Map(report.curve.map(({ falsePositiveRate, falseNegativeRate }) => [falsePositiveRate, falseNegativeRate])),
  ].filter(([falsePositiveRate]) => falsePositiveRate < MAX_PLOTTED_FALSE_POSITIVE_RATE);
  curve.push([MAX_PLOTTED_FALSE_POSITIVE_RATE, curve.at(-1)?.[1] ?? 0]);
  return (
    <>
      <Card title={translate("confusionTitle")} hint={translate("confusionHint")}>
        <Table
          isNumeric
          label={translate("confusionTitle")}
          headings={[
            translate("learnedAs"),
            ...confusion.verdicts.map(getLabelName),
            translate("precision"),
            translate("recall"),
          ]}
          rows={confusion.labels.map((label, row) => ({
            key: label,
            cells: [
              getLabelName(label),
              ...(confusion.counts[row] ?? []).map(formatCount),
              formatRate(confusion.precision[row]),
              formatRate(confusion.recall[row]),
            ],
          }))}
        />
      </Card>
      <Card title={translate("methodsTitle")} hint={translate("methodsHint")}>
        <Table
          isNumeric
          label={translate("methodsTitle")}
          headings={[
            translate("method"),
            ...(isJunk
              ? [
                  translate("missedAtOnePercent"),
                  <span key="area" class="nowrap">
                    (1-ROCA)%
                  </span>,
                ]
              : [translate("errors")]),
          ]}
          rows={methods.map(
            ({
              method,
              errorRate: error,
              areaAboveCurve: area,
              falseNegativeRateAtOnePercent: missedAtOnePercent,
            }) => ({
              key: method,
              class: method === "fused" ? "highlighted" : undefined,
              cells: [
                `${translate(METHOD_NAME_KEYS[method])} (${method})`,
                ...(isJunk ? [formatRate(missedAtOnePercent), formatPrecise(area)] : [formatRate(error)]),
              ],
            }),
          )}
        />
      </Card>
      {isJunk && (
        <Card title={translate("curveTitle")}>
          <Chart
            type="steps"
            description={curve
              .map(
                ([falsePositiveRate, falseNegativeRate]) =>
                  `${translate("falsePositiveRate")} ${formatRate(falsePositiveRate)}: ${translate("falseNegativeRate")} ${formatRate(falseNegativeRate)}`,
              )
              .slice(0, 5)
              .join("; ")}
            x={{
              label: translate("falsePositiveRate"),
              values: curve.map(([falsePositiveRate]) => falsePositiveRate),
              format: formatRate,
            }}
            y={{ label: translate("falseNegativeRate"), format: formatRate }}
            series={[
              {
                label: translate("falseNegativeRate"),
                color: "spam",
                values: curve.map(([, falseNegativeRate]) => falseNegativeRate),
              },
            ]}
          />
        </Card>
      )}
      <Card title={translate("learningCurveTitle")}>
        <Chart
          type="line"
          description={learning
            .map(
              ({ examples, errorRate: error }) =>
                `${translate("examples")} ${examples}: ${translate("errors")} ${formatRate(error)}`,
            )
            .join("; ")}
          x={{
            label: translate("examples"),
            values: learning.map(({ examples }) => examples),
            format: formatCount,
            isInteger: true,
          }}
          y={{ label: translate("errors"), format: formatRate }}
          series={[
            { label: translate("errors"), color: "accent", values: learning.map(({ errorRate: error }) => error) },
          ]}
        />
      </Card>
    </>
  );
}
