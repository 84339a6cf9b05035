export interface LazyAsync<Value> {
  (): Promise<Value>;
  /** Discards the cached promise, so that the next call loads again. */
  reset(): void;
}

/** Calls `load` on first use and caches its promise. A rejection is not cached. */
export function lazyAsync<Value>(load: () => Promise<Value>): LazyAsync<Value> {
  let promise: Promise<Value> | undefined;
  const reset = () => {
    promise = undefined;
  };
  const getValue = () =>
    (promise ??= load().catch((error) => {
      reset();
      throw error;
    }));
  return Object.assign(getValue, { reset });
}
