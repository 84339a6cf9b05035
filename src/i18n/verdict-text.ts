import type { Verdict } from "../policy/thresholds.ts";
import type { HoldReason, Reason } from "../protocol/filtering.ts";
import { type TranslationKey, translate } from "./translate.ts";

export const VERDICT_KEYS: Record<Verdict, TranslationKey> = { spam: "spam", unsure: "unsure", ham: "good" };

const SCORE_REASON_KEYS: Record<Verdict, TranslationKey> = {
  spam: "reasonScoreSpam",
  unsure: "reasonScoreUnsure",
  ham: "reasonScoreGood",
};

const RULE_REASON_KEYS = { subject: "reasonRuleSubject", sender: "reasonRuleSender", body: "reasonRuleBody" } as const;

const NOT_SCORED_KEYS: Record<Extract<Reason, { kind: "notScored" }>["cause"], TranslationKey> = {
  encrypted: "reasonEncrypted",
  empty: "reasonEmpty",
  malformed: "reasonMalformed",
  unavailable: "reasonUnavailable",
};

const HOLD_REASON_KEYS: Record<HoldReason, TranslationKey> = {
  starred: "holdStarred",
  reply: "holdReply",
  trustedSender: "holdTrustedSender",
  learning: "holdLearning",
  rebuilding: "holdRebuilding",
  tagOnly: "holdTagOnly",
  circuitBreaker: "holdCircuitBreaker",
  notNewMail: "holdNotNewMail",
  moveFailed: "holdMoveFailed",
  moveUndone: "holdMoveUndone",
};

interface VerdictDetails {
  verdict?: Verdict;
  reason: Reason;
  hold?: HoldReason;
}

function formatVerdictReason({ reason, verdict = "unsure" }: VerdictDetails): string {
  switch (reason.kind) {
    case "user":
      return translate(verdict === "spam" ? "reasonUserSpam" : "reasonUserGood");
    case "list":
      return translate(reason.list === "allow" ? "reasonAllowed" : "reasonBlocked", { entry: reason.entry });
    case "contact":
      return translate("reasonContact");
    case "correspondent":
      return translate("reasonCorrespondent");
    case "rule":
      return translate(RULE_REASON_KEYS[reason.field], { phrase: reason.phrase });
    case "score":
      return translate(SCORE_REASON_KEYS[verdict]);
    case "filed":
      return translate("reasonFiled");
    case "warning":
      return translate("reasonWarning");
    case "external":
      return translate("reasonExternal");
    case "notScored":
      return translate(NOT_SCORED_KEYS[reason.cause]);
  }
}

/** Formats the reason for a verdict, followed by the hold reason, if any. `reason` replaces the first part. */
export function formatReason(details: VerdictDetails, reason = formatVerdictReason(details)): string {
  return details.hold
    ? translate("twoSentences", { first: reason, second: translate(HOLD_REASON_KEYS[details.hold]) })
    : reason;
}
