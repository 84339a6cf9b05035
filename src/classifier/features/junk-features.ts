import type { MessageExtract } from "../../mail/extract.ts";
import type { ModelAssets } from "../assets.ts";
import { detectLanguage } from "../language-detector.ts";
import { isDeception } from "../signal-weights.ts";
import { getAuthenticationSignals } from "./auth-server-trust.ts";
import { deriveSignals } from "./derived-signals.ts";
import { getLanguageSignals } from "./language-signals.ts";
import { removeReceivingSide } from "./receiving-side.ts";

export interface JunkFeatures {
  /** The extract's signals, the derived ones, the language and the failed server checks. */
  signals: string[];
  /** What the user's model sees: no deception signal, and nothing that the receiving side wrote. */
  learnedView: MessageExtract;
}

/** The quoted text of an unanswered follow-up is the sender's own, so it must not resemble the user's conversations. */
function removeReplyMarks({ subject, text }: MessageExtract): Pick<MessageExtract, "subject" | "text"> {
  return { subject: subject.replace(/^(?:re ?: ?)+/i, ""), text: text.replace(/^>[> ]*\n?/gm, "") };
}

/** The result depends on `message` alone, never on what a model has learned or scored. */
export function extractJunkFeatures(assets: ModelAssets, message: MessageExtract): JunkFeatures {
  const senderSignals = [
    ...message.signals,
    ...deriveSignals(message),
    ...getLanguageSignals(detectLanguage(assets, message)),
  ];
  return {
    signals: [...senderSignals, ...getAuthenticationSignals(message)],
    learnedView: {
      ...message,
      ...(senderSignals.includes("unanswered-follow-up") && removeReplyMarks(message)),
      headers: removeReceivingSide(message),
      signals: senderSignals.filter((signal) => !isDeception(signal)),
    },
  };
}
