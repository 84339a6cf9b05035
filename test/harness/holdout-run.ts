import { toWireFormat } from "../../tools/thunderbird-driver/mailbox.ts";
import {
  createMessage,
  type Mailbox,
  SEEN,
  startServer,
  startThunderbird,
  type Thunderbird,
  waitUntil,
} from "./index.ts";

export interface LabeledRawMessage {
  label: string;
  raw: Uint8Array;
}

export const filterByLabel = (stream: readonly LabeledRawMessage[], label: string) =>
  stream.filter((message) => message.label === label).map(({ raw }) => raw);

export const splitInHalf = <Item>(stream: readonly Item[]) =>
  [stream.slice(0, stream.length >> 1), stream.slice(stream.length >> 1)] as const;

const SENTINEL = { subject: "Sentinel", from: "sentinel@blocked.example" };

/** Ham is not modified, so a sentinel from a blocked sender marks the end of the add-on's queue. */
async function waitForAllVerdicts(thunderbird: Thunderbird, mailbox: Mailbox): Promise<void> {
  await thunderbird.syncFolder(thunderbird.getFolderId("INBOX"));
  await thunderbird.addon.sendRequest("updateSettings", { block: [SENTINEL.from] });
  await mailbox.deliver(createMessage({ ...SENTINEL, body: "End." }));
  await thunderbird.fetchNewMail();
  await waitUntil(
    "the sentinel to be moved",
    async () => (await mailbox.listSubjects("Junk")).includes(SENTINEL.subject),
    280_000,
  );
  await mailbox.delete("Junk", SENTINEL.subject);
  // Reconciliation handles mail that the event omitted or that could not be read.
  await thunderbird.addon.sendRequest("runMaintenance");
}

/** Dovecot rewrites NUL bytes and bare carriage returns, and `Mailbox.deliver` adds a Received header. */
const normalizeSource = (source: string) =>
  source.replace(/[\0\r\x80]/g, "").replace(/^Received: by mail\.example\.org;.*\n/, "");
const toServerSource = (raw: Uint8Array) => normalizeSource(toWireFormat(raw).toString("latin1"));

/** Removes one copy of each of `messages` from `sources`, and returns how many were found. */
function removeMatches(sources: string[], messages: Uint8Array[]): number {
  return messages.filter((raw) => {
    const index = sources.indexOf(toServerSource(raw));
    return index >= 0 && sources.splice(index, 1);
  }).length;
}

async function countOutcomes(mailbox: Mailbox, trainingHalf: LabeledRawMessage[], testHalf: LabeledRawMessage[]) {
  const [inbox, junk] = await waitUntil("a consistent listing", async () => {
    const listNormalized = async (folder: string) => (await mailbox.listSources(folder)).map(normalizeSource);
    const listings = [await listNormalized("INBOX"), await listNormalized("Junk")] as const;
    // A message that moved between the two listings would be counted twice.
    return (await mailbox.list("INBOX")).length === listings[0].length && listings;
  });
  const [spam, ham] = [filterByLabel(testHalf, "spam"), filterByLabel(testHalf, "ham")];
  const unmovedCount =
    removeMatches(inbox, filterByLabel(trainingHalf, "ham")) + removeMatches(junk, filterByLabel(trainingHalf, "spam"));
  const [spamInJunkCount, hamInJunkCount] = [removeMatches(junk, spam), removeMatches(junk, ham)];
  const inInboxCount = removeMatches(inbox, [...spam, ...ham]);
  return {
    spamCount: spam.length,
    hamCount: ham.length,
    spamInJunkCount,
    hamInJunkCount,
    /** Missing messages, and messages of the training half that were moved. */
    lostCount: trainingHalf.length + testHalf.length - unmovedCount - spamInJunkCount - hamInJunkCount - inInboxCount,
    duplicateCount: inbox.length + junk.length,
  };
}

/** Installs the add-on with the first half of `stream` in the Inbox (read) and in Junk, then delivers the second half. */
export async function runHoldout(stream: readonly LabeledRawMessage[], options: { jit: boolean; xpi?: string }) {
  const [trainingHalf, testHalf] = splitInHalf(stream);
  const server = await startServer();
  const mailbox = server.getMailbox();
  await mailbox.append("INBOX", filterByLabel(trainingHalf, "ham"), SEEN);
  await mailbox.append("Junk", filterByLabel(trainingHalf, "spam"));
  const thunderbird = await startThunderbird({ accounts: [server.getImapAccount()], jit: options.jit });
  try {
    const installedAt = performance.now();
    await thunderbird.addon.install(options.xpi);
    await thunderbird.addon.waitUntilTrained({ spam: 1, ham: 1 }, 280_000);
    const trainingSeconds = (performance.now() - installedAt) / 1000;
    await mailbox.deliver(testHalf.map(({ raw }) => raw));
    await waitForAllVerdicts(thunderbird, mailbox);
    return {
      trainingSeconds,
      errors: thunderbird.addon.getErrors(),
      ...(await countOutcomes(mailbox, trainingHalf, testHalf)),
    };
  } finally {
    await thunderbird.stop();
    await server.stop();
  }
}
