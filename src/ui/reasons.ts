// Selects the few parts of a score that can be said in a plain sentence.
import type { JunkLabel, MatchSpan, ScoreExplanation } from "../classifier/types.ts";
import type { TranslationKey } from "../i18n/translate.ts";
import { groupBy, sum } from "../lib/collections.ts";
import type { Verdict } from "../policy/thresholds.ts";

export interface PlainReason {
  key: TranslationKey;
  sender?: string;
  /** Positive for spam. */
  logOdds: number;
}

const MAX_REASON_COUNT = 3;
const MIN_LOG_ODDS = 0.5;
/** A sender whose passages save less than this matched by chance. */
const MIN_ORIGIN_BITS = 100;
/** The score has no separate term for a known sender. */
const KNOWN_SENDER_LOG_ODDS = -3;

/** For each label, the signals or signal kinds that a sentence describes. It is shown only if they count for that label. */
const SIGNALS_BY_KEY: Record<JunkLabel, Partial<Record<TranslationKey, string>>> = {
  spam: {
    whyDisguisedWords:
      "look-alike-letters invisible-characters styled-letters spaced-letters stacked-marks split-words needless-encoding",
    whyHiddenText: "mostly-hidden text-differs",
    whyOddSender: "from-missing from-several from-shape from-hosted from-abused-suffix name-decorated",
    whyNameMismatch: "name-has-address domain-mentioned:no",
    whyReplyElsewhere: "reply-diverted reply-to:other",
    whyOddLinks: "link-with-login link-to-ip link-with-port link-short link-hosted link-abused-suffix",
    whyAddressPasted: "recipient-in-name recipient-in-subject",
    whyFalseReply: "false-reply",
    whyImageOnly: "image-only",
    whyPassword: "active-content:password",
    whyDisguisedFile: "attachment-double-extension",
    whyFailedCheck: "dmarc:fail spf:fail",
  },
  ham: {
    whyConsistentSender: "name-in-domain:yes signed-brand",
    whyOwnLinks: "link-domains:same",
    whyReply: "reply-to-ham",
    whyDeliveryReport: "delivery-report",
  },
};

/** Returns the senders whose mail the spans of `label` matched, the most similar first. */
export function listOrigins(matchSpans: readonly MatchSpan[], label: JunkLabel): string[] {
  const spans = matchSpans.filter((span) => span.label === label && span.origin);
  return [...groupBy(spans, ({ origin }) => origin as string)]
    .map(([origin, group]) => ({ origin, bits: sum(group.map(({ bitsSaved }) => bitsSaved)) }))
    .filter(({ bits }) => bits >= MIN_ORIGIN_BITS)
    .sort((a, b) => b.bits - a.bits)
    .map(({ origin }) => origin);
}

function listSignalReasons({ signals }: ScoreExplanation, label: JunkLabel): PlainReason[] {
  return Object.entries(SIGNALS_BY_KEY[label]).flatMap(([key, list]) => {
    const names = list.split(" ");
    const matches = signals.filter(({ signal }) => names.some((name) => `${signal}:`.startsWith(`${name}:`)));
    const logOdds = sum(matches.map((match) => match.logOdds));
    return logOdds > 0 === (label === "spam") ? { key: key as TranslationKey, logOdds } : [];
  });
}

/** The part of the score that no signal explains is due to the text. */
function getTextReason({ score, signals, matchSpans }: ScoreExplanation): PlainReason {
  const logOdds = score - sum(signals.map((signal) => signal.logOdds));
  const [sender] = listOrigins(matchSpans, logOdds > 0 ? "spam" : "ham");
  if (logOdds > 0) return { key: sender ? "whyLikeYourSpam" : "whyLikeSpam", sender, logOdds };
  return { key: sender ? "whyLikeYourMail" : "whyLikeGoodMail", sender, logOdds };
}

/** Returns the strongest reasons that agree with `verdict`. For "unsure", those that count for spam come first. */
export function selectReasons(explanation: ScoreExplanation, verdict: Verdict): PlainReason[] {
  const reasons = [
    getTextReason(explanation),
    ...listSignalReasons(explanation, "spam"),
    ...listSignalReasons(explanation, "ham"),
    ...(explanation.isKnownSender ? [{ key: "whyKnownSender", logOdds: KNOWN_SENDER_LOG_ODDS } as const] : []),
  ].sort((a, b) => Math.abs(b.logOdds) - Math.abs(a.logOdds));
  const forSpam = reasons.filter(({ logOdds }) => logOdds >= MIN_LOG_ODDS);
  const forHam = reasons.filter(({ logOdds }) => logOdds <= -MIN_LOG_ODDS);
  const mixed = [...forSpam.slice(0, MAX_REASON_COUNT - Math.min(1, forHam.length)), ...forHam];
  return { spam: forSpam, ham: forHam, unsure: mixed }[verdict].slice(0, MAX_REASON_COUNT);
}
