import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";

export const LOOPBACK = "127.0.0.1";

/** Binds `server` to an ephemeral port, and returns the port number. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, LOOPBACK), "listening");
  return (server.address() as AddressInfo).port;
}

/** Resolves to undefined if the connection to `port` is refused. */
export function tryConnect(port: number): Promise<Socket | undefined> {
  const socket = connect({ port, host: LOOPBACK, noDelay: true });
  return once(socket, "connect").then(
    () => socket,
    () => undefined,
  );
}

export async function findFreePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), "close");
  return port;
}
