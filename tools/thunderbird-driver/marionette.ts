import type { Socket } from "node:net";

type Reply = [type: 1, id: number, error: { message: string } | null, result: { value?: unknown } | null];

/** A client for Marionette, Thunderbird's automation protocol. A packet is its byte length, a colon, and JSON. */
export class Marionette {
  readonly #socket: Socket;
  readonly #pendingCommands = new Map<number, (reply: Reply) => void>();
  #receiveBuffer = Buffer.alloc(0);
  #lastId = 0;

  constructor(socket: Socket) {
    this.#socket = socket;
    socket.on("data", (chunk) => this.#receive(chunk));
    socket.on("error", () => {});
    socket.on("close", () => {
      for (const [id, resolve] of this.#pendingCommands)
        resolve([1, id, { message: "The Marionette connection is closed." }, null]);
    });
  }

  get isClosed(): boolean {
    return this.#socket.destroyed;
  }

  async send(command: string, parameters: object = {}): Promise<unknown> {
    if (this.isClosed) throw new Error("The Marionette connection is closed.");
    const id = ++this.#lastId;
    const packet = JSON.stringify([0, id, command, parameters]);
    this.#socket.write(`${Buffer.byteLength(packet)}:${packet}`);
    const [, , error, result] = await new Promise<Reply>((resolve) => this.#pendingCommands.set(id, resolve));
    this.#pendingCommands.delete(id);
    if (error) throw new Error(error.message);
    return result?.value;
  }

  #receive(chunk: Buffer): void {
    this.#receiveBuffer = Buffer.concat([this.#receiveBuffer, chunk]);
    for (
      let colonIndex = this.#receiveBuffer.indexOf(":");
      colonIndex > 0;
      colonIndex = this.#receiveBuffer.indexOf(":")
    ) {
      const packetEnd = colonIndex + 1 + Number(this.#receiveBuffer.toString("latin1", 0, colonIndex));
      if (packetEnd > this.#receiveBuffer.length) return;
      const packet = JSON.parse(this.#receiveBuffer.toString("utf8", colonIndex + 1, packetEnd));
      this.#receiveBuffer = this.#receiveBuffer.subarray(packetEnd);
      if (Array.isArray(packet)) this.#pendingCommands.get(packet[1])?.(packet as Reply);
    }
  }
}
