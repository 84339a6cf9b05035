import english from "../../_locales/en/messages.json" with { type: "json" };
import type { ModelAdapter } from "../evaluation/model-adapter.ts";
import { fillPlaceholders } from "../i18n/translate.ts";
import { WARNING_KEYS } from "../i18n/warning-text.ts";
import type { MessageExtract } from "../mail/extract.ts";

/** Returns the line of `classify --json`, without a newline. An unscored message has no `message` and no `prediction`. */
export function formatJsonLine(
  path: string,
  message?: MessageExtract,
  prediction?: ReturnType<ModelAdapter["classify"]>,
): string {
  const { verdict = "unscored", score = null, warnings = [] } = prediction ?? {};
  const { text = "", links = "", signals = [] } = message ?? {};
  const sentences = warnings.map(({ kind, ...facts }) => fillPlaceholders(english[WARNING_KEYS[kind]].message, facts));
  // JSON.stringify leaves C1 controls and line separators unescaped, and terminals and line readers interpret them.
  return JSON.stringify({ path, verdict, score, warnings: sentences, text, links, signals }).replace(
    /[\u007f-\u009f\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
