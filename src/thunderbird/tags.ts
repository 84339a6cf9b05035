import { formatLanguage } from "../i18n/format.ts";
import { type TranslationKey, translate } from "../i18n/translate.ts";
import type { StatusTag } from "../policy/message-state/types.ts";
import { getLanguageTag, STATUS_TAG_KEYS, STATUS_TAGS } from "../policy/tags.ts";
import type { TagDefinition } from "./mail-client.ts";

const STATUS_TAG_STYLES: Record<StatusTag, { name: TranslationKey; color: string }> = {
  userHam: { name: "tagUserHam", color: "#2E7D32" },
  autoJunked: { name: "tagAutoJunked", color: "#C62828" },
  suspected: { name: "tagSuspected", color: "#D84315" },
  warning: { name: "tagWarning", color: "#AD1457" },
  unsure: { name: "tagUnsure", color: "#A66F00" },
};
const LANGUAGE_TAG_COLOR = "#546E7A";

/** Tag names must be unique, so a name that is in use gets a suffix. */
export async function ensureTags(tags: readonly TagDefinition[]): Promise<void> {
  const existingTags = await messenger.messages.tags.list();
  for (const { key, name, color } of tags) {
    if (existingTags.some((tag) => tag.key === key)) continue;
    const uniqueName = existingTags.some(({ tag }) => tag === name) ? `${name} (LZ)` : name;
    // A concurrent call may have created it.
    await messenger.messages.tags.create(key, uniqueName, color).catch(console.warn);
  }
}

export function ensureStatusTags(): Promise<void> {
  return ensureTags(
    STATUS_TAGS.map((statusTag) => {
      const { name, color } = STATUS_TAG_STYLES[statusTag];
      return { key: STATUS_TAG_KEYS[statusTag], name: translate(name), color };
    }),
  );
}

export function ensureLanguageTag(languageCode: string): Promise<void> {
  const name = formatLanguage(languageCode);
  return ensureTags([{ key: getLanguageTag(languageCode), name, color: LANGUAGE_TAG_COLOR }]);
}
