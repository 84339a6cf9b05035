import type { JunkLabel, ValidationScore } from "../classifier/types.ts";
import type { UnmatchedItems } from "../policy/account-matching.ts";
import type { Settings } from "../policy/settings.ts";

export interface JobProgress {
  kind: "initialTraining" | "retrain" | "rebuild" | "categories";
  phase: "listing" | "reading" | "building";
  done: number;
  total: number;
  secondsLeft?: number;
}

export interface TrainingStatus {
  exampleCounts: Record<JunkLabel, number>;
  /** How many more examples are needed before the score moves mail. */
  missingExampleCounts: Record<JunkLabel, number>;
  /** The folders that the examples came from. */
  sources: { folder: string; label: string; count: number }[];
  dictionaryBytes: Record<JunkLabel, number>;
  /** By label set id, then by category id. */
  categoryExampleCounts: Record<string, Record<string, number>>;
  /** The lowest spam threshold that calibration on held-out ham allows. */
  minSpamThreshold: number;
  progress?: JobProgress;
  lastError?: "diskFull" | "corruptModel" | "trainingFailed";
}

export interface NoiseCandidate extends ValidationScore {
  subject: string;
  sender: string;
  /** It is stored as the user's label, but another filter may have caused it. */
  isUnverified: boolean;
}

export type ImportErrorCode = "corrupt" | "oversized" | "newerVersion" | "unknownFormat" | "diskFull";

export interface TrainingRequests {
  getTrainingStatus(): TrainingStatus;
  getSettings(): Settings;
  updateSettings(changes: Partial<Settings>): Settings;
  retrain(params: { spamFolderIds: string[]; hamFolderIds: string[] }): undefined;
  cancelTraining(): undefined;
  /** The scores of the examples in the last rebuild, each from before it was learned. */
  getValidationScores(): Record<JunkLabel, number[]>;
  listNoiseCandidates(): NoiseCandidate[];
  relabelExamples(params: { fingerprints: string[]; label: JunkLabel }): undefined;
  deleteMessageData(params: { fingerprints: string[] }): undefined;
  deleteAllData(): undefined;
  exportData(): Blob;
  importData(params: {
    file: Blob;
    mode: "merge" | "replace";
  }): { exampleCount: number; unmatched?: UnmatchedItems } | { errorCode: ImportErrorCode };
}
