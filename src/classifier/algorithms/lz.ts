// score(label) = -log(bits that an LZ77 coder needs for the message, with the label's recent text as its dictionary)
import type { MessageExtract } from "../../mail/extract.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";
import type { Classifier } from "./classifier.ts";
import { type CoderConfig, SlidingWindow } from "./sliding-window.ts";

/** A text of the message that has dictionaries of its own. */
export interface LzField {
  getText(message: MessageExtract): string;
  /** In bytes for each label: a power of two. */
  capacity: number;
  weight: number;
}

export interface LzConfig extends CoderConfig {
  fields: LzField[];
  /** Added to every code length, which shrinks the scores of a short text. */
  fixedBits: number;
  /** In bytes for each field. With many labels, each label's `capacity` is halved until their sum fits. */
  maxTotalCapacity?: number;
}

const MIN_CAPACITY = 1 << 10;

export class LzClassifier implements Classifier {
  private readonly fields: (LzField & { windows: SlidingWindow[] })[];

  constructor(
    private readonly memory: WasmMemory,
    private readonly labelCount: number,
    private readonly config: LzConfig,
  ) {
    const maxCapacity = 2 ** Math.floor(Math.log2((config.maxTotalCapacity ?? Infinity) / labelCount));
    this.fields = config.fields.map((field) => ({
      ...field,
      windows: Array.from(
        { length: labelCount },
        () => new SlidingWindow(memory, Math.max(MIN_CAPACITY, Math.min(field.capacity, maxCapacity)), config),
      ),
    }));
  }

  score(message: MessageExtract, shortlist?: readonly number[]): number[] {
    const scores = new Array<number>(shortlist?.length ?? this.labelCount).fill(0);
    for (const { getText, weight, windows } of this.fields) {
      const text = this.memory.writeText(getText(message));
      const selected = shortlist?.map((label) => windows[label] as SlidingWindow) ?? windows;
      for (const [index, window] of selected.entries()) {
        const bits = this.config.fixedBits + window.computeCodeLength(text);
        scores[index] = (scores[index] as number) - weight * Math.log(bits);
      }
    }
    return scores;
  }

  learn(message: MessageExtract, label: number): void {
    for (const { getText, windows } of this.fields) windows[label]?.append(this.memory.writeText(getText(message)));
  }

  onRestore(): void {
    for (const window of this.fields.flatMap(({ windows }) => windows)) window.rebuildIndex();
  }
}
