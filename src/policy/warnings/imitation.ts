// A message imitates a known sender if it has their text, name or domain, and its own sender is unrelated to them.
import type { MessageExtract } from "../../mail/extract.ts";
import type { IdentityIndex } from "../../mail/identity/identity-index.ts";
import { getSenderId } from "../../mail/identity/sender-id.ts";
import { getNameWords } from "../../mail/identity/skeleton.ts";
import { findNameOwners } from "./borrowed-names.ts";
import type { WarningContext } from "./context.ts";
import { isImitatedText, MIN_COPIED_RATIOS } from "./copied-text.ts";
import { isFromAliasService, isFromKnownList, isRelatedSender, type Resemblance } from "./relations.ts";
import { findSimilarDomains } from "./similar-domains.ts";
import type { Warning } from "./warning.ts";

/** A warning that stands unless the two senders are related. */
type Candidate = Warning & { isVerbatim?: boolean; isPerson?: boolean };

function findTextCandidates(message: MessageExtract, actual: string, { model }: WarningContext): Candidate[] {
  return model
    .findCopiedTexts(message)
    .filter((copy) => isImitatedText(message, copy, model.hamSenders))
    .map(({ senderId, ratio }) => ({
      kind: "copiedText",
      claimed: senderId,
      actual,
      isVerbatim: ratio >= MIN_COPIED_RATIOS.alone,
    }));
}

function findNameCandidates(message: MessageExtract, actual: string, context: WarningContext): Candidate[] {
  const { ownIdentities, contacts, model } = context;
  const findInAddresses = (kind: "ownName" | "contactName", index: IdentityIndex | undefined) =>
    (index ? findNameOwners(message, index) : []).map(
      ({ sender, isPerson }): Candidate => ({ kind, claimed: sender, actual: message.from.address, isPerson }),
    );
  const inHam = findNameOwners(message, model.hamSenders.identities)
    .map(({ sender, isPerson }): Candidate => ({ kind: "senderName", claimed: getSenderId(sender), actual, isPerson }))
    // Newsletters bear the names of staff, whom the reader does not know.
    .filter(({ claimed, isPerson }) => !isPerson || model.hamSenders.hasPersonalMail(claimed));
  return [...findInAddresses("ownName", ownIdentities), ...findInAddresses("contactName", contacts), ...inHam];
}

/** Anyone can rent a sending service that the user knows, so from a known sender a copy with its name still counts. */
function findCopyByKnownSender(message: MessageExtract, actual: string, { model }: WarningContext): Candidate[] {
  const owners = model.hamSenders.identities.findByName(getNameWords(message.from.name)).map(getSenderId);
  if (owners.length === 0 || owners.includes(actual)) return [];
  return model
    .findCopiedTexts(message)
    .filter(({ senderId, ratio }) => owners.includes(senderId) && ratio >= MIN_COPIED_RATIOS.withMention)
    .map(({ senderId }) => ({ kind: "copiedText", claimed: senderId, actual }));
}

/** Returns the first of `candidates`, unless the message is part of known mail or comes from a related sender. */
function selectCandidate(
  message: MessageExtract,
  candidates: Candidate[],
  context: WarningContext,
): Warning | undefined {
  const [first] = candidates;
  if (!first) return undefined;
  const { hamSenders } = context.model;
  const parentId = message.references.at(-1);
  const isInKnownThread = parentId && (hamSenders.hasMessageId(parentId) || context.isReplyToOwnMessage?.());
  if (isInKnownThread || isFromKnownList(message, hamSenders)) return undefined;
  const resemblance: Resemblance = {
    isVerbatim: candidates.some(({ isVerbatim }) => isVerbatim),
    isPerson: candidates.some(({ isPerson }) => isPerson),
    isNameOnly: candidates.every(({ kind }) => kind !== "copiedText" && kind !== "similarDomain"),
  };
  const isRelated = candidates.some(({ claimed }) =>
    isRelatedSender(message, getSenderId(claimed), resemblance, hamSenders),
  );
  return isRelated ? undefined : { kind: first.kind, claimed: first.claimed, actual: first.actual };
}

export function findImitation(message: MessageExtract, context: WarningContext): Warning | undefined {
  const { model, contacts, ownIdentities, isFamiliarAddress } = context;
  const actual = getSenderId(message.from.address);
  if (!actual || isFamiliarAddress || isFromAliasService(message)) return undefined;
  const indexes = [model.hamSenders.identities, contacts, ownIdentities].filter((index) => index !== undefined);
  if (indexes.some((index) => index.has(actual)))
    return selectCandidate(message, findCopyByKnownSender(message, actual, context), context);

  const similarDomains = findSimilarDomains(message.from, indexes);
  const createDomainWarning = ({ domain }: { domain: string }): Warning => ({
    kind: "similarDomain",
    claimed: domain,
    actual,
  });
  const candidates = [
    ...findTextCandidates(message, actual, context),
    ...findNameCandidates(message, actual, context),
    ...similarDomains.map(createDomainWarning),
  ];
  const disguised = similarDomains.find(({ isDisguised }) => isDisguised);
  return selectCandidate(message, candidates, context) ?? (disguised && createDomainWarning(disguised));
}
