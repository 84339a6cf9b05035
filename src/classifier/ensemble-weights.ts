// score = familiarity * (the user's model) + (1 - familiarity) * (the pretrained model and a debiased user's model)
//         + the signals' fixed weights
// A discriminative model is confident about mail that is unlike both labels. Code length can tell that it is unlike.
import { sum } from "../lib/collections.ts";
import { softClip } from "./ensemble.ts";
import type { Contribution, JunkLabel } from "./types.ts";

/** Familiarity is a logistic function of the spam gain: 0.5 at `midpoint`, and 0.73 one `width` above. */
const FAMILIARITY = { midpoint: 0.06, width: 0.03 };
/** The midpoint that is tried as well for a sender who has earned some trust. The lower score counts. */
const TRUSTED_MIDPOINTS: Record<SenderTrust, number | undefined> = {
  // The user's model knows this sender, so it decides alone, however much the mail looks like spam in general.
  known: Number.NEGATIVE_INFINITY,
  // Phishing copies real mail, so real mail must be much more like the user's spam to count as familiar.
  consistent: 0.4,
  none: undefined,
};
const FAMILIAR = { lz: 1.3, linear: 1.1, offset: -0.5 };
const UNFAMILIAR = { lz: 0.5, linear: 0.6, pretrained: 0.85 };
/** Nothing shipped can speak for ham in a language that it lacks, so unfamiliar mail in one gets this head start. */
const UNCOVERED_LANGUAGE_OFFSET = -2;
/** Real ham has routing headers and links, so its bias is larger than that of the model-written validation ham. */
const BIAS_FACTOR = 1.6;
const PRETRAINED_CLIP = 8;
/** The linear model's weight is `start / halfCount` with no example of the rarer label, and approaches 1. */
const RAMP = { start: 0.3, halfCount: 1.5 };
/** Where ham outnumbers spam by more than e^`tolerance`, the linear model scores spam too low by about `slope`. */
const SCARCE_SPAM = { slope: 1.9, tolerance: 1.2, priorCount: 5 };
/** Mail from an unknown sender that the shipped knowledge scores at `minScore` is unsure at least: above `floor`. */
const UNKNOWN_SENDER = { minScore: 1.5, floor: -2 };

/**
 * "known": at least two ham examples have the sender's address. "consistent": name, domain and signer agree, and no
 * spam example has the domain. A failed server check makes either "none".
 */
export type SenderTrust = "known" | "consistent" | "none";

/** The evidence that needs the shipped dictionaries and weights. */
export interface PretrainedEvidence {
  /** From `PreloadedLz.computeSpamGain`. Without the LZ member, only a known sender's mail is familiar. */
  spamGain?: number;
  textScore: number;
  signalScore: number;
  /** From `UnknownHamBias`. */
  unknownHamBias: number;
  /** Whether the message has a sender with fewer than two ham examples. */
  isUnknownSender: boolean;
  senderTrust: SenderTrust;
  isUncoveredLanguage: boolean;
}

/** All scores are log odds of spam. */
export interface Evidence {
  memberScores: Contribution[];
  exampleCounts: Record<JunkLabel, number>;
  pretrained?: PretrainedEvidence;
}

export interface CombinedScore {
  score: number;
  contributions: Contribution[];
  linearWeight: number;
}

function computeFamiliarity(pretrained: PretrainedEvidence | undefined, midpoint: number): number {
  if (!pretrained) return 1;
  if (pretrained.spamGain === undefined) return Number(midpoint === TRUSTED_MIDPOINTS.known);
  return 1 / (1 + Math.exp((midpoint - pretrained.spamGain) / FAMILIARITY.width));
}

const sumContributions = (contributions: readonly Contribution[]): number =>
  sum(contributions.map(({ contribution }) => contribution));

function weighEvidence(evidence: Evidence, familiarityMidpoint: number): CombinedScore {
  const {
    memberScores,
    exampleCounts: { ham, spam },
    pretrained,
  } = evidence;
  const familiarity = computeFamiliarity(pretrained, familiarityMidpoint);
  const mix = (familiar: number, unfamiliar: number) => familiarity * familiar + (1 - familiarity) * unfamiliar;
  const ramp = (Math.min(ham, spam) + RAMP.start) / (Math.min(ham, spam) + RAMP.halfCount);
  const bias = BIAS_FACTOR * (pretrained?.unknownHamBias ?? 0);
  const contributions = memberScores.map(({ member, contribution: score }) => ({
    member,
    contribution:
      member === "lz"
        ? mix(FAMILIAR.lz, UNFAMILIAR.lz) * score
        : ramp * mix(FAMILIAR.linear * score, UNFAMILIAR.linear * (score - (member === "logistic" ? bias : 0))),
  }));

  const logRatio = Math.log((ham + SCARCE_SPAM.priorCount) / (spam + SCARCE_SPAM.priorCount));
  const scarcity = ramp * SCARCE_SPAM.slope * Math.max(0, logRatio - SCARCE_SPAM.tolerance);
  contributions.push({
    member: "baseline",
    contribution: mix(FAMILIAR.offset + scarcity, pretrained?.isUncoveredLanguage ? UNCOVERED_LANGUAGE_OFFSET : 0),
  });

  if (pretrained) {
    const textScore = UNFAMILIAR.pretrained * softClip(pretrained.textScore, PRETRAINED_CLIP);
    let contribution = mix(0, textScore) + pretrained.signalScore;
    // One spam that was labelled ham by mistake compresses its whole family, which then must not pass as ham.
    if (pretrained.isUnknownSender && textScore + pretrained.signalScore >= UNKNOWN_SENDER.minScore) {
      contribution = Math.max(contribution, UNKNOWN_SENDER.floor - sumContributions(contributions));
    }
    contributions.push({ member: "pretrained", contribution });
  }
  const linearWeight = ramp * mix(FAMILIAR.linear, UNFAMILIAR.linear);
  return { score: sumContributions(contributions), contributions, linearWeight };
}

export function combineEvidence(evidence: Evidence): CombinedScore {
  const combined = weighEvidence(evidence, FAMILIARITY.midpoint);
  const trustedMidpoint = TRUSTED_MIDPOINTS[evidence.pretrained?.senderTrust ?? "none"];
  if (trustedMidpoint === undefined) return combined;
  // The lower of the two, so that failing a server check can never lower a score.
  const trusted = weighEvidence(evidence, trustedMidpoint);
  return trusted.score < combined.score ? trusted : combined;
}
