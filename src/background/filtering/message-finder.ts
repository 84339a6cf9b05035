// Finds a message by its fingerprint alone. A training example that came from a folder has no record.
import { chunk } from "../../lib/collections.ts";
import { DAY_MS } from "../../lib/duration.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import type { Example } from "../../storage/example.ts";
import { collectPages, type MessageHeader, parseAddress } from "../../thunderbird/message-header.ts";
import { BATCH_SIZE } from "../message-reader.ts";
import type { Dependencies } from "../services.ts";
import { requestAnyDeliveries } from "./message-locator.ts";

type FinderDependencies = Dependencies<
  "mailClient" | "recordStore" | "exampleStore" | "messageLoader" | "messageLocator"
>;
type MessageHint = Pick<Example, "fingerprint" | "messageId" | "sender" | "time">;

/** A message without a Message-ID is searched for among those whose date is this close to its time. */
const DATE_TOLERANCE_MS = 2 * DAY_MS;

/** Searches where the message was last seen, then the rest of its account, and then the other accounts. */
export async function findMessage(
  services: FinderDependencies,
  fingerprint: string,
): Promise<MessageHeader | undefined> {
  const { mailClient, recordStore, exampleStore, messageLocator } = services;
  const [record] = await recordStore.getByFingerprints([fingerprint]);
  const [copy] = (await messageLocator.locateCopies(requestAnyDeliveries(record).reverse())).values();
  if (copy) return copy.header;

  const [[example], [extract], folders] = await Promise.all([
    exampleStore.getExamples(JUNK_LABEL_SET_ID, [{ fingerprint }]),
    exampleStore.getExtracts([{ fingerprint }]),
    mailClient.listFolders(),
  ]);
  const hint = example ?? (record && { ...record, time: record.decidedAt });
  if (!hint) return undefined;
  const accountId = extract?.account ?? record?.copies[0]?.accountId;
  const ranked = folders.map(({ id, accountId: folderAccountId }) => ({
    id,
    rank: id === example?.folderId ? 0 : folderAccountId === accountId ? 1 : 2,
  }));
  for (const { id } of ranked.sort((a, b) => a.rank - b.rank)) {
    const header = await searchFolder(services, id, hint).catch(console.warn);
    if (header) return header;
  }
  return undefined;
}

async function searchFolder(
  { mailClient, messageLoader }: FinderDependencies,
  folderId: string,
  { fingerprint, messageId, sender, time }: MessageHint,
): Promise<MessageHeader | undefined> {
  if ((await mailClient.getMessageCount(folderId)) === 0) return undefined;
  const query = messageId
    ? { headerMessageId: messageId }
    : { fromDate: new Date(time - DATE_TOLERANCE_MS), toDate: new Date(time + DATE_TOLERANCE_MS) };
  const headers = await collectPages(mailClient.queryMessages({ folderId, ...query }));
  const candidates = headers.filter(({ author }) => messageId || parseAddress(author) === sender);
  for (const batch of chunk(candidates, BATCH_SIZE)) {
    const copies = await messageLoader.loadCopies(batch);
    const copy = copies.find(({ state }) => state.identity.fingerprint === fingerprint);
    if (copy) return copy.header;
  }
  return undefined;
}
