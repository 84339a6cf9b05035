import type { Mailbox } from "../thunderbird-driver/mailbox.ts";
import { runInPage, sendAddonRequest } from "../thunderbird-driver/page-script.ts";
import type { Session } from "../thunderbird-driver/session.ts";
import { waitUntil } from "../thunderbird-driver/wait-until.ts";

export type DeliveryOutcome = "moved to Junk" | "tagged, in Inbox" | "left in Inbox";

/** A new message is the last in its folder, unless the user moves others there meanwhile. */
const SEARCH_DEPTH = 10;

/** The add-on does not modify ham, so its verdict cannot be read from the server. */
async function hasHamVerdict(session: Session, messageId: string): Promise<boolean> {
  const findId = async (query: object) =>
    ((await messenger.messages.query(query)) as messenger.messages.MessageList).messages[0]?.id;
  const id = await runInPage(session, "hidden", findId, { headerMessageId: messageId.replace(/^<|>$/g, "") });
  return (
    id !== undefined && (await sendAddonRequest(session, "explainMessage", { messageId: id })).entry?.verdict === "ham"
  );
}

/** Delivers `raw`, and waits until the add-on has moved it, tagged it or classified it as ham. */
export async function deliverAndGetOutcome(session: Session, mailbox: Mailbox, raw: Buffer) {
  await mailbox.deliver(raw);
  const [, messageId = ""] = /^Message-ID:\s*(<.*?>)/im.exec(raw.toString("latin1")) ?? [];
  const findCopy = async (folder: string) =>
    (await mailbox.listNewest(folder, SEARCH_DEPTH)).find((message) => message.messageId?.includes(messageId));
  await session.fetchNewMail();
  return waitUntil(
    `a verdict on ${messageId}`,
    async (): Promise<{ subject: string; outcome: DeliveryOutcome } | undefined> => {
      const inboxCopy = await findCopy("INBOX");
      if (!inboxCopy) {
        const junkCopy = await findCopy("Junk");
        return junkCopy && { ...junkCopy, outcome: "moved to Junk" };
      }
      if (inboxCopy.flags.some((flag) => /^lzspam-(unsure|likely)$/.test(flag)))
        return { ...inboxCopy, outcome: "tagged, in Inbox" };
      // The message id is invalid if the message has just been moved.
      return (await hasHamVerdict(session, messageId).catch(() => false))
        ? { ...inboxCopy, outcome: "left in Inbox" }
        : undefined;
    },
  );
}
