import type { EventPage } from "../thunderbird/event-page.ts";

const STARTED_AT_KEY = "startedAt";

/** When Thunderbird or the add-on last started, as opposed to a wake-up. Undefined until the startup has run. */
export function getSessionStartTime(eventPage: EventPage): Promise<number | undefined> {
  return eventPage.getSessionValue(STARTED_AT_KEY) as Promise<number | undefined>;
}

export function setSessionStartTime(eventPage: EventPage, startedAt: number): Promise<void> {
  return eventPage.setSessionValue(STARTED_AT_KEY, startedAt);
}
