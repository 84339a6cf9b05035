import pLimit from "p-limit";
import type { EventPage } from "../thunderbird/event-page.ts";

/** Runs work in order, one item at a time, and keeps the event page alive meanwhile. */
export class SerialQueue {
  private readonly limit = pLimit(1);

  constructor(private readonly eventPage: EventPage) {}

  add<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.limit(() => this.eventPage.withKeepAlive(work));
  }
}
