import type { Clock } from "../lib/clock.ts";
import * as addressBook from "./address-book.ts";
import { FolderSync } from "./folder-sync.ts";
import * as folders from "./folders.ts";
import type { MailClient } from "./mail-client.ts";
import * as messages from "./messages.ts";
import * as tags from "./tags.ts";

export function createThunderbirdClient(clock: Clock): MailClient {
  return {
    ...addressBook,
    ...folders,
    ...messages,
    ...tags,
    isOnline: () => navigator.onLine,
    syncFolder: new FolderSync(clock).syncFolder,
  };
}
