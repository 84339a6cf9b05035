import { connect, createServer } from "node:net";
import { LOOPBACK, listenOnLoopback } from "../../tools/thunderbird-driver/loopback.ts";

export interface ProxyOptions {
  /** The delay of each IMAP response to Thunderbird. */
  latencyMs?: number;
  /** If false, Thunderbird is told that the server stores only the system flags. */
  hasKeywords?: boolean;
}

const SYSTEM_FLAGS = "\\Answered \\Flagged \\Deleted \\Seen \\Draft";

/** Dovecot writes the response to SELECT at once, so the flag list is never split between chunks. */
function removeKeywordSupport(chunk: Buffer): Buffer {
  const text = chunk
    .toString("latin1")
    .replace(/^\* OK \[PERMANENTFLAGS \([^)]+\)/gm, `* OK [PERMANENTFLAGS (${SYSTEM_FLAGS})`);
  return Buffer.from(text, "latin1");
}

/** Starts a TCP proxy to the loopback `serverPort`. */
export async function startImapProxy(serverPort: number, { latencyMs = 0, hasKeywords = true }: ProxyOptions) {
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ port: serverPort, host: LOOPBACK, noDelay: true });
    client.pipe(server);
    server.on("data", (chunk: Buffer) =>
      setTimeout(() => client.write(hasKeywords ? chunk : removeKeywordSupport(chunk)), latencyMs),
    );
    server.on("close", () => setTimeout(() => client.end(), latencyMs));
    client.on("close", () => server.destroy());
    for (const socket of [client, server]) socket.on("error", () => socket.destroy());
  });
  return { port: await listenOnLoopback(proxy), close: () => proxy.close() };
}
