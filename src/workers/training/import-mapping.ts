import {
  ImportMapping,
  inferAccountMatches,
  listAccountIds,
  matchAccounts,
  type Profile,
} from "../../policy/account-matching.ts";
import { listFolderIds, parseFolderId } from "../../policy/folder-rename.ts";
import type { Settings } from "../../policy/settings.ts";
import type { ExampleStore } from "../../storage/example-store.ts";
import { type ExportFile, ExportFileError, MAX_ACCOUNT_COUNT } from "../../storage/export-file.ts";

/** A file that does not describe its accounts is read once more, to compare its mail with this profile's examples. */
export async function createImportMapping(
  exampleStore: ExampleStore,
  exportFile: ExportFile,
  settings: Settings,
  profile: Profile,
): Promise<ImportMapping> {
  const { accounts } = exportFile;
  if (accounts) return new ImportMapping(matchAccounts(accounts, profile.accounts), profile, accounts);

  const localExamples = (await exampleStore.listAllExamples()).filter(({ folderId }) => folderId !== "");
  const localFolderIds = new Map(localExamples.map(({ fingerprint, folderId }) => [fingerprint, folderId]));
  const folderIds = new Set(listFolderIds(settings));
  const accountIds = new Set(listAccountIds(settings));
  const sharedCounts = new Map<string, number>();
  for await (const batch of exportFile.readBatches()) {
    for (const { example } of batch.filter(({ example }) => example.folderId !== "")) {
      const { accountId } = parseFolderId(example.folderId);
      folderIds.add(example.folderId);
      accountIds.add(accountId);
      const localFolderId = localFolderIds.get(example.fingerprint);
      if (localFolderId === undefined) continue;
      const key = `${accountId} ${parseFolderId(localFolderId).accountId}`;
      sharedCounts.set(key, (sharedCounts.get(key) ?? 0) + 1);
    }
  }
  if (accountIds.size > MAX_ACCOUNT_COUNT) throw new ExportFileError("oversized");
  const evidence = { folderIds: [...folderIds], accountIds: [...accountIds], sharedCounts };
  return new ImportMapping(inferAccountMatches(evidence, profile), profile);
}
