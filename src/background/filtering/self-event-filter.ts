import type { MessageUpdate } from "../../policy/message-state/types.ts";
import { TIMEOUT_MS } from "../../thunderbird/messages.ts";
import type { Dependencies } from "../services.ts";

export type ChangeKind = "junk" | "notJunk" | "tagsRemoved" | "tagsAdded" | "move";

/** Thunderbird removes tags and adds tags in two steps, each with its own event. */
export function listTagChangeKinds(before: readonly string[], after: readonly string[]): ChangeKind[] {
  const kinds: ChangeKind[] = [];
  if (before.some((tag) => !after.includes(tag))) kinds.push("tagsRemoved");
  if (after.some((tag) => !before.includes(tag))) kinds.push("tagsAdded");
  return kinds;
}

const MAX_EVENT_DELAY_MS = 20_000;

/** Thunderbird's events do not say who made a change, so the add-on registers each of its own beforehand. */
export class SelfEventFilter {
  /** By message id and change kind, in order of registration. */
  private readonly expectedEvents = new Map<string, { update: MessageUpdate; expiresAt: number }>();

  constructor(private readonly services: Dependencies<"clock">) {}

  expectEvent(messageId: number, kind: ChangeKind, update: MessageUpdate): void {
    const now = this.services.clock.now();
    for (const [key, { expiresAt }] of this.expectedEvents) {
      if (expiresAt > now) break;
      this.expectedEvents.delete(key);
    }
    const key = `${messageId} ${kind}`;
    const expiresAt = now + MAX_EVENT_DELAY_MS + (kind === "move" ? TIMEOUT_MS.move : 0);
    this.expectedEvents.delete(key);
    this.expectedEvents.set(key, { update, expiresAt });
  }

  /** Returns the update that caused the event, or undefined if the add-on did not cause it. */
  consumeExpectedEvent(messageId: number, kind: ChangeKind): MessageUpdate | undefined {
    const key = `${messageId} ${kind}`;
    const expected = this.expectedEvents.get(key);
    this.expectedEvents.delete(key);
    return expected && expected.expiresAt > this.services.clock.now() ? expected.update : undefined;
  }
}
