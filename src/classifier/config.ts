import type { Classifier } from "./algorithms/classifier.ts";
import { type LinearConfig, LogisticRegression } from "./algorithms/logistic-regression.ts";
import { LzClassifier, type LzConfig } from "./algorithms/lz.ts";
import { NaiveBayes } from "./algorithms/naive-bayes.ts";
import { type PreloadedDictionary, PreloadedLz } from "./algorithms/preloaded-lz.ts";
import type { HashedTermTable, TermTableConfig } from "./features/hashed-term-table.ts";
import type { WasmMemory } from "./wasm/wasm-memory.ts";

export interface ClassifierDependencies {
  memory: WasmMemory;
  labelCount: number;
  config: ModelConfig;
  /** Indexed by label; empty for a model without preloaded dictionaries. */
  preloaded: readonly PreloadedDictionary[];
  /** Creates the term table on the first call. All members of an ensemble share it. */
  getTable(): HashedTermTable;
}

export type ClassifierFactory = (dependencies: ClassifierDependencies) => Classifier;

/** A member's scores are soft-clipped to `clip` around their mean and multiplied by `weight`. */
export interface MemberConfig {
  create: ClassifierFactory;
  /** Without it, the member's raw scores are used, which are not log odds. */
  weighting?: { weight: number; clip: number };
}

/** The hyperparameters of one ensemble. */
export interface ModelConfig {
  lz: LzConfig;
  terms: TermTableConfig;
  linear: LinearConfig;
  members: Record<string, MemberConfig>;
}

export const createLz: ClassifierFactory = ({ memory, labelCount, config }) =>
  new LzClassifier(memory, labelCount, config.lz);

export const createPreloadedLz: ClassifierFactory = ({ memory, preloaded }) => new PreloadedLz(memory, preloaded);

export const createLogisticRegression: ClassifierFactory = ({ getTable, config }) =>
  new LogisticRegression(getTable(), config.linear);

export const createNaiveBayes: ClassifierFactory = ({ getTable }) => new NaiveBayes(getTable());

/** Whether the ensemble's scores are log odds, which threshold calibration and noise removal need. */
export function hasLogOddsScores({ members }: ModelConfig): boolean {
  return Object.values(members).every(({ weighting }) => weighting);
}
