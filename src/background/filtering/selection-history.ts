import { MINUTE_MS } from "../../lib/duration.ts";
import { lazyAsync } from "../../lib/lazy.ts";
import type { MessageHeader, MessageList } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import { getEntryKey } from "./folder-indexes.ts";

const SESSION_KEY = "selectionHistory";
/** How long after a selection has ended the event of a command on it can arrive. A move waits for the server. */
const MAX_EVENT_DELAY_MS = { flag: 250, move: MINUTE_MS };
const MAX_SELECTION_COUNT = 50;

type Command = keyof typeof MAX_EVENT_DELAY_MS;

interface Selection {
  tabId?: number;
  /** The entry keys of its first page. Unlike message ids, they survive a move. */
  keys: string[];
  isTruncated: boolean;
  endedAt?: number;
}

/** What the user has selected lately. A user selects a message before acting on it, and a filter does not. */
export class SelectionHistory {
  private readonly getSelections = lazyAsync(
    async () => ((await this.services.eventPage.getSessionValue(SESSION_KEY)) ?? []) as Selection[],
  );

  constructor(private readonly services: Dependencies<"clock" | "eventPage" | "mailClient">) {}

  readonly onSelectionChanged = async ({ id: tabId }: { id?: number }, list: MessageList): Promise<void> => {
    const { clock, eventPage, mailClient } = this.services;
    const now = clock.now();
    const selections = await this.getSelections();
    for (const selection of selections) if (selection.tabId === tabId) selection.endedAt ??= now;
    const keys = (list.messages as MessageHeader[]).map(getEntryKey);
    if (keys.length > 0) selections.push({ tabId, keys, isTruncated: Boolean(list.id) });
    selections.splice(0, selections.length - MAX_SELECTION_COUNT);
    // The page can be suspended between the selection and the command.
    const unexpired = selections.filter((selection) => isRecent(selection, now, "move"));
    await eventPage.setSessionValue(SESSION_KEY, unexpired);
    // Ending the iteration aborts the list, so that Thunderbird does not list a whole folder.
    for await (const _ of mailClient.iteratePages(list)) break;
  };

  /** Whether one selection held all of `headers` when the `command` that is reported at `eventAt` ran. */
  async wereSelected(headers: readonly MessageHeader[], command: Command, eventAt: number): Promise<boolean> {
    const changedKeys = headers.map(getEntryKey);
    return (await this.getSelections())
      .filter((selection) => isRecent(selection, eventAt, command))
      .some(({ keys, isTruncated }) => {
        const isSelected = (key: string) => keys.includes(key);
        return isTruncated ? changedKeys.some(isSelected) : changedKeys.every(isSelected);
      });
  }
}

function isRecent({ endedAt }: Selection, time: number, command: Command): boolean {
  return endedAt === undefined || time - endedAt < MAX_EVENT_DELAY_MS[command];
}
