import { HOUR_MS } from "../lib/duration.ts";

/** Spam scores for this many known senders within the window more likely mean that the model is wrong. */
const TRIP_SENDER_COUNT = 5;
const WINDOW_MS = HOUR_MS;

/** Mail from a sender of ham has scored as spam. */
export interface BreakerEvent {
  sender: string;
  time: number;
}

/** Returns the events in the window after adding one for each of `senders`. Each sender counts once. */
export function addBreakerEvents(
  events: readonly BreakerEvent[],
  senders: readonly string[],
  now: number,
): BreakerEvent[] {
  const added = new Set(senders);
  const recent = events.filter(({ sender, time }) => now - time < WINDOW_MS && !added.has(sender));
  return [...recent, ...[...added].map((sender) => ({ sender, time: now }))].slice(-TRIP_SENDER_COUNT);
}

export function isBreakerTripped(events: readonly BreakerEvent[]): boolean {
  return events.length >= TRIP_SENDER_COUNT;
}
