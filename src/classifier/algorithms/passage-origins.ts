import type { Address } from "../../mail/extract.ts";
import { getSenderId } from "../../mail/identity/sender-id.ts";
import type { CopiedText } from "../types.ts";
import type { SlidingWindow, WindowMatch } from "./sliding-window.ts";

/** An example's sender, and the position in the window at which its text ends. */
export type OriginEntry = [endPosition: number, address: string, name: string];

/** Bytes of a text that a window holds, with the senders of some examples that have them. */
export interface Passage extends Omit<WindowMatch, "position"> {
  senders: Address[];
}

/** Shorter matches are common phrases. */
const MIN_PASSAGE_BYTES = 24;

const MAX_RANKED_SENDER_COUNT = 3;

/** Returns the senders who have the most bytes of `passages`, in descending order. `textBytes` is the length of the text. */
export function rankSenders(passages: readonly Passage[], textBytes: number): CopiedText[] {
  const copies = new Map<string, CopiedText>();
  for (const { length, senders } of passages) {
    for (const [senderId, name] of new Map(senders.map(({ address, name }) => [getSenderId(address), name]))) {
      const byteCount = (copies.get(senderId)?.byteCount ?? 0) + length;
      copies.set(senderId, { senderId, name, byteCount, ratio: byteCount / textBytes });
    }
  }
  return [...copies.values()].sort((a, b) => b.byteCount - a.byteCount).slice(0, MAX_RANKED_SENDER_COUNT);
}

/** Records which sender each part of a window's text came from. */
export class PassageOrigins {
  /** `entries` is in ascending order of position, and is updated in place. */
  constructor(
    private readonly window: SlidingWindow,
    private readonly entries: OriginEntry[],
  ) {}

  /** Call it after each append to the window. */
  recordSender({ address, name }: Address): void {
    const { entries, window } = this;
    const { endPosition } = window;
    entries.push([endPosition, address, name]);
    entries.splice(0, this.findEntryIndex(endPosition - window.byteLength));
  }

  /** Returns the passages in ascending order of their offset in the UTF-8 form of `text`. */
  findPassages(text: string): Passage[] {
    const passages: Passage[] = [];
    let passage: Passage | undefined;
    for (const { offset, length, position } of this.window.findMatches(text, MIN_PASSAGE_BYTES)) {
      if (passage?.offset !== offset) {
        passage = { offset, length, senders: [] };
        passages.push(passage);
      }
      // A match may start in the last bytes of the previous example.
      const entry = this.entries[this.findEntryIndex(position + (length >> 1))];
      if (entry?.[1]) passage.senders.push({ address: entry[1], name: entry[2] });
    }
    return passages;
  }

  /** Returns the index of the first entry that ends after `position`. */
  private findEntryIndex(position: number): number {
    let [low, high] = [0, this.entries.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.entries[middle] as OriginEntry)[0] > position) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
