import { MAX_SIGNAL_VALUE_COUNT, MAX_SIGNAL_VALUE_LENGTH } from "./limits.ts";

/** A signal is `kind` or `kind:value`. These strings are stored. A count is rounded down to a power of two. */
export type SignalKind =
  // The sender
  | "from-address" // the whole address
  | "from-domain" // its registrable domain
  | "from-suffix" // its public suffix, such as com or co.uk
  | "from-name" // the display name, in lower case with _ for spaces
  | "from-pair" // name@domain
  | "from-missing" // no usable address
  | "from-several" // more than one From header or address
  | "from-hosted" // the hosting service that the domain is under
  | "from-shape" // digits, long, deep, hyphens, international or unlisted
  | "from-is-recipient"
  | "name-in-domain" // yes or no: whether a word of the display name is in the domain
  | "name-has-address" // the display name holds another domain's address or name
  // Whether another domain is aligned with the From domain: same, other or none
  | "reply-to"
  | "return-path"
  | "signer"
  | "message-id"
  | "link-domains" // also mixed
  // The unaligned domains
  | "reply-to-domain"
  | "return-path-domain"
  | "signer-domain"
  | "link-domain"
  // The recipient
  | "recipients" // count
  | "recipient-in-subject"
  | "recipient-in-name"
  | "recipient-in-link"
  // Links
  | "links" // count
  | "link-suffix"
  | "link-hosted" // the hosting service that a link's domain is under
  | "link-short" // a short code on a short domain
  | "link-to-ip"
  | "link-with-login" // userinfo before the host
  | "link-with-port"
  | "link-international" // an IDN host
  | "link-redirect" // its path or query contains another URL
  | "link-names-other-domain" // its text names one domain and it leads to another
  | "link-mismatch" // shown>target: its text is a web address at another domain
  | "link-tracked" // the same, where the target looks like a click tracker
  // The kind of mail
  | "list"
  | "bulk"
  | "automatic"
  | "unsubscribe"
  | "reply" // it refers to a message of another sender
  | "self-reply" // it refers only to messages of its own sender
  | "false-reply" // "Re:" without References or In-Reply-To
  | "delivery-report"
  | "signed"
  | "subject-shape" // empty, capitals or symbols
  // The content
  | "body" // plain, html, both or none
  | "text" // count of characters
  | "images" // count
  | "image-only"
  | "attachment" // its file extension
  | "attachment-type" // its media type
  | "attachment-double-extension"
  | "attachment-program" // an executable, script, installer, shortcut or disk image; the value is its extension
  | "attachment-active" // script or password: what an attached page or SVG image contains
  | "attachment-unread" // a PDF that is invalid, needs a password or exceeds a limit
  | "attached-message"
  | "active-content" // form, password, script or frame
  | "preview-line" // a hidden preheader
  // Obfuscation. The value of the first five is the field: subject, name or text
  | "invisible-characters"
  | "look-alike-letters"
  | "styled-letters"
  | "spaced-letters"
  | "stacked-marks"
  | "hidden-text" // count of characters
  | "hidden-by" // display, size, colour or position
  | "split-words" // comments or hidden text inside words
  | "text-differs" // the plain-text alternative differs from the HTML
  | "needless-encoding" // Base64 around plain ASCII
  | "past-limit"; // header, parts, text or html: the input limit that was exceeded

export function getSignalValues(signals: readonly string[], kind: SignalKind): string[] {
  const prefix = `${kind}:`;
  return signals.filter((signal) => signal.startsWith(prefix)).map((signal) => signal.slice(prefix.length));
}

/** Collects the distinct signals of one message during parsing. */
export class SignalCollector {
  private readonly signals = new Set<string>();
  private readonly valueCounts = new Map<SignalKind, number>();

  add(kind: SignalKind, value?: string): void {
    const count = this.valueCounts.get(kind) ?? 0;
    if (count >= MAX_SIGNAL_VALUE_COUNT) return;
    const signal = value
      ? `${kind}:${value.slice(0, MAX_SIGNAL_VALUE_LENGTH).toWellFormed().replace(/\s+/g, "_")}`
      : kind;
    if (this.signals.has(signal)) return;
    this.signals.add(signal);
    this.valueCounts.set(kind, count + 1);
  }

  /** Whether `add` was called with `kind`. */
  has(kind: SignalKind): boolean {
    return this.valueCounts.has(kind);
  }

  /** Adds the output of another collector. */
  addAll(signals: readonly string[]): void {
    for (const signal of signals) this.signals.add(signal);
  }

  /** Adds `count` rounded down to a power of two. */
  addBucketed(kind: SignalKind, count: number): void {
    this.add(kind, String(count && 2 ** Math.floor(Math.log2(count))));
  }

  toArray(): string[] {
    return [...this.signals];
  }
}
