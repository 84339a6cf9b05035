import type { JunkLabel } from "../classifier/types.ts";
import type { Decision, HoldReason } from "./message-state/types.ts";
import type { KeywordRule } from "./settings.ts";
import type { Verdict } from "./thresholds.ts";
import { raiseVerdict } from "./warnings/find-warnings.ts";
import type { Warning } from "./warnings/warning.ts";

/** An authenticated sender with this many ham examples and no spam example is trusted. */
const MIN_TRUSTED_HAM_COUNT = 3;

/** A score less than this above the spam threshold is low-confidence. */
const LOW_CONFIDENCE_MARGIN = 2;

export interface SenderInfo {
  isOwnAddress: boolean;
  failsDmarc: boolean;
  isContact: boolean;
  isCorrespondent: boolean;
}

export interface VerdictInput {
  userLabel?: JunkLabel;
  listMatch?: { list: "allow" | "block"; entry: string };
  sender: SenderInfo;
  rule?: KeywordRule;
  scored: { score: number; verdict: Verdict; spamThreshold: number };
}

/** The examples from one sender. */
export interface SenderHistory {
  hamCount: number;
  spamCount: number;
  isLatestUserLabelHam: boolean;
}

export interface HoldInput {
  isStarred: boolean;
  isReplyToOwnMessage: boolean;
  isAuthenticated: boolean;
  /** It has the Message-ID of another message that the user labeled ham. */
  reusesMessageId: boolean;
  history: SenderHistory;
  modelHold?: "learning" | "rebuilding";
  mayMove: boolean;
}

/** In order of precedence: the user's label, a list, contacts and correspondents, a keyword rule, the score. */
export function decideVerdict({ userLabel, listMatch, sender, rule, scored }: VerdictInput): Decision {
  const { score } = scored;
  if (userLabel) return { verdict: userLabel, reason: { kind: "user" }, score };
  if (listMatch) {
    return { verdict: listMatch.list === "allow" ? "ham" : "spam", reason: { kind: "list", ...listMatch }, score };
  }
  if (isSenderPlausible(sender)) {
    if (sender.isContact) return { verdict: "ham", reason: { kind: "contact" }, score };
    if (sender.isCorrespondent) return { verdict: "ham", reason: { kind: "correspondent" }, score };
  }
  if (rule) return { verdict: rule.label, reason: { kind: "rule", field: rule.field, phrase: rule.phrase }, score };
  const isLowConfidence = scored.verdict === "spam" && score < scored.spamThreshold + LOW_CONFIDENCE_MARGIN;
  return { verdict: scored.verdict, reason: { kind: "score" }, score, isLowConfidence };
}

/** Adds `warnings` to a decision that is not the user's own. With a warning, a message is at least unsure. */
export function applyWarnings(decision: Decision, warnings: Warning[]): Decision {
  if (warnings.length === 0 || decision.reason.kind === "user") return decision;
  const verdict = raiseVerdict(decision.verdict, warnings);
  return {
    ...decision,
    verdict,
    reason: verdict === decision.verdict ? decision.reason : { kind: "warning" },
    warnings,
  };
}

/** Returns the reason not to move a spam message, if any. Most reasons apply only to a verdict by score. */
export function findHoldReason({ reason }: Decision, sender: SenderInfo, input: HoldInput): HoldReason | undefined {
  const { isStarred, isReplyToOwnMessage, modelHold, mayMove } = input;
  if (reason.kind === "score") {
    if (isStarred) return "starred";
    if (isReplyToOwnMessage) return "reply";
    if (isTrustedSender(sender, input)) return "trustedSender";
    if (modelHold) return modelHold;
  }
  if (modelHold === "rebuilding") return modelHold;
  return mayMove ? undefined : "tagOnly";
}

function isTrustedSender(sender: SenderInfo, { history, isAuthenticated, reusesMessageId }: HoldInput): boolean {
  if (reusesMessageId || !isSenderPlausible(sender)) return false;
  const { isLatestUserLabelHam, hamCount, spamCount } = history;
  return isLatestUserLabelHam || (isAuthenticated && spamCount === 0 && hamCount >= MIN_TRUSTED_HAM_COUNT);
}

/** Spam often forges its recipient's address as the sender. */
export function isSenderPlausible({ isOwnAddress, failsDmarc }: SenderInfo): boolean {
  return !isOwnAddress && !failsDmarc;
}
