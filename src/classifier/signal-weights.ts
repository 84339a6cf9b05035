// Fixed log odds of spam for each signal. They are model-written: most public ham is decades older than the public
// spam, and a fit would learn that difference. A key is a whole signal, or a kind that stands for all of its values.
import { sum } from "../lib/collections.ts";

/** The user's model does not see these, and no weight is negative, so none can ever count in a message's favour. */
export const DECEPTION_WEIGHTS: Readonly<Record<string, number>> = {
  "attachment-double-extension": 2,
  "from-several": 2,
  "link-with-login": 2,
  "look-alike-letters": 2,
  "look-alike-letters:text": 0.5,
  "invisible-characters:name": 2,
  "invisible-characters:subject": 1,
  "invisible-characters": 0,
  "styled-letters:name": 2,
  "styled-letters:subject": 1.5,
  "styled-letters": 0,
  "spaced-letters": 1.5,
  "spaced-letters:text": 0,
  "stacked-marks": 0.5,
  "split-words": 1.5,
  "recipient-in-name": 1.5,
  "reply-diverted": 1.5,
  "mostly-hidden": 1.5,
  "dmarc:fail": 1.5,
  "spf:fail": 1,
  "name-has-address": 1,
  "text-differs": 1,
  "false-reply": 0.5,
  "needless-encoding": 0.5,
  // Newsletters have these too: a mobile layout is hidden text, and a click tracker names another domain.
  "hidden-text": 0,
  "hidden-by": 0,
  "link-names-other-domain": 0,
  "link-mismatch": 0,
  "link-tracked": 0,
  "past-limit": 0,
  // One header or MIME part claims each of these, and neither can be verified from the message.
  reply: 0,
  "self-reply": 0,
  signed: 0,
};

const OTHER_WEIGHTS: Readonly<Record<string, number>> = {
  "active-content:password": 1.5,
  "unanswered-follow-up": 2,
  "attachment-active": 1,
  "attachment-program": 1,
  "from-abused-suffix": 1.5,
  "from-hosted": 1.5,
  "link-to-ip": 1.5,
  "attachment:htm": 1,
  "attachment:html": 1,
  "attachment:rar": 1,
  "domain-mentioned:no": 1,
  "from-missing": 1,
  "from-shape:unlisted": 1,
  "image-only": 1,
  "link-hosted": 1,
  "name-decorated": 1,
  "recipient-in-subject": 1,
  "from-is-recipient": 0.5,
  "from-shape:digits": 0.5,
  "from-shape:hyphens": 0.5,
  "from-shape:long": 0.5,
  "link-abused-suffix": 0.5,
  "link-international": 0.5,
  "link-short": 0.5,
  "link-with-port": 0.5,
  "recipients:0": 0.5,
  "reply-to:other": 0.5,
  "spf:none": 0.5,
  "spf:softfail": 0.5,
  "subject-shape:capitals": 0.5,
  "dkim:none": 0.3,
  "dmarc:none": 0.3,
  "link-domains:other": 0.3,
  "signer:other": 0.3,
  "domain-mentioned:yes": -1,
  "link-domains:same": -1,
  "preview-line": -1,
  "signer:same": -1,
  "name-in-domain:yes": -2,
  "reply-to-ham": -2,
  "signed-brand": -2,
  "delivery-report": -6,
};

const MAX_CREDIT = 6;

const WEIGHTS = new Map(Object.entries({ ...OTHER_WEIGHTS, ...DECEPTION_WEIGHTS }));
const DECEPTIONS = new Set(Object.keys(DECEPTION_WEIGHTS));

function getKind(signal: string): string {
  const colonIndex = signal.indexOf(":");
  return colonIndex < 0 ? signal : signal.slice(0, colonIndex);
}

export function getSignalWeight(signal: string): number {
  return WEIGHTS.get(signal) ?? WEIGHTS.get(getKind(signal)) ?? 0;
}

/** A sender controls every signal that counts in its favour, so their sum is capped. */
export function sumSignalWeights(signals: readonly string[]): number {
  const weights = signals.map(getSignalWeight);
  const credit = sum(weights.filter((weight) => weight < 0));
  return sum(weights.filter((weight) => weight > 0)) + Math.max(-MAX_CREDIT, credit);
}

export function isDeception(signal: string): boolean {
  return DECEPTIONS.has(signal) || DECEPTIONS.has(getKind(signal));
}
