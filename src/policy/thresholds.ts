import type { MessageExtract } from "../mail/extract.ts";

export type Verdict = "spam" | "unsure" | "ham";

export const STRICTNESSES = ["safest", "careful", "balanced", "strict", "strictest"] as const;
export type Strictness = (typeof STRICTNESSES)[number];
export const DEFAULT_STRICTNESS: Strictness = "balanced";

/** Scores are log odds of spam. From `spam` up mail is junked; from `unsure` up it is tagged. */
export interface Thresholds {
  unsure: number;
  spam: number;
}

const SPAM_THRESHOLDS: Record<Strictness, number> = {
  safest: 5,
  careful: 3,
  balanced: 1.5,
  strict: 0.6,
  strictest: -0.4,
};
const UNSURE_THRESHOLD = -2.3;
const TRUNCATION_SIGNALS = ["past-limit:text", "past-limit:html", "past-limit:parts"];

/** `minSpamThreshold` comes from the model's calibration. Where it exceeds the default, every level rises by the excess. */
export function getThresholds(strictness: Strictness, minSpamThreshold: number): Thresholds {
  const increase = Math.max(0, minSpamThreshold - SPAM_THRESHOLDS[DEFAULT_STRICTNESS]);
  return { unsure: UNSURE_THRESHOLD, spam: SPAM_THRESHOLDS[strictness] + increase };
}

/** A message that exceeded the parser's limits may hide anything, so its verdict is never ham. */
export function getScoreVerdict(
  { signals }: Pick<MessageExtract, "signals">,
  score: number,
  thresholds: Thresholds,
): Verdict {
  if (score >= thresholds.spam) return "spam";
  return score >= thresholds.unsure || TRUNCATION_SIGNALS.some((signal) => signals.includes(signal)) ? "unsure" : "ham";
}
