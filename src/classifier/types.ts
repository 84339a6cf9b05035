import type { IdentityIndex } from "../mail/identity/identity-index.ts";
import type { AuthenticationOutcome } from "../mail/identity/provenance.ts";

/** In the order of the junk model's label indexes. */
export const JUNK_LABELS = ["ham", "spam"] as const;
export type JunkLabel = (typeof JUNK_LABELS)[number];

/** A span of a message that one label's dictionaries encode in fewer bits than the other's. */
export interface MatchSpan {
  field: "subject" | "text";
  /** Offsets into that field's string. */
  start: number;
  end: number;
  label: string;
  bitsSaved: number;
  /** The sender of the example that it matches, if that is in the user's dictionary. */
  origin?: string;
}

/** One term of a junk score, in log odds of spam. The contributions sum to the score. */
export interface Contribution {
  member: string;
  contribution: number;
}

export interface ScoreExplanation {
  score: number;
  contributions: Contribution[];
  matchSpans: MatchSpan[];
  /** Whether a ham example has the same sender. */
  isKnownSender?: boolean;
  /** The message's signals and those that the model adds, each with its log odds of spam, in descending order of magnitude. */
  signals: { signal: string; logOdds: number }[];
}

/** How many ham examples had each outcome. */
export type AuthenticationHistory = Record<AuthenticationOutcome, number>;

/** Queries on the senders of the ham examples. A sender id is the result of `getSenderId`. */
export interface HamSenders {
  readonly identities: IdentityIndex;
  /** `sender` is an address or a sender id. */
  getAuthenticationHistory(sender: string): AuthenticationHistory;
  /** The latest results of `listNamedDomains` for that sender's ham. */
  getAssociatedDomains(senderId: string): string[];
  /** `listKey` is the result of `getListKey`. */
  hasList(listKey: string): boolean;
  /** Whether some of that sender's ham appears to be written by a person, not sent in bulk. */
  hasPersonalMail(senderId: string): boolean;
  hasMessageId(messageId: string): boolean;
}

/** The part of a message's subject and text that one sender's ham has too. */
export interface CopiedText {
  senderId: string;
  /** A display name of that ham. */
  name: string;
  byteCount: number;
  ratio: number;
}

/** The score that an example got before it was learned. */
export interface ValidationScore {
  fingerprint: string;
  label: JunkLabel;
  score: number;
}

/** The signal kinds that the classifier derives from an extract. */
export type DerivedSignalKind =
  | "from-abused-suffix"
  | "link-abused-suffix"
  | "name-decorated" // the display name starts with a symbol, or has underscores for spaces
  | "domain-mentioned" // yes or no: whether a designed message names its sender's domain, where the display name does not
  | "reply-to-ham" // it answers a ham example
  | "signed-brand" // the display name, the From domain and the signing domain agree
  | "reply-diverted" // a public provider's mailbox asks for replies at another domain
  | "unanswered-follow-up" // a "Re:" from a company domain that refers only to that domain's own messages
  | "mostly-hidden"; // about as much text is hidden as is shown
