/** The label set whose labels are `spam` and `ham`. Every other label set is a category set or a sorting set. */
export const JUNK_LABEL_SET_ID = "junk";

const SORTING_SET_PREFIX = "sorting:";

export function createSortingSetId(): string {
  return SORTING_SET_PREFIX + crypto.randomUUID();
}

/** Whether the labels of the set are the folders of an account. */
export function isSortingLabelSet(labelSetId: string): boolean {
  return labelSetId.startsWith(SORTING_SET_PREFIX);
}
