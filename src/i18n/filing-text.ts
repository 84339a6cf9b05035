import type { FilingResult } from "../protocol/sorting.ts";
import { translate } from "./translate.ts";

const MAX_NAMED_FOLDER_COUNT = 5;

export function formatFilingResult({ filedCount, skippedCount, folderNames }: FilingResult): string {
  const names =
    folderNames.length > MAX_NAMED_FOLDER_COUNT ? [...folderNames.slice(0, MAX_NAMED_FOLDER_COUNT), "…"] : folderNames;
  const first = translate("noticeFiled", { count: filedCount, folders: names.join(", ") });
  const second = translate("noticeNotFiled", { count: skippedCount });
  if (filedCount === 0) return second;
  return skippedCount === 0 ? first : translate("twoSentences", { first, second });
}
