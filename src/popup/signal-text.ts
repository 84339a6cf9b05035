import type { DerivedSignalKind } from "../classifier/types.ts";
import { formatLanguage } from "../i18n/format.ts";
import { type TranslationKey, translate } from "../i18n/translate.ts";
import type { SignalKind } from "../mail/signals.ts";

/** The signal kinds that the classifier adds to those of the extract. */
type ContextSignalKind = DerivedSignalKind | "spf" | "dkim" | "dmarc" | "language";

/** The display name of each signal kind. */
const SIGNAL_KEYS: Record<SignalKind | ContextSignalKind, TranslationKey> = {
  "from-address": "fieldSender",
  "from-domain": "signalDomain",
  "from-suffix": "signalDomain",
  "from-name": "signalName",
  "from-pair": "signalNameAndDomain",
  "from-missing": "signalOddAddress",
  "from-several": "signalOddAddress",
  "from-hosted": "signalDomain",
  "from-shape": "signalOddAddress",
  "from-is-recipient": "signalFromYou",
  "name-in-domain": "signalNameInDomain",
  "name-has-address": "signalNameHasAddress",
  "reply-to": "signalReplyTo",
  "reply-to-domain": "signalReplyTo",
  "return-path": "signalReturnPath",
  "return-path-domain": "signalReturnPath",
  signer: "signalSigner",
  "signer-domain": "signalSigner",
  "message-id": "signalMessageId",
  "link-domains": "signalLinksTo",
  "link-domain": "signalLinksTo",
  "link-suffix": "signalLinksTo",
  "link-hosted": "signalLinksTo",
  recipients: "signalRecipients",
  "recipient-in-subject": "signalYourAddress",
  "recipient-in-name": "signalYourAddress",
  "recipient-in-link": "signalYourAddress",
  links: "signalLinks",
  "link-short": "signalHiddenTarget",
  "link-to-ip": "signalHiddenTarget",
  "link-with-login": "signalHiddenTarget",
  "link-with-port": "signalHiddenTarget",
  "link-international": "signalHiddenTarget",
  "link-redirect": "signalHiddenTarget",
  "link-names-other-domain": "signalMisleadingLink",
  "link-mismatch": "signalMisleadingLink",
  "link-tracked": "signalHiddenTarget",
  list: "signalMassMail",
  bulk: "signalMassMail",
  unsubscribe: "signalMassMail",
  "preview-line": "signalMassMail",
  automatic: "signalAutomatic",
  "delivery-report": "signalAutomatic",
  reply: "signalReply",
  "reply-to-ham": "signalReply",
  "self-reply": "signalReply",
  "unanswered-follow-up": "signalFalseReply",
  "false-reply": "signalFalseReply",
  signed: "signalSigned",
  "subject-shape": "signalOddSubject",
  body: "signalFormat",
  text: "signalLength",
  images: "signalImages",
  "image-only": "signalImageOnly",
  attachment: "signalAttachment",
  "attachment-type": "signalAttachment",
  "attached-message": "signalAttachment",
  "attachment-double-extension": "signalDisguisedFile",
  "attachment-program": "signalAttachment",
  "attachment-active": "signalActiveContent",
  "attachment-unread": "signalAttachment",
  "active-content": "signalActiveContent",
  "invisible-characters": "signalDisguisedWords",
  "look-alike-letters": "signalDisguisedWords",
  "styled-letters": "signalDisguisedWords",
  "spaced-letters": "signalDisguisedWords",
  "stacked-marks": "signalDisguisedWords",
  "split-words": "signalDisguisedWords",
  "needless-encoding": "signalDisguisedWords",
  "hidden-text": "signalHiddenText",
  "hidden-by": "signalHiddenText",
  "past-limit": "signalHiddenText",
  "text-differs": "signalHiddenText",
  spf: "signalServerCheck",
  dkim: "signalServerCheck",
  dmarc: "signalServerCheck",
  language: "language",
  "from-abused-suffix": "signalCheapDomain",
  "link-abused-suffix": "signalCheapLinkDomain",
  "name-decorated": "signalOddName",
  "domain-mentioned": "signalDomainMentioned",
  "signed-brand": "signalConsistentSender",
  "reply-diverted": "signalReplyDiverted",
  "mostly-hidden": "signalHiddenText",
};

const VALUE_KEYS: Record<string, TranslationKey> = {
  same: "valueSame",
  other: "valueOther",
  mixed: "valueMixed",
  none: "valueNone",
  yes: "valueYes",
  no: "valueNo",
};
/** The values of these signals are internal terms, and are not displayed. */
const KEYS_WITHOUT_VALUE: TranslationKey[] = [
  "signalOddAddress",
  "signalOddSubject",
  "signalActiveContent",
  "signalDisguisedWords",
  "signalHiddenText",
];

export function formatSignal(signal: string): string {
  const [, kind = "", value] = /^([^:]*)(?::(.*))?$/s.exec(signal) ?? [];
  const key = SIGNAL_KEYS[kind as SignalKind];
  if (!key) return signal;
  return value === undefined || KEYS_WITHOUT_VALUE.includes(key)
    ? translate(key)
    : translate("nameAndValue", { name: translate(key), value: formatSignalValue(kind, key, value) });
}

function formatSignalValue(kind: string, key: TranslationKey, value: string): string {
  if (key === "language") return formatLanguage(value);
  if (key === "signalServerCheck") return `${kind.toUpperCase()} ${value}`;
  if (key === "signalName" || key === "signalNameAndDomain") return value.replaceAll("_", " ");
  if (key === "signalFormat" && value !== "none") return { plain: "text", html: "HTML" }[value] ?? "text + HTML";
  if (kind.endsWith("-suffix")) return `*.${value}`;
  if (/^\d+$/.test(value) && Number(value) > 1) return `${value}–${2 * Number(value) - 1}`;
  return Object.hasOwn(VALUE_KEYS, value) ? translate(VALUE_KEYS[value] as TranslationKey) : value;
}
