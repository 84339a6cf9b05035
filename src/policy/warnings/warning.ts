/** The comment on each kind gives the meaning of `claimed`, and then of `actual`. A sender is a domain or an address. */
export type WarningKind =
  | "copiedText" // the sender whose ham it copies; its own sender
  | "senderName" // the sender whose display name it has; its own sender
  | "contactName" // the contact's address; its own address
  | "ownName" // the user's address; its own address
  | "similarDomain" // the known domain or address; its own
  | "failedAuthentication" // the From address; empty
  | "misleadingLink" // the domain in the link's text; the domain of its target
  | "program" // empty; the attachment's file extension
  | "activePage"; // empty; empty

/** A fact about a message that is independent of its score. Message records store it. */
export interface Warning {
  kind: WarningKind;
  claimed: string;
  actual: string;
}
