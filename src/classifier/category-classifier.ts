import type { MessageExtract } from "../mail/extract.ts";
import { includeLabel, softmax } from "./algorithms/classifier.ts";
import type { ModelAssets } from "./assets.ts";
import { CATEGORY_CONFIG } from "./category-config.ts";
import { hasLogOddsScores, type ModelConfig } from "./config.ts";
import { Ensemble, sumMemberScores } from "./ensemble.ts";
import { FolderRanker, MAX_CANDIDATE_COUNT, type Shortlist } from "./folders/folder-ranker.ts";
import { decodeSnapshot, encodeSnapshot } from "./serialization.ts";
import type { LabelQuality } from "./training/filing-quality.ts";

/** The label of mail that belongs to none of the categories. */
export const NO_CATEGORY = "none";

export interface Prediction {
  /** Every label, the likeliest first. Those outside the shortlist share its lowest score. */
  ranking: { label: string; score: number }[];
  /** The estimated probability, from 0 to 1, that the first label of `ranking` is right. */
  confidence: number;
  /** The text ensemble's score of that label. Unlike `confidence`, it is low for a message unlike every example. */
  textScore: number;
  /** False when the message belongs to none of the categories. */
  isAboveThreshold: boolean;
}

export interface CategoryClassifierOptions {
  /** Overrides the shipped hyperparameters, for evaluation. */
  config?: ModelConfig;
}

/** The scores are those of the shortlist's candidates. */
interface Analysis {
  message: MessageExtract;
  shortlist: Shortlist;
  textScores: number[];
  rerankedScores?: number[];
}

/** A multi-class classifier over one label set, with a rejection threshold. */
export class CategoryClassifier {
  /** A message whose `textScore` is lower gets no category. */
  rejectionThreshold = 0;
  /** Measured by the training pass, for each label that had an example. `learn` does not update it. */
  filingQuality: LabelQuality[] = [];
  private readonly ensemble: Ensemble;
  /** Undefined when one method is evaluated by itself. */
  private readonly ranker?: FolderRanker;
  private readonly isShortlisted: boolean;
  private lastAnalysis?: Analysis;

  constructor(
    assets: ModelAssets,
    readonly labels: readonly string[],
    { config = CATEGORY_CONFIG }: CategoryClassifierOptions = {},
  ) {
    const hasRanker = hasLogOddsScores(config);
    this.isShortlisted = hasRanker && labels.length > MAX_CANDIDATE_COUNT;
    const maxRowStride = hasRanker ? MAX_CANDIDATE_COUNT : undefined;
    this.ensemble = new Ensemble(assets, labels.length, { ...config, terms: { ...config.terms, maxRowStride } });
    if (hasRanker) this.ranker = new FolderRanker(this.ensemble.memory, labels.length);
  }

  static restore(assets: ModelAssets, snapshot: Uint8Array): CategoryClassifier {
    const classifier = decodeSnapshot(
      snapshot,
      ({ labels, ...state }: Pick<CategoryClassifier, "labels" | "rejectionThreshold" | "filingQuality">) => {
        const empty = Object.assign(new CategoryClassifier(assets, labels), state);
        return [empty, empty.ensemble.memory];
      },
    );
    classifier.ensemble.onRestore();
    return classifier;
  }

  get memoryByteCount(): number {
    return this.ensemble.memory.kernel.memory.buffer.byteLength;
  }

  learn(message: MessageExtract, labelName: string): void {
    const label = this.labels.indexOf(labelName);
    if (!this.ranker) {
      this.lastAnalysis = undefined;
      this.ensemble.learn(message, label);
      return;
    }
    const { shortlist, rerankedScores } = this.analyze(message);
    this.ranker.learn(message, label, shortlist, rerankedScores);
    this.ensemble.learn(message, label, this.isShortlisted ? includeLabel(shortlist.candidates, label) : undefined);
    this.lastAnalysis = undefined;
  }

  predict(message: MessageExtract): Prediction {
    const { shortlist, textScores, rerankedScores } = this.analyze(message);
    const scores = rerankedScores ?? textScores;
    const minScore = Math.min(...scores);
    // The sort is stable, so the labels outside the shortlist follow it in their order.
    const ranking = shortlist.labels
      .map((label, index) => ({ label: this.labels[label] as string, score: scores[index] ?? minScore }))
      .sort((a, b) => b.score - a.score);
    const textScore = textScores[scores.indexOf(Math.max(...scores))] ?? 0;
    const confidence = Math.max(0, ...softmax(scores));
    return { ranking, confidence, textScore, isAboveThreshold: textScore >= this.rejectionThreshold };
  }

  serialize(): Uint8Array {
    const { labels, rejectionThreshold, filingQuality } = this;
    return encodeSnapshot(this.ensemble.memory, { labels, rejectionThreshold, filingQuality });
  }

  /** The result is cached, because an example is usually learned right after it was predicted. */
  private analyze(message: MessageExtract): Analysis {
    if (this.lastAnalysis?.message === message) return this.lastAnalysis;
    const labels = [...this.labels.keys()];
    const shortlist = this.ranker?.selectShortlist(message) ?? { labels, candidates: labels, probabilities: [] };
    const memberScores = this.ensemble.scoreMembers(message, this.isShortlisted ? shortlist.candidates : undefined);
    // A plain document has no addresses, thread or date, so its text decides alone.
    const rerankedScores = message.headers ? this.ranker?.rerank(shortlist, memberScores) : undefined;
    this.lastAnalysis = { message, shortlist, textScores: sumMemberScores(memberScores), rerankedScores };
    return this.lastAnalysis;
  }
}
