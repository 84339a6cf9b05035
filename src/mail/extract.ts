export interface Address {
  name: string;
  /** Lower case, with the domain in ASCII; empty when the header has none. */
  address: string;
}

/** What the topmost Authentication-Results headers claim. A missing result is unknown, not a failure. */
export interface Authentication {
  /** The authserv-id's registrable domain, which is compared with those of the account's ham. */
  reporter: string;
  spf?: string;
  dkim?: string;
  dmarc?: string;
  /** Whether a passing result is aligned with the registrable domain in From. */
  vouchesForSender: boolean;
}

/** The size-bounded features of one message. It is stored as it is, so its field names are part of the file format. */
export interface MessageExtract {
  /** A hash of the Message-ID and content. The same in every folder, account type and computer. */
  fingerprint: string;
  /** Without angle brackets; empty when there is none. */
  messageId: string;
  /** The Message-IDs in References and In-Reply-To. */
  references: string[];
  /** The id of the receiving account; empty outside the add-on. */
  account: string;
  /** The time in the topmost Received header, in milliseconds since the Unix epoch. */
  received?: number;
  from: Address;
  sendingIp?: string;
  authentication?: Authentication;
  /** Normalized like `text`. */
  subject: string;
  /** One line for each of FEATURE_HEADERS. */
  headers: string;
  /** The visible text, in its original letter case, after `normalizeText`. */
  text: string;
  /** The title and headings of the HTML. */
  headings: string;
  /** A line for each link: its target, a space and its text. */
  links: string;
  /** The HTML's structure, as space-separated tokens. */
  layout: string;
  /** Categorical features, each `kind` or `kind:value` without whitespace. See `SignalKind`. */
  signals: string[];
}

export type ParseFailure = "encrypted" | "empty" | "malformed";

export type ParseResult = { message: MessageExtract } | { parseFailure: ParseFailure };

/** The subset of the DOM that text extraction uses. */
export interface HtmlNode {
  /** Defined only for elements. */
  localName?: string;
  nodeType: number;
  nodeValue?: string | null;
  nextSibling: HtmlNode | null;
}

export interface HtmlElement extends HtmlNode {
  localName: string;
  firstChild: HtmlNode | null;
  getAttribute(name: string): string | null;
}

export interface HtmlDocument {
  firstChild: HtmlNode | null;
  getElementsByTagName(name: "style"): ArrayLike<Pick<HtmlElement, "firstChild" | "getAttribute">>;
}

/** `DOMParser` in Thunderbird, parse5 under Node. Both follow the HTML standard, so they build the same tree. */
export type HtmlParser = (html: string) => HtmlDocument;

export interface Link {
  target: string;
  text: string;
}

/** The rendered content, before normalization and truncation. */
export interface VisibleContent {
  /** One line for each block element. */
  text: string;
  headings: string;
  links: Link[];
  imageCount: number;
  layout: string;
}

export interface HtmlExtraction {
  content: VisibleContent;
  signals: string[];
}

export interface PdfContent {
  text: string;
  linkTargets: string[];
}

/** `bytes` is a binary string. Resolves to undefined if the file is invalid, needs a password or times out. */
export type PdfReader = (bytes: string) => Promise<PdfContent | undefined>;

/** The only parsing step that needs a DOM. A worker has none, and delegates this step to its page. */
export type HtmlExtractor = (html: string) => HtmlExtraction | Promise<HtmlExtraction>;
