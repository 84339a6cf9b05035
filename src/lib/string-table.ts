import { computeFastHash } from "./hash.ts";

/** The entries of each hash bucket, as "\nkey\tvalue value". */
export type StringBuckets = Record<string, string>;

/** Replaces the separators, and lone surrogates. */
const sanitize = (text: string): string => text.replace(/\s/g, "_").toWellFormed();

/**
 * A multimap of strings in about 1,300 long strings. Unlike a `Map`, it needs no work for each entry when it is read
 * from JSON or from the database, which keeps waking fast. Whitespace in a key or value becomes "_".
 */
export class StringTable {
  constructor(readonly buckets: StringBuckets = {}) {}

  has(key: string): boolean {
    return this.locateValues(key).start >= 0;
  }

  get(key: string): string[] {
    const { bucket, start, end } = this.locateValues(key);
    return start < end ? bucket.slice(start, end).split(" ") : [];
  }

  set(key: string, values: readonly string[]): void {
    const { bucketKey, bucket, prefix, start, end } = this.locateValues(key);
    const joined = values.map(sanitize).join(" ");
    this.buckets[bucketKey] =
      start < 0 ? bucket + prefix + joined : bucket.slice(0, start) + joined + bucket.slice(end);
  }

  /** Appends those of `values` that `key` lacks, and evicts the oldest beyond `maxCount`. */
  add(key: string, values: readonly string[], maxCount: number): void {
    const existing = this.get(key);
    const merged = new Set([...existing, ...values.map(sanitize)]);
    if (merged.size > existing.length) this.set(key, [...merged].slice(-maxCount));
  }

  /** `start` and `end` are -1 if `key` is missing. */
  private locateValues(key: string) {
    const prefix = `\n${sanitize(key)}\t`;
    const bucketKey = computeFastHash(prefix).slice(-2);
    const bucket = this.buckets[bucketKey] ?? "";
    const index = bucket.indexOf(prefix);
    const start = index < 0 ? -1 : index + prefix.length;
    const nextIndex = index < 0 ? -1 : bucket.indexOf("\n", start);
    return { bucketKey, bucket, prefix, start, end: index >= 0 && nextIndex < 0 ? bucket.length : nextIndex };
  }
}
