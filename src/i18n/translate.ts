import type english from "../../_locales/en/messages.json";
import { formatCount } from "./format.ts";

export type TranslationKey = keyof typeof english;

/** Returns the localized message for `key`, with its placeholders filled from `values`. */
export function translate(key: TranslationKey, values: Record<string, string | number> = {}): string {
  return fillPlaceholders(messenger.i18n.getMessage(key), values);
}

/** Replaces each `{name}` in one pass, so values are not expanded. */
export function fillPlaceholders(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? "";
    return typeof value === "number" ? formatCount(value) : value;
  });
}
