import { DAY_MS } from "../../src/lib/duration.ts";
import type { Mailbox } from "../../tools/thunderbird-driver/mailbox.ts";
import { SEEN } from "./fixture.ts";
import { createList, createTopicMessage } from "./samples.ts";

export const TOPIC_FOLDERS = { Receipts: "", Travel: "", Sport: "" };

/** Fills `TOPIC_FOLDERS` with one message a day. Sport has too few to be filled automatically. */
export async function appendTopicFolders(mailbox: Mailbox): Promise<void> {
  const contents = [
    ["Receipts", "receipts", 45],
    ["Travel", "travel", 36],
    ["Sport", "sport", 12],
  ] as const;
  for (const [folder, topic, count] of contents) {
    const createMessage = (index: number) =>
      createTopicMessage(topic, index, { date: new Date(Date.now() - (index + 1) * DAY_MS) });
    await mailbox.append(folder, createList(count, createMessage), SEEN);
  }
}
