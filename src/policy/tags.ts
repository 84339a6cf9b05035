import type { MessageUpdate, StatusTag } from "./message-state/types.ts";

/** The prefix of every tag key that the add-on creates. */
export const TAG_PREFIX = "lzspam-";

/** These are IMAP keywords that other installations read, so they never change. The first match takes precedence. */
export const STATUS_TAG_KEYS: Record<StatusTag, string> = {
  userHam: `${TAG_PREFIX}good`,
  autoJunked: `${TAG_PREFIX}spam`,
  suspected: `${TAG_PREFIX}likely`,
  warning: `${TAG_PREFIX}warning`,
  unsure: `${TAG_PREFIX}unsure`,
};
export const STATUS_TAGS = Object.keys(STATUS_TAG_KEYS) as StatusTag[];

export function getStatusTag(tagKeys: readonly string[]): StatusTag | undefined {
  return STATUS_TAGS.find((statusTag) => tagKeys.includes(STATUS_TAG_KEYS[statusTag]));
}

export function getLanguageTag(languageCode: string): string {
  return `${TAG_PREFIX}language-${languageCode}`;
}

export function areSameTags(tagKeys: readonly string[], otherKeys: readonly string[] = []): boolean {
  return tagKeys.toSorted().join() === otherKeys.toSorted().join();
}

/** Returns `tagKeys` after `update`. A status tag replaces all others; only spam may have the warning tag too. */
export function applyTagUpdate(
  { statusTag, tags = [], removedTags }: MessageUpdate,
  tagKeys: readonly string[],
): string[] {
  const retained = tagKeys.filter((key) => !(statusTag && getStatusTag([key])) && !removedTags?.includes(key));
  const added = statusTag && statusTag !== "none" ? [STATUS_TAG_KEYS[statusTag]] : [];
  return [...new Set([...retained, ...added, ...tags])];
}
