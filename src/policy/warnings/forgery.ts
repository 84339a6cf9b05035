import type { MessageExtract } from "../../mail/extract.ts";
import { getAuthenticationOutcome, isRelayedByList } from "../../mail/identity/provenance.ts";
import { getSenderId } from "../../mail/identity/sender-id.ts";
import type { WarningContext } from "./context.ts";
import { isFromKnownList } from "./relations.ts";
import type { Warning } from "./warning.ts";

/** A result is unusual for a sender if at most this ratio of their ham has it. */
const MAX_UNUSUAL_RATIO = 0.2;
/** Merely lacking a pass is weaker evidence than a failure, so it needs this many passes by the same address. */
const MIN_PASS_COUNT = 3;

/** Warns if a known sender's address fails the authentication that their ham passes. */
export function findForgery(
  message: MessageExtract,
  { model, ownIdentities, isFamiliarAddress }: WarningContext,
): Warning | undefined {
  const outcome = getAuthenticationOutcome(message);
  const { from, authentication } = message;
  if (!outcome || outcome === "passed" || !from.address) return undefined;
  const { hamSenders } = model;
  const senderId = getSenderId(from.address);
  // Anyone can claim to be a list, but only people post to one.
  const mayBePerson = () => hamSenders.hasPersonalMail(senderId) || !hamSenders.identities.has(senderId);
  if (isFromKnownList(message, hamSenders) || (isRelayedByList(message) && mayBePerson())) return undefined;
  const warning: Warning = { kind: "failedAuthentication", claimed: from.address, actual: "" };
  const { passed, unconfirmed, failed } = hamSenders.getAuthenticationHistory(from.address);
  const addressCount = passed + unconfirmed + failed;
  if (outcome === "unconfirmed") {
    // A server that checks only SPF cannot see the signature by which the sender usually passes.
    const isFullyChecked = authentication?.dkim !== undefined || authentication?.dmarc !== undefined;
    const usuallyPasses = passed >= MIN_PASS_COUNT && addressCount - passed <= MAX_UNUSUAL_RATIO * addressCount;
    return isFullyChecked && usuallyPasses ? warning : undefined;
  }
  if (!isFamiliarAddress && !hamSenders.identities.has(senderId) && !ownIdentities?.has(senderId)) return undefined;
  // A bounce has no envelope sender, so SPF checks another name than for the other mail of its domain.
  if (addressCount === 0 && message.signals.includes("delivery-report")) return undefined;
  const usual = addressCount > 0 ? { passed, unconfirmed, failed } : hamSenders.getAuthenticationHistory(senderId);
  return usual.failed <= MAX_UNUSUAL_RATIO * (usual.passed + usual.unconfirmed + usual.failed) ? warning : undefined;
}
