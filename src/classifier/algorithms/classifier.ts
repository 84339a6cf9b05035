import { sum } from "../../lib/collections.ts";
import type { MessageExtract } from "../../mail/extract.ts";

/** An online classifier over labels that are numbered from 0. */
export interface Classifier {
  /**
   * Returns a score for each label. Only their differences are meaningful, and are roughly log odds.
   * The members of the category ensemble take a `shortlist`, and then return a score for each of its labels.
   */
  score(message: MessageExtract, shortlist?: readonly number[]): number[];
  /** `shortlist` includes `label`. */
  learn(message: MessageExtract, label: number, shortlist?: readonly number[]): void;
  /** Called after the persistent memory has been filled from a snapshot. */
  onRestore?(): void;
}

/** Converts scores in log odds to probabilities. */
export function softmax(scores: readonly number[]): number[] {
  const maxScore = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - maxScore));
  const total = sum(odds);
  return odds.map((value) => value / total);
}

export function includeLabel(shortlist: readonly number[], label: number): readonly number[] {
  return shortlist.includes(label) ? shortlist : [...shortlist, label];
}
