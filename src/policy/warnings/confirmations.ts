// "This really is them": the user's statement that one kind of warning is wrong for one sender.
import type { MessageExtract } from "../../mail/extract.ts";
import { getSenderId } from "../../mail/identity/sender-id.ts";
import { getSignalValues } from "../../mail/signals.ts";
import type { Warning } from "./warning.ts";

/** The result is stored in the settings. It starts with the sender id and a space. */
export function getConfirmationKey({ from, signals }: MessageExtract, { kind, actual }: Warning): string {
  const senderId = getSenderId(from.address);
  switch (kind) {
    case "failedAuthentication":
      // Only failures by the same route are excused, such as those of one forwarder.
      return `${senderId} ${kind} ${from.address} ${getSignalValues(signals, "return-path-domain").join()}`;
    case "misleadingLink":
    case "program":
    case "activePage":
      return `${senderId} ${kind} ${actual}`;
    default:
      return `${senderId} imitation`;
  }
}

/** A forger gets no benefit from what was confirmed about the real sender, unless the failure itself was confirmed. */
export function omitConfirmed(message: MessageExtract, warnings: Warning[], keys: readonly string[]): Warning[] {
  if (!message.from.address) return warnings;
  const isConfirmed = (warning: Warning) => keys.includes(getConfirmationKey(message, warning));
  const forgery = warnings.find(({ kind }) => kind === "failedAuthentication");
  if (forgery && !isConfirmed(forgery)) return warnings;
  return warnings.filter((warning) => !isConfirmed(warning));
}

/** Returns `keys` without those about the senders of `addresses`. */
export function omitSenderKeys(keys: readonly string[], addresses: readonly string[]): string[] {
  const senderIds = new Set(addresses.map(getSenderId));
  return keys.filter((key) => !senderIds.has(key.split(" ", 1)[0] as string));
}
