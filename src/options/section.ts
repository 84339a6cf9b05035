import type { Settings } from "../policy/settings.ts";
import type { FolderView } from "../protocol/filtering.ts";

/** The props of every section of the options page. */
export interface SectionProps {
  settings: Settings;
  folders: FolderView[];
  updateSettings(getPatch: (current: Settings) => Partial<Settings>): Promise<undefined>;
  /** The query string of the URL fragment, as in #lists?block=example.org. */
  searchParams: URLSearchParams;
}

/** Returns a copy of `items` that includes `item` if and only if `isMember`. */
export function setMembership<Item>(items: readonly Item[], item: Item, isMember: boolean): Item[] {
  const others = items.filter((other) => other !== item);
  return isMember ? [...others, item] : others;
}
