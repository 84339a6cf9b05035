import { computeSecureHash } from "../lib/hash.ts";
import type { FolderKind } from "./message-state/types.ts";
import type { Category, CategorySet, Settings } from "./settings.ts";
import { TAG_PREFIX } from "./tags.ts";

export interface MessageLocation {
  folderId: string;
  tags: readonly string[];
}

/** Returns a tag key that every IMAP server accepts, whatever characters `categoryId` has. */
export function createTagKey(categoryId: string): string {
  return `${TAG_PREFIX}category-${computeSecureHash(categoryId).slice(0, 12)}`;
}

export function hasCategories({ categorySets, sortingSets }: Settings): boolean {
  return categorySets.length + sortingSets.length > 0;
}

export function getCategoryTag({ id, examples }: Category): string {
  return "tag" in examples ? examples.tag : createTagKey(id);
}

/** A category that moves mail to its source folder moves it to the new one, but no longer across accounts. */
export function changeCategorySource(category: Category, examples: Category["examples"]): Category {
  const movesToSource = "folderId" in category.examples && category.examples.folderId === category.moveToFolderId;
  return movesToSource && "folderId" in examples
    ? { ...category, examples, moveToFolderId: examples.folderId, movesAcrossAccounts: false }
    : { ...category, examples };
}

function ownsFolder({ examples, moveToFolderId }: Category, folderId: string): boolean {
  return moveToFolderId === folderId || ("folderId" in examples && examples.folderId === folderId);
}

/**
 * Returns the label in one set that the user implies by retagging or moving a message: a category, "none", or
 * undefined if it implies nothing, as with archiving, deleting and junking.
 */
export function inferCategoryLabel(
  { categories }: CategorySet,
  before: MessageLocation,
  after: MessageLocation & { kind: FolderKind },
): Category | "none" | undefined {
  if (after.kind === "trash" || after.kind === "junk") return undefined;
  const findTagged = ({ tags }: MessageLocation) =>
    categories.filter((category) => tags.includes(getCategoryTag(category)));
  const [taggedBefore, taggedAfter] = [findTagged(before), findTagged(after)];
  const added = taggedAfter.find((category) => !taggedBefore.includes(category));
  if (added) return added;
  if (taggedAfter.length < taggedBefore.length) return taggedAfter[0] ?? "none";
  if (before.folderId === after.folderId) return undefined;
  const owners = categories.filter((category) => ownsFolder(category, after.folderId));
  if (owners.length > 0) return owners.length === 1 ? owners[0] : undefined;
  const hasLeftCategory = categories.some((category) => ownsFolder(category, before.folderId));
  return after.kind === "inbox" && hasLeftCategory ? "none" : undefined;
}
