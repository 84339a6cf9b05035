import { sum } from "../lib/collections.ts";
import type { Authentication, MessageExtract } from "../mail/extract.ts";
import { getSenderId } from "../mail/identity/sender-id.ts";
import { LogisticRegression } from "./algorithms/logistic-regression.ts";
import { type OriginEntry, type Passage, PassageOrigins, rankSenders } from "./algorithms/passage-origins.ts";
import { PreloadedLz } from "./algorithms/preloaded-lz.ts";
import type { ModelAssets } from "./assets.ts";
import { hasLogOddsScores, type ModelConfig } from "./config.ts";
import { Ensemble } from "./ensemble.ts";
import { type CombinedScore, combineEvidence, type PretrainedEvidence } from "./ensemble-weights.ts";
import {
  type AuthServerEntry,
  type AuthServerHistory,
  getTrustedResults,
  recordAuthServer,
} from "./features/auth-server-trust.ts";
import { getHashSeed, getSubjectAndText } from "./features/fields.ts";
import { extractJunkFeatures, type JunkFeatures } from "./features/junk-features.ts";
import { SenderDirectory, type SenderDirectoryState } from "./features/sender-directory.ts";
import { SenderReputation } from "./features/sender-reputation.ts";
import { JUNK_CONFIG } from "./junk-config.ts";
import { findMatchSpans } from "./match-spans.ts";
import { getPreloadedDictionaries, isUncoveredLanguage } from "./preloaded-dictionaries.ts";
import { computePretrainedScore } from "./pretrained-model.ts";
import { decodeSnapshot, encodeSnapshot } from "./serialization.ts";
import { getSignalWeight, isDeception, sumSignalWeights } from "./signal-weights.ts";
import { getMinThresholdForSize } from "./training/threshold-calibration.ts";
import { type CopiedText, JUNK_LABELS, type JunkLabel, type ScoreExplanation } from "./types.ts";
import { UnknownHamBias } from "./validation-set.ts";

export interface JunkClassifierOptions {
  /** False leaves out all that is shipped: word weights, signal weights and preloaded dictionaries. */
  usePretrainedModel?: boolean;
  /** Overrides the shipped hyperparameters, for evaluation. A snapshot does not store it. */
  config?: ModelConfig;
}

interface State {
  usePretrainedModel: boolean;
  calibratedThreshold: number;
  authServers: [account: string, entries: AuthServerEntry[]][];
  hamSenders: SenderDirectoryState;
  origins: Record<JunkLabel, OriginEntry[]>;
}

const getSpamLogOdds = ([ham = 0, spam = 0]: readonly number[]): number => spam - ham;

/** Scores mail in log odds of spam. Only `learn` changes it. */
export class JunkClassifier {
  /** The lowest spam threshold that training found safe for ham from unknown senders. */
  calibratedThreshold = 0;
  readonly usePretrainedModel: boolean;
  /** False for a published method by itself, whose raw scores are reported with nothing added. */
  readonly hasLogOddsScores: boolean;
  hamSenders = new SenderDirectory();
  private origins: Record<JunkLabel, OriginEntry[]> = { ham: [], spam: [] };
  private readonly ensemble: Ensemble;
  private readonly reputation: SenderReputation;
  private readonly unknownHamBias?: UnknownHamBias;
  private authServers: AuthServerHistory = new Map();
  private cached?: { message: MessageExtract; features: JunkFeatures };

  constructor(
    private readonly assets: ModelAssets,
    { usePretrainedModel = true, config = JUNK_CONFIG }: JunkClassifierOptions = {},
  ) {
    this.hasLogOddsScores = hasLogOddsScores(config);
    this.usePretrainedModel = usePretrainedModel && this.hasLogOddsScores;
    const preloaded = this.usePretrainedModel ? getPreloadedDictionaries(assets) : [];
    this.ensemble = new Ensemble(assets, JUNK_LABELS.length, config, preloaded);
    const { memory } = this.ensemble;
    this.reputation = new SenderReputation(memory);
    const { linear } = this;
    if (linear && this.usePretrainedModel) {
      this.unknownHamBias = new UnknownHamBias(assets, memory, (reference) => getSpamLogOdds(linear.score(reference)));
    }
  }

  static restore(assets: ModelAssets, snapshot: Uint8Array): JunkClassifier {
    const restored = decodeSnapshot(snapshot, (state: State) => {
      const classifier = new JunkClassifier(assets, { usePretrainedModel: state.usePretrainedModel });
      classifier.calibratedThreshold = state.calibratedThreshold;
      classifier.authServers = new Map(state.authServers);
      classifier.hamSenders = new SenderDirectory(state.hamSenders);
      classifier.origins = state.origins;
      return [classifier, classifier.ensemble.memory];
    });
    restored.ensemble.onRestore();
    return restored;
  }

  serialize(): Uint8Array {
    const { usePretrainedModel, calibratedThreshold, origins } = this;
    const state: State = {
      usePretrainedModel,
      calibratedThreshold,
      authServers: [...this.authServers],
      hamSenders: this.hamSenders.state,
      origins,
    };
    return encodeSnapshot(this.ensemble.memory, state);
  }

  get exampleCounts(): Record<JunkLabel, number> {
    const [ham = 0, spam = 0] = this.ensemble.exampleCounts;
    return { ham, spam };
  }

  /** The lowest spam threshold that is safe for ham. */
  get minSpamThreshold(): number {
    return Math.max(this.calibratedThreshold, getMinThresholdForSize(this.exampleCounts));
  }

