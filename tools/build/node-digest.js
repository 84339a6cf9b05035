// Injected into the command line. Node runs each crypto.subtle call in its thread pool, which costs more than the hash.
import { createHash } from "node:crypto";

async function computeDigest(algorithm, data) {
  return Uint8Array.from(createHash(algorithm).update(data).digest()).buffer;
}

export { computeDigest as "crypto.subtle.digest" };
