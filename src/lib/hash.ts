import murmurHash from "@emotion/hash";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

// The output of both functions is stored, so neither may change without a migration.

/** A 32-bit hash: fast with the JIT off, but a sender can construct collisions. */
export function computeFastHash(text: string): string {
  return murmurHash(text);
}

/** The first 96 bits of SHA-256, in hexadecimal. */
export function computeSecureHash(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 12));
}
