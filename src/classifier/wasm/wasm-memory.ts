import type { Kernel } from "./kernel-api.ts";

export interface MemoryRegion {
  offset: number;
  length: number;
}

/** UTF-8 text in a `WasmMemory`, as `writeText` returns it. */
export type TextRef = readonly [offset: number, length: number];

const PAGE_BYTES = 65_536;
/** Longer than any field of a message's extract. The kernel reads up to 16 bytes past a text's end. */
export const MAX_TEXT_BYTES = 32_768;
const encoder = new TextEncoder();

/** One model's kernel and its memory. */
export class WasmMemory {
  readonly kernel: Kernel;
  /** The regions that a snapshot stores. All other memory is scratch space, or is derived from these. */
  readonly persistentRegions: MemoryRegion[] = [];
  // The first page holds the kernel's static data.
  private endOffset = PAGE_BYTES;
  private readonly textOffset: number;
  private lastWritten?: { text: string; textRef: TextRef };

  constructor(module: WebAssembly.Module) {
    this.kernel = new WebAssembly.Instance(module).exports as unknown as Kernel;
    this.textOffset = this.allocateScratch(MAX_TEXT_BYTES + 16);
  }

  allocateScratch(length: number): number {
    const offset = this.endOffset;
    this.endOffset += Math.ceil(length / 64) * 64;
    const { memory } = this.kernel;
    memory.grow(Math.ceil(this.endOffset / PAGE_BYTES) - memory.buffer.byteLength / PAGE_BYTES);
    return offset;
  }

  allocatePersistent(length: number): number {
    const offset = this.allocateScratch(length);
    this.persistentRegions.push({ offset, length: this.endOffset - offset });
    return offset;
  }

  /** A view is valid until the next allocation. */
  getBytes(offset: number, length: number): Uint8Array {
    return new Uint8Array(this.kernel.memory.buffer, offset, length);
  }

  getFloats(offset: number, count: number): Float32Array {
    return new Float32Array(this.kernel.memory.buffer, offset, count);
  }

  getIntegers(offset: number, count: number): Uint32Array {
    return new Uint32Array(this.kernel.memory.buffer, offset, count);
  }

  /** Writes `text` as UTF-8, overwriting the previous text. Writing the same text again is free. */
  writeText(text: string): TextRef {
    if (this.lastWritten?.text !== text) {
      const { written } = encoder.encodeInto(text, this.getBytes(this.textOffset, MAX_TEXT_BYTES));
      this.lastWritten = { text, textRef: [this.textOffset, written] };
    }
    return this.lastWritten.textRef;
  }
}
