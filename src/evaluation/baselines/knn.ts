// score(label) = log(sum of the squared cosines of those of the k nearest examples that have the label)
// The vectors are TF-IDF: of words for `knn`, and of the HTML's structure for `layout`.

import type { Classifier } from "../../classifier/algorithms/classifier.ts";
import { type FeatureField, tokenizeOnWhitespace } from "../../classifier/features/fields.ts";
import { HashedTermTable } from "../../classifier/features/hashed-term-table.ts";
import type { WasmMemory } from "../../classifier/wasm/wasm-memory.ts";
import type { MessageExtract } from "../../mail/extract.ts";

export const LAYOUT_FIELDS: FeatureField[] = [
  { name: "layout", getText: ({ layout }) => layout, tokenizers: [tokenizeOnWhitespace], weight: 1 },
];

const NEIGHBOR_COUNT = 10;
const MAX_EXAMPLE_COUNT = 2_000;
const MAX_SLOT_TERM_COUNT = 768;
const SLOT_BYTES = 4 + MAX_SLOT_TERM_COUNT * 8;
/** Added to each label's sum, so that distant neighbours have little effect. */
const SMOOTHING = 0.05;

export class Knn implements Classifier {
  private readonly table: HashedTermTable;
  private readonly slotsOffset: number;
  private readonly slotLabelsOffset: number;
  private readonly exampleCountOffset: number;
  private readonly queryOffset: number;
  private readonly denseQueryOffset: number;
  private readonly cosinesOffset: number;

  constructor(
    private readonly memory: WasmMemory,
    labelCount: number,
    fields: FeatureField[],
  ) {
    this.table = new HashedTermTable(memory, labelCount, {
      fields: fields,
      lengthNormExponent: 0,
      maxTermFrequency: 3,
      cellCount: 1 << 20,
      smoothing: 1,
    });
    this.slotsOffset = memory.allocatePersistent(MAX_EXAMPLE_COUNT * SLOT_BYTES);
    this.slotLabelsOffset = memory.allocatePersistent(MAX_EXAMPLE_COUNT * 4);
    this.exampleCountOffset = memory.allocatePersistent(4);
    this.queryOffset = memory.allocateScratch(SLOT_BYTES);
    this.denseQueryOffset = memory.allocateScratch(this.table.rowCount * 4);
    this.cosinesOffset = memory.allocateScratch(MAX_EXAMPLE_COUNT * 4);
  }

  score(message: MessageExtract): number[] {
    const { memory } = this;
    const count = Math.min(MAX_EXAMPLE_COUNT, memory.getIntegers(this.exampleCountOffset, 1)[0] as number);
    this.writeVector(message, this.queryOffset);
    memory.kernel.computeCosines(
      this.queryOffset,
      this.slotsOffset,
      count,
      MAX_SLOT_TERM_COUNT,
      this.denseQueryOffset,
      this.cosinesOffset,
    );
    const cosines = memory.getFloats(this.cosinesOffset, count);
    const minCosine = Math.max(Number.MIN_VALUE, cosines.toSorted().at(-NEIGHBOR_COUNT) ?? 0);
    const labels = memory.getIntegers(this.slotLabelsOffset, count);
    const sums = new Array<number>(this.table.labelCount).fill(SMOOTHING);
    for (let slot = 0; slot < count; slot++) {
      const [cosine, label] = [cosines[slot] as number, labels[slot] as number];
      if (cosine >= minCosine) sums[label] = (sums[label] as number) + cosine ** 2;
    }
    return sums.map(Math.log);
  }

  learn(message: MessageExtract, label: number): void {
    if (this.table.getTerms(message)[3] === 0) return;
    this.table.countExample(message, label);
    const exampleCount = this.memory.getIntegers(this.exampleCountOffset, 1);
    const slot = (exampleCount[0] as number) % MAX_EXAMPLE_COUNT;
    exampleCount[0] = (exampleCount[0] as number) + 1;
    this.writeVector(message, this.slotsOffset + slot * SLOT_BYTES);
    this.memory.getIntegers(this.slotLabelsOffset, MAX_EXAMPLE_COUNT)[slot] = label;
  }

  private writeVector(message: MessageExtract, slotOffset: number): void {
    const [, , termsOffset, termCount] = this.table.getTerms(message);
    const length = Math.min(termCount, MAX_SLOT_TERM_COUNT);
    this.memory.getIntegers(slotOffset, 1 + length).set([length, ...this.memory.getIntegers(termsOffset, length)]);
    this.table.writeVector(
      this.table.getTermsAtOffset(termsOffset, length),
      0,
      0,
      slotOffset + 4 + MAX_SLOT_TERM_COUNT * 4,
    );
  }
}
