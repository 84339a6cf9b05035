import type { WasmMemory } from "../wasm/wasm-memory.ts";

/** With 10,000 senders in the set, 0.5% of all others collide with one. */
const BIT_COUNT = 1 << 21;

/** A set of addresses or domains, as one bit for each hash, so that a snapshot stores none of them and has a fixed size. */
export class SenderSet {
  private readonly offset: number;

  constructor(private readonly memory: WasmMemory) {
    this.offset = memory.allocatePersistent(BIT_COUNT / 8);
  }

  add(sender: string): void {
    const [byte, mask] = this.locateBit(sender);
    byte[0] = (byte[0] as number) | mask;
  }

  has(sender: string): boolean {
    const [byte, mask] = this.locateBit(sender);
    return ((byte[0] as number) & mask) !== 0;
  }

  private locateBit(sender: string): [byte: Uint8Array, mask: number] {
    const bitIndex = this.memory.kernel.getTokenRow(...this.memory.writeText(sender), 0, BIT_COUNT);
    return [this.memory.getBytes(this.offset + (bitIndex >> 3), 1), 1 << (bitIndex & 7)];
  }
}
