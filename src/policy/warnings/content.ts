// Warnings about a message's links and attachments.
import type { MessageExtract } from "../../mail/extract.ts";
import { getAuthenticationOutcome } from "../../mail/identity/provenance.ts";
import { getSenderId } from "../../mail/identity/sender-id.ts";
import { getSignalValues } from "../../mail/signals.ts";
import type { WarningContext } from "./context.ts";
import { isNationalVariant } from "./relations.ts";
import type { Warning } from "./warning.ts";

function listMismatches({ signals }: MessageExtract, kind: "link-mismatch" | "link-tracked"): Warning[] {
  return getSignalValues(signals, kind).map((value) => {
    const [claimed = "", actual = ""] = value.split(">");
    return { kind: "misleadingLink", claimed, actual };
  });
}

export function findMisleadingLinks(message: MessageExtract, { model, isFamiliarAddress }: WarningContext): Warning[] {
  const [mismatches, tracked] = [listMismatches(message, "link-mismatch"), listMismatches(message, "link-tracked")];
  if (mismatches.length + tracked.length === 0) return [];
  const { hamSenders } = model;
  const senderId = getSenderId(message.from.address);
  const outcome = getAuthenticationOutcome(message);
  const isKnownSender = outcome !== "failed" && (isFamiliarAddress || hamSenders.identities.has(senderId));
  const isHonest = ({ claimed, actual }: Warning) =>
    (claimed === senderId && outcome === "passed") ||
    isNationalVariant(actual, claimed) ||
    hamSenders.getAssociatedDomains(claimed).includes(actual) ||
    (isKnownSender && [senderId, ...hamSenders.getAssociatedDomains(senderId)].includes(actual));
  // Phishing uses trackers too. They count only where a stranger shows a site that the user gets mail from.
  const isSuspect = ({ claimed }: Warning) =>
    !isKnownSender && !message.signals.includes("unsubscribe") && hamSenders.identities.has(claimed);
  return [...mismatches, ...tracked.filter(isSuspect)].filter((warning) => !isHonest(warning));
}

export function findDangerousAttachments({ signals }: MessageExtract): Warning[] {
  return signals.flatMap((signal): Warning | [] => {
    if (!signal.startsWith("attachment-")) return [];
    const [kind, value = ""] = signal.split(":");
    if (kind === "attachment-program") return { kind: "program", claimed: "", actual: value ? `.${value}` : "?" };
    return kind === "attachment-active" ? { kind: "activePage", claimed: "", actual: "" } : [];
  });
}
