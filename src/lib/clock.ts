/** The source of time. Tests replace it with a virtual clock. */
export interface Clock {
  /** Milliseconds since the Unix epoch. */
  now(): number;
  /** Returns a function that cancels the timer. */
  setTimer(callback: () => void, delayMs: number): () => void;
  /** Resolves after the events that are waiting have been dispatched. */
  yieldToEventLoop(): Promise<void>;
}

export function createSystemClock(): Clock {
  // Nested timers are clamped to 4 ms, and a message is not.
  const channel = new MessageChannel();
  const resolvers: (() => void)[] = [];
  channel.port1.onmessage = () => resolvers.shift()?.();
  return {
    now: () => Date.now(),
    setTimer(callback, delayMs) {
      const timer = setTimeout(callback, delayMs);
      return () => clearTimeout(timer);
    },
    yieldToEventLoop() {
      channel.port2.postMessage(undefined);
      return new Promise((resolve) => resolvers.push(resolve));
    },
  };
}

export function sleep(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.setTimer(resolve, delayMs));
}