  /** The bytes in the user's own dictionaries. */
  get dictionarySizes(): Record<JunkLabel, number> {
    const [ham = 0, spam = 0] = this.lz?.windows.map(({ byteLength }) => byteLength) ?? [];
    return { ham, spam };
  }

  learn(message: MessageExtract, label: JunkLabel): void {
    this.ensemble.learn(this.getFeatures(message).learnedView, JUNK_LABELS.indexOf(label));
    const { ham, spam } = this.exampleCounts;
    this.unknownHamBias?.update(ham + spam);
    this.reputation.learn(message.from.address, label);
    this.getOrigins(label)?.recordSender(message.from);
    if (label === "spam") return;
    recordAuthServer(this.authServers, message);
    this.hamSenders.learnHam(message);
  }

  /** Brings up to date what `learn` updates gradually. Call it after a batch of examples. */
  finishTraining(): void {
    this.unknownHamBias?.refresh();
  }

  score(message: MessageExtract): number {
    return this.combineScores(message).score;
  }

  explain(message: MessageExtract): ScoreExplanation {
    const { score, contributions, linearWeight } = this.combineScores(message);
    const [hamBits, spamBits] = this.lz?.computeByteCosts(message) ?? [];
    const passages = { ham: this.findPassages(message, "ham"), spam: this.findPassages(message, "spam") };
    return {
      score,
      contributions,
      matchSpans: hamBits && spamBits ? findMatchSpans(message, hamBits, spamBits, passages) : [],
      isKnownSender: this.hamSenders.identities.has(getSenderId(message.from.address)),
      signals: this.explainSignals(message, linearWeight),
    };
  }

  /** Returns the senders of ham whose text `message` repeats, the most repeated first. */
  findCopiedTexts(message: MessageExtract): CopiedText[] {
    const passages = this.findPassages(message, "ham");
    return rankSenders(passages, this.ensemble.memory.writeText(getSubjectAndText(message))[1]);
  }

  getTrustedAuthentication(message: MessageExtract): Authentication | undefined {
    return getTrustedResults(this.authServers, message);
  }

  private get lz(): PreloadedLz | undefined {
    const member = this.ensemble.members.get("lz");
    return member instanceof PreloadedLz ? member : undefined;
  }

  private get linear(): LogisticRegression | undefined {
    const member = this.ensemble.members.get("logistic");
    return member instanceof LogisticRegression ? member : undefined;
  }

  private getOrigins(label: JunkLabel): PassageOrigins | undefined {
    const window = this.lz?.windows[JUNK_LABELS.indexOf(label)];
    return window && new PassageOrigins(window, this.origins[label]);
  }

  private findPassages(message: MessageExtract, label: JunkLabel): Passage[] {
    return this.getOrigins(label)?.findPassages(getSubjectAndText(message)) ?? [];
  }

  private combineScores(message: MessageExtract): CombinedScore {
    const memberScores = this.ensemble
      .scoreMembers(this.getFeatures(message).learnedView)
      .map(({ member, contributions }) => ({ member, contribution: getSpamLogOdds(contributions) }));
    if (!this.hasLogOddsScores) {
      const score = sum(memberScores.map(({ contribution }) => contribution));
      return { score, contributions: memberScores, linearWeight: 1 };
    }
    const pretrained = this.usePretrainedModel ? this.collectPretrainedEvidence(message) : undefined;
    return combineEvidence({ memberScores, exampleCounts: this.exampleCounts, pretrained });
  }

  private collectPretrainedEvidence(message: MessageExtract): PretrainedEvidence {
    const { learnedView } = this.getFeatures(message);
    const signals = this.getSignals(message);
    return {
      spamGain: this.lz?.computeSpamGain(learnedView),
      textScore: computePretrainedScore(this.assets, message),
      signalScore: sumSignalWeights(signals),
      unknownHamBias: this.unknownHamBias?.mean ?? 0,
      ...this.reputation.assessSender(message.from.address, signals),
      isUncoveredLanguage: isUncoveredLanguage(this.assets, learnedView),
    };
  }

  private explainSignals(message: MessageExtract, linearWeight: number): ScoreExplanation["signals"] {
    const {
      linear,
      ensemble: { table, memory },
    } = this;
    if (!linear || !table) return [];
    const { learnedView } = this.getFeatures(message);
    const signals = this.getSignals(message);
    const rows = signals.map((signal) =>
      memory.kernel.getTokenRow(...memory.writeText(signal), getHashSeed(0), table.rowCount),
    );
    const termContributions = linear.getTermContributions(learnedView, rows);
    return signals
      .map((signal, index) => {
        const learned = isDeception(signal) ? 0 : getSpamLogOdds(termContributions[index] as number[]);
        return { signal, logOdds: linearWeight * learned + (this.usePretrainedModel ? getSignalWeight(signal) : 0) };
      })
      .sort((a, b) => Math.abs(b.logOdds) - Math.abs(a.logOdds));
  }

  private getSignals(message: MessageExtract): string[] {
    const { signals } = this.getFeatures(message);
    const parentId = message.references.at(-1);
    return parentId && this.hamSenders.hasMessageId(parentId) ? [...signals, "reply-to-ham"] : signals;
  }

  /** Cached, because training scores each example and then learns it. */
  private getFeatures(message: MessageExtract): JunkFeatures {
    if (this.cached?.message !== message)
      this.cached = { message, features: extractJunkFeatures(this.assets, message) };
    return this.cached.features;
  }
}
