// A match costs log2(dictionary size) - log2(number of equally long matches) + log2(match length) bits.
import { MAX_TEXT_BYTES, type TextRef, type WasmMemory } from "../wasm/wasm-memory.ts";

export interface CoderConfig {
  minMatchLength: number;
  /** How many earlier positions are indexed for each hash: a power of two from 4 to 64. */
  bucketSize: number;
  literalBits: number;
}

/** `length` bytes at `offset` in a text, which the window holds at `position`. */
export interface WindowMatch {
  offset: number;
  length: number;
  position: number;
}

const MAX_TIE_COUNT = 4;

/** An LZ77 dictionary that holds the latest `capacity` bytes appended to it. `capacity` is a power of two. */
export class SlidingWindow {
  private readonly indexOffset: number;
  private matchesOffset?: number;

  constructor(
    private readonly memory: WasmMemory,
    capacity: number,
    private readonly config: CoderConfig,
  ) {
    const { kernel } = memory;
    this.indexOffset = memory.allocateScratch(kernel.getWindowIndexSize(capacity));
    const textOffset = memory.allocatePersistent(kernel.getWindowTextSize(capacity));
    kernel.initWindow(this.indexOffset, textOffset, capacity, config.minMatchLength, config.bucketSize);
  }

  get byteLength(): number {
    return this.memory.kernel.getWindowLength(this.indexOffset);
  }

  /** How many bytes were ever appended. A position counts from the first of them. */
  get endPosition(): number {
    return this.memory.kernel.getWindowEnd(this.indexOffset);
  }

  /** Returns the matches of a greedy parse that have at least `minLength` bytes, which must be 12 or more, with some ties. */
  findMatches(text: string, minLength: number): WindowMatch[] {
    const { memory, indexOffset } = this;
    this.matchesOffset ??= memory.allocateScratch(MAX_TEXT_BYTES * MAX_TIE_COUNT);
    const count = memory.kernel.findMatches(
      indexOffset,
      ...memory.writeText(text),
      minLength,
      MAX_TIE_COUNT,
      this.matchesOffset,
    );
    const fields = memory.getIntegers(this.matchesOffset, 3 * count);
    return Array.from({ length: count }, (_, index) => ({
      offset: fields[3 * index] as number,
      length: fields[3 * index + 1] as number,
      position: fields[3 * index + 2] as number,
    }));
  }

  append(text: TextRef): void {
    this.memory.kernel.appendToWindow(this.indexOffset, ...text);
  }

  /** A snapshot stores the text but not its index. */
  rebuildIndex(): void {
    this.memory.kernel.rebuildWindowIndex(this.indexOffset);
  }

  /** Returns the bits that a greedy parse of `text` needs. Writes each byte's bits to `costsOffset`, unless it is 0. */
  computeCodeLength(text: TextRef, costsOffset = 0): number {
    return this.memory.kernel.computeCodeLength(this.indexOffset, ...text, this.config.literalBits, costsOffset);
  }
}
