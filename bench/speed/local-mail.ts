import { readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readIndex } from "../../src/cli/index-file.ts";
import type { LabeledRawMessage } from "../../test/harness/holdout-run.ts";
import type { Thunderbird } from "../../test/harness/index.ts";
import { type RawMessage, toWireFormat } from "../../tools/thunderbird-driver/mailbox.ts";
import { getCorpusDirectory } from "../corpora.ts";

/** Returns undefined if `corpus` is not available. */
export async function loadRawCorpus(corpus: string): Promise<LabeledRawMessage[] | undefined> {
  const directory = getCorpusDirectory(corpus);
  if (!directory) return undefined;
  return (await readIndex(join(directory, "index"))).map(({ label, absolutePath: file }) => ({
    label,
    raw: readFileSync(file),
  }));
}

function* formatMbox(messages: Iterable<RawMessage>): Generator<Buffer> {
  for (const message of messages) {
    const escaped = toWireFormat(message)
      .toString("latin1")
      .replace(/^>*From /gm, ">$&");
    const statusHeaders = "X-Mozilla-Status: 0001\r\nX-Mozilla-Status2: 00000000";
    yield Buffer.from(`From - Mon Jan 01 00:00:00 2024\r\n${statusHeaders}\r\n${escaped}\r\n\r\n`, "latin1");
  }
}

/** Creates a folder of read `messages` under Local Folders, and returns its id. */
export async function addLocalFolder(
  thunderbird: Thunderbird,
  name: string,
  messages: Iterable<RawMessage>,
  specialUse?: "Junk" | "Inbox",
) {
  const id = thunderbird.getFolderId(name, "local");
  const path: string = await thunderbird.runInChrome(
    ({ MailServices, Ci }, folderName, flag) => {
      const root = MailServices.accounts.localFoldersServer.rootFolder.QueryInterface(Ci.nsIMsgLocalMailFolder);
      const folder = root.createLocalSubfolder(folderName);
      if (flag) folder.setFlag(Ci.nsMsgFolderFlags[flag]);
      return folder.filePath.path;
    },
    name,
    specialUse,
  );
  await writeFile(path, formatMbox(messages));
  await thunderbird.runInChrome(
    ({ getFolder, Ci }, folderId) =>
      new Promise<void>((resolve) => {
        const listener = { OnStartRunningUrl() {}, OnStopRunningUrl: () => resolve() };
        getFolder(folderId).QueryInterface(Ci.nsIMsgLocalMailFolder).parseFolder(null, listener);
      }),
    id,
  );
  return id;
}

/** Returns the WebExtension ids of the first page of messages in `folderId`. */
export function listMessageIds({ addon }: Thunderbird, folderId: string): Promise<number[]> {
  const listIds = async (id: string) => (await messenger.messages.list(id)).messages.map((header) => header.id);
  return addon.run("hidden", listIds, folderId);
}
