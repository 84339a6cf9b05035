import { NO_CATEGORY } from "../../classifier/category-classifier.ts";
import type { JunkClassifier } from "../../classifier/junk-classifier.ts";
import { getLanguageLexicon } from "../../classifier/language-detector.ts";
import { getPreloadedDictionaries } from "../../classifier/preloaded-dictionaries.ts";
import { getPretrainedLexicon } from "../../classifier/pretrained-model.ts";
import type { JunkLabel } from "../../classifier/types.ts";
import type { Authentication, MessageExtract } from "../../mail/extract.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { LabelsBySetId } from "../../policy/message-state/types.ts";
import type { Category, CategorySet } from "../../policy/settings.ts";
import { getScoreVerdict, getThresholds, type Thresholds, type Verdict } from "../../policy/thresholds.ts";
import { getMissingExampleCounts } from "../../policy/training-eligibility.ts";
import type { SenderHistory } from "../../policy/verdict.ts";
import type { Dependencies } from "../services.ts";
import type { LoadedModel } from "./model-cache.ts";

export interface ScoreResult {
  score: number;
  verdict: Verdict;
  spamThreshold: number;
  /** Set while the score must not move mail. */
  modelHold?: "learning" | "rebuilding";
  /** The user label of this message's example. */
  userLabel?: JunkLabel;
  /** Set only if the reporting server is trusted. */
  authentication?: Authentication;
}

export interface CategoryPrediction {
  set: CategorySet;
  /** Missing if the message fits no category. */
  category?: Category;
  runnerUp?: Category;
}

interface CategoryInput {
  message: MessageExtract;
  /** User labels that are not stored as examples yet. */
  pendingLabels: LabelsBySetId;
}

/** After this many messages the page yields, so that it can feed the parser worker. */
const YIELD_INTERVAL = 5;

export class ScoringService {
  constructor(
    private readonly services: Dependencies<
      "clock" | "getAssets" | "exampleStore" | "settingsService" | "jobRunner" | "modelRegistry" | "modelMaintenance"
    >,
  ) {}

  /** Starts loading the model, so that this overlaps with reading the mail. */
  preloadModel(): void {
    this.getJunkModel().catch(console.error);
    // The lexicons and dictionaries are built while the snapshot is read from disk.
    this.services
      .getAssets()
      .then(
        (assets) => [getPretrainedLexicon(assets), getLanguageLexicon(assets), getPreloadedDictionaries(assets)],
        console.error,
      );
  }

  async getJunkModel(): Promise<LoadedModel<JunkClassifier> & { thresholds: Thresholds }> {
    const { modelRegistry, settingsService, jobRunner, modelMaintenance } = this.services;
    const [loaded, settings] = await Promise.all([modelRegistry.junkCache.getModel(), settingsService.getSettings()]);
    // After an error, only a change or a wake-up retries. Otherwise a full disk would cause endless rebuilds.
    if (!jobRunner.lastError) modelMaintenance.schedule();
    return { ...loaded, thresholds: getThresholds(settings.strictness, loaded.model.minSpamThreshold) };
  }

  async scoreMessages(messages: readonly MessageExtract[]): Promise<ScoreResult[]> {
    const { clock, exampleStore } = this.services;
    const [{ model, isCorrupt, isStale, thresholds }, examples] = await Promise.all([
      this.getJunkModel(),
      exampleStore.getExamples(JUNK_LABEL_SET_ID, messages),
    ]);
    const missingCounts = getMissingExampleCounts(model.exampleCounts);
    const modelHold = isCorrupt ? "rebuilding" : missingCounts.ham + missingCounts.spam > 0 ? "learning" : undefined;
    const results: ScoreResult[] = [];
    for (const [index, message] of messages.entries()) {
      if (index % YIELD_INTERVAL === YIELD_INTERVAL - 1) await clock.yieldToEventLoop();
      const example = examples[index];
      const label = example?.label as JunkLabel | undefined;
      const userLabel = example?.isUserLabel ? label : undefined;
      const score = model.score(message);
      const verdict = userLabel ?? (isStale ? label : undefined) ?? getScoreVerdict(message, score, thresholds);
      const authentication = model.getTrustedAuthentication(message);
      results.push({ score, verdict, spamThreshold: thresholds.spam, modelHold, userLabel, authentication });
    }
    return results;
  }

  async getSenderHistory(address: string): Promise<SenderHistory> {
    const examples = address ? await this.services.exampleStore.listJunkExamplesFrom(address) : [];
    const hamCount = examples.filter(({ label }) => label === "ham").length;
    const latest = examples
      .filter(({ isUserLabel }) => isUserLabel)
      .sort((a, b) => (a.sequence ?? 0) - (b.sequence ?? 0) || a.time - b.time)
      .at(-1);
    return { hamCount, spamCount: examples.length - hamCount, isLatestUserLabelHam: latest?.label === "ham" };
  }

  /** Returns one prediction for each input and each non-empty category set. */
  async predictCategories(inputs: readonly CategoryInput[]): Promise<CategoryPrediction[][]> {
    const { categorySets } = await this.services.settingsService.getSettings();
    const sets = categorySets.filter(({ categories }) => categories.length > 0);
    const predictionsBySet = await Promise.all(sets.map((set) => this.predictInSet(inputs, set)));
    return inputs.map((_, index) => predictionsBySet.flatMap((predictions) => predictions[index] ?? []));
  }

  private async predictInSet(inputs: readonly CategoryInput[], set: CategorySet): Promise<CategoryPrediction[]> {
    const { modelRegistry, exampleStore } = this.services;
    const messages = inputs.map(({ message }) => message);
    const [{ model }, examples] = await Promise.all([
      modelRegistry.ensureCategoryCache(set.id).getModel(),
      exampleStore.getExamples(set.id, messages),
    ]);
    const findCategory = (label?: string) => set.categories.find(({ id }) => id === label);
    return inputs.map(({ message, pendingLabels }, index) => {
      const { ranking = [], isAboveThreshold = false } = model?.predict(message) ?? {};
      const example = examples[index];
      const storedLabel = example?.isUserLabel || example?.label !== NO_CATEGORY ? example?.label : undefined;
      const predictedLabel = isAboveThreshold ? ranking[0]?.label : undefined;
      const category = findCategory(pendingLabels[set.id] ?? storedLabel ?? predictedLabel);
      const runnerUp = ranking.map(({ label }) => findCategory(label)).find((other) => other && other !== category);
      return { set, category, runnerUp };
    });
  }
}
