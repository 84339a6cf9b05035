const HEARTBEAT_INTERVAL_MS = 10_000;

/** The event page is suspended after 30 seconds without an API call, whatever else it is doing. */
export interface EventPage {
  /** Prevents suspension until `work` has settled. */
  withKeepAlive<Result>(work: () => Promise<Result>): Promise<Result>;
  /** An alarm wakes a suspended page. It replaces the alarm of the same name, and ends with the session. */
  setAlarm(name: string, schedule: { when: number } | { periodInMinutes: number }): void;
  /** Session values outlive the page, until Thunderbird quits or the add-on is updated. */
  getSessionValue(key: string): Promise<unknown>;
  setSessionValue(key: string, value: unknown): Promise<void>;
}

export function createEventPage(): EventPage {
  return {
    async withKeepAlive(work) {
      const heartbeat = setInterval(() => messenger.runtime.getPlatformInfo(), HEARTBEAT_INTERVAL_MS);
      try {
        return await work();
      } finally {
        clearInterval(heartbeat);
      }
    },
    setAlarm: (name, schedule) => messenger.alarms.create(name, schedule),
    getSessionValue: async (key) => (await messenger.storage.session.get(key))[key],
    setSessionValue: (key, value) =>
      value === undefined ? messenger.storage.session.remove(key) : messenger.storage.session.set({ [key]: value }),
  };
}
