import { computeFastHash } from "../../lib/hash.ts";
import { type StringBuckets, StringTable } from "../../lib/string-table.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import { IdentityIndex } from "../../mail/identity/identity-index.ts";
import {
  getAuthenticationOutcome,
  getListKey,
  isRelayedByList,
  listNamedDomains,
} from "../../mail/identity/provenance.ts";
import { getSenderId, isMailboxId } from "../../mail/identity/sender-id.ts";
import type { AuthenticationHistory, HamSenders } from "../types.ts";

export interface SenderDirectoryState {
  identities: StringBuckets;
  facts: StringBuckets;
}

const MAX_ASSOCIATED_DOMAIN_COUNT = 24;
/** A person's mail has no preheader, and fewer than 8 links and images. */
const DESIGN_SIGNAL = /^(?:preview-line|(?:links|images):(?:8|\d\d+))$/;
const BULK_HEADER_SIGNALS = ["unsubscribe", "bulk", "automatic", "return-path:other"];
/** A hash is much shorter than a Message-ID, and a sender cannot aim at one that it has not seen. */
const getMessageIdKey = (messageId: string): string => `<${computeFastHash(messageId)}`;

function isPersonalMail(message: MessageExtract): boolean {
  const { signals } = message;
  const isBulk = BULK_HEADER_SIGNALS.some((signal) => signals.includes(signal)) && !isRelayedByList(message);
  return !isBulk && !signals.some((signal) => DESIGN_SIGNAL.test(signal));
}

/** What the ham examples say about their senders. Warnings use it, and the score uses only its Message-IDs. */
export class SenderDirectory implements HamSenders {
  readonly identities: IdentityIndex;
  private readonly facts: StringTable;

  constructor(state?: SenderDirectoryState) {
    this.identities = new IdentityIndex(state?.identities);
    this.facts = new StringTable(state?.facts);
  }

  get state(): SenderDirectoryState {
    return { identities: this.identities.buckets, facts: this.facts.buckets };
  }

  learnHam(message: MessageExtract): void {
    const { from, messageId } = message;
    if (!from.address) return;
    const senderId = getSenderId(from.address);
    this.identities.add(from);
    if (messageId) this.facts.set(getMessageIdKey(messageId), []);
    const listKey = getListKey(message);
    if (listKey) this.facts.set(`*${listKey}`, []);
    if (isPersonalMail(message)) this.facts.set(`+${senderId}`, []);
    if (!isMailboxId(senderId)) this.facts.add(`~${senderId}`, listNamedDomains(message), MAX_ASSOCIATED_DOMAIN_COUNT);
    const outcome = getAuthenticationOutcome(message);
    // A mailing list breaks the authentication of its members' posts.
    if (!outcome || (listKey && outcome !== "passed")) return;
    for (const sender of new Set([from.address, senderId])) {
      const history = this.getAuthenticationHistory(sender);
      history[outcome]++;
      this.facts.set(`!${sender}`, [history.passed, history.unconfirmed, history.failed].map(String));
    }
  }

  getAuthenticationHistory(sender: string): AuthenticationHistory {
    const [passed = 0, unconfirmed = 0, failed = 0] = this.facts.get(`!${sender}`).map(Number);
    return { passed, unconfirmed, failed };
  }

  getAssociatedDomains(senderId: string): string[] {
    return this.facts.get(`~${senderId}`);
  }

  hasList(listKey: string): boolean {
    return this.facts.has(`*${listKey}`);
  }

  hasPersonalMail(senderId: string): boolean {
    return this.facts.has(`+${senderId}`);
  }

  hasMessageId(messageId: string): boolean {
    return this.facts.has(getMessageIdKey(messageId));
  }
}
