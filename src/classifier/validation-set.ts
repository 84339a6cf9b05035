// Shipped ham of all kinds and languages, which no model learns. It shows how a model treats ham from unknown senders.
import { sum } from "../lib/collections.ts";
import type { MessageExtract } from "../mail/extract.ts";
import { type ModelAssets, memoizeByAssets } from "./assets.ts";
import { extractJunkFeatures } from "./features/junk-features.ts";
import type { WasmMemory } from "./wasm/wasm-memory.ts";

const REFERENCE_COUNT = 48;
/** All references are scored again each time that the number of examples has grown by this ratio. */
const REFRESH_GROWTH_RATIO = 0.25;
const MAX_REFRESH_COUNT_PER_EXAMPLE = 8;

export const getValidationHam = memoizeByAssets((assets): MessageExtract[] => JSON.parse(assets.validation));

const getReferences = memoizeByAssets((assets) => {
  const messages = getValidationHam(assets);
  return Array.from({ length: REFERENCE_COUNT }, (_, index) => {
    const message = messages[Math.floor((index * messages.length) / REFERENCE_COUNT)] as MessageExtract;
    return extractJunkFeatures(assets, message).learnedView;
  });
});

/**
 * Tracks the mean score that the user's linear model gives to a sample of the validation ham. A mailbox with only list
 * mail and spam teaches that all other mail is spam, and this mean measures that bias.
 */
export class UnknownHamBias {
  /** An f32 for each reference, then one for the fractional index of the next reference to score. */
  private readonly offset: number;

  constructor(
    private readonly assets: ModelAssets,
    private readonly memory: WasmMemory,
    private readonly scoreReference: (learnedView: MessageExtract) => number,
  ) {
    this.offset = memory.allocatePersistent((REFERENCE_COUNT + 1) * 4);
  }

  get mean(): number {
    return sum(this.memory.getFloats(this.offset, REFERENCE_COUNT)) / REFERENCE_COUNT;
  }

  /** Call after each learned example. Spreading the work keeps a single correction fast. */
  update(exampleCount: number): void {
    this.refresh(Math.min(MAX_REFRESH_COUNT_PER_EXAMPLE, REFERENCE_COUNT / (REFRESH_GROWTH_RATIO * exampleCount)));
  }

  /** Scores the next `count` references, in rotation. A fraction is carried over to the next call. */
  refresh(count = REFERENCE_COUNT): void {
    const values = this.memory.getFloats(this.offset, REFERENCE_COUNT + 1);
    const cursor = values[REFERENCE_COUNT] as number;
    for (let position = Math.ceil(cursor); position < cursor + count; position++) {
      const index = position % REFERENCE_COUNT;
      values[index] = this.scoreReference(getReferences(this.assets)[index] as MessageExtract);
    }
    values[REFERENCE_COUNT] = (cursor + count) % REFERENCE_COUNT;
  }
}
