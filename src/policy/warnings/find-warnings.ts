import type { MessageExtract } from "../../mail/extract.ts";
import type { Verdict } from "../thresholds.ts";
import { omitConfirmed } from "./confirmations.ts";
import { findDangerousAttachments, findMisleadingLinks } from "./content.ts";
import type { WarningContext } from "./context.ts";
import { findForgery } from "./forgery.ts";
import { findImitation } from "./imitation.ts";
import type { Warning } from "./warning.ts";

/** Returns at most one warning of each kind. None depends on the message's score. */
export function findWarnings(message: MessageExtract, context: WarningContext): Warning[] {
  const warnings = [
    findImitation(message, context),
    findForgery(message, context),
    ...findMisleadingLinks(message, context),
    ...findDangerousAttachments(message),
  ].filter((warning) => warning !== undefined);
  if (warnings.length === 0) return warnings;
  return omitConfirmed(message, warnings, context.confirmationKeys ?? []).filter(
    ({ kind }, index, all) => all.findIndex((other) => other.kind === kind) === index,
  );
}

/** A message with a warning is at least unsure. */
export function raiseVerdict(verdict: Verdict, warnings: readonly Warning[]): Verdict {
  return verdict === "ham" && warnings.length > 0 ? "unsure" : verdict;
}
