import { useEffect, useState } from "preact/hooks";
import type { FeatureMetric } from "../../evaluation/feature-ranking/metrics.ts";
import { formatBytes, formatCount } from "../../i18n/format.ts";
import { type TranslationKey, translate } from "../../i18n/translate.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { sendRequest } from "../../protocol/client.ts";
import { Notice, QueryBoundary } from "../../ui/components/notices.tsx";
import { useQuery } from "../../ui/hooks/use-query.ts";
import { Card } from "../components/card.tsx";
import { Select } from "../components/form-controls.tsx";
import { formatLabel, LabelSetSelect } from "../components/label-set-select.tsx";
import { ProgressBar } from "../components/progress.tsx";
import { Table } from "../components/table.tsx";
import type { SectionProps } from "../section.ts";
import { useTask } from "../use-task.ts";

const METRIC_KEYS: Record<FeatureMetric, TranslationKey> = {
  chiSquare: "metricChiSquare",
  documentFrequency: "metricDocumentFrequency",
  informationGain: "metricInformationGain",
  expectedCrossEntropy: "metricExpectedCrossEntropy",
  weightOfEvidence: "metricWeightOfEvidence",
  mutualInformation: "metricMutualInformation",
  improvedMutualInformation: "metricImprovedMutualInformation",
  oddsRatio: "metricOddsRatio",
  twoStep: "metricTwoStep",
};

export function Dictionaries({ settings }: SectionProps) {
  const statusQuery = useQuery(() => sendRequest("getTrainingStatus"));
  const [labelSetId, setLabelSetId] = useState(JUNK_LABEL_SET_ID);
  const [metric, setMetric] = useState<FeatureMetric>("chiSquare");
  const { progress, result, errorMessage, start } = useTask("rankTerms");
  useEffect(() => start(labelSetId), [start, labelSetId]);
  const metricOptions = Object.entries(METRIC_KEYS).map(
    ([name, key]) => [name as FeatureMetric, translate(key)] as const,
  );
  return (
    <>
      <Card title={translate("sizeTitle")} hint={translate("howItWorks")}>
        <QueryBoundary query={statusQuery}>
          {({ exampleCounts, dictionaryBytes }) => (
            <Table
              isNumeric
              label={translate("sizeTitle")}
              headings={[translate("learnedAs"), translate("examples"), translate("sizeTitle")]}
              rows={(["ham", "spam"] as const).map((label) => ({
                key: label,
                cells: [
                  formatLabel(settings, JUNK_LABEL_SET_ID, label),
                  formatCount(exampleCounts[label]),
                  formatBytes(dictionaryBytes[label]),
                ],
              }))}
            />
          )}
        </QueryBoundary>
      </Card>
      <Card title={translate("wordsTitle")} hint={translate("wordsHint")}>
        <div class="row fields">
          <LabelSetSelect settings={settings} value={labelSetId} onChange={setLabelSetId} />
          <Select label={translate("rankBy")} value={metric} options={metricOptions} onChange={setMetric} />
        </div>
        {progress && <ProgressBar {...progress} label={translate("working")} />}
        {errorMessage !== undefined && <Notice variant="danger">{translate("failed", { cause: errorMessage })}</Notice>}
        {result?.length === 0 && <p>{translate("nothingLearned")}</p>}
        <div class="columns">
          {result?.map(({ label, ranked }) => (
            <Table
              key={label}
              isNumeric
              label={formatLabel(settings, labelSetId, label)}
              headings={[
                formatLabel(settings, labelSetId, label),
                translate("wordLabelFrequency"),
                translate("wordOtherFrequency"),
              ]}
              rows={ranked[metric].map(({ term, labelFrequency, otherFrequency }) => ({
                key: term,
                cells: [term, formatCount(labelFrequency), formatCount(otherFrequency)],
              }))}
            />
          ))}
        </div>
      </Card>
    </>
  );
}
