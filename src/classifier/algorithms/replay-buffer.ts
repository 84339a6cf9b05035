import { sum } from "../../lib/collections.ts";
import type { HashedTermTable } from "../features/hashed-term-table.ts";
import type { TermsInTable } from "../wasm/kernel-api.ts";

/** A slot is a length and that many terms. A longer list is truncated. */
const SLOT_WORDS = 3_072;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** The terms of each label's latest examples. Replaying them prevents catastrophic forgetting in a run of one label. */
export class ReplayBuffer {
  private readonly offset: number;
  private readonly slotsPerLabel: number;

  constructor(
    private readonly table: HashedTermTable,
    slotCount: number,
  ) {
    this.slotsPerLabel = Math.ceil(slotCount / Math.max(1, table.labelCount));
    this.offset = table.memory.allocatePersistent(this.slotsPerLabel * table.labelCount * SLOT_WORDS * 4);
  }

  /** Call after the table has counted the example. */
  add([, , start, length]: TermsInTable, label: number): void {
    const { memory, exampleCounts } = this.table;
    const terms = memory.getIntegers(start, Math.min(length, SLOT_WORDS - 1));
    const slot = memory.getIntegers(this.getSlotOffset(label, (exampleCounts[label] as number) - 1), SLOT_WORDS);
    slot[0] = terms.length;
    slot.set(terms, 1);
  }

  /** Returns an example whose label is not `learnedLabel`, chosen by a deterministic low-discrepancy sequence. */
  sample(learnedLabel: number, replayIndex: number): { terms: TermsInTable; label: number } | undefined {
    const { memory, exampleCounts, labelCount } = this.table;
    const tick = sum(exampleCounts) * (replayIndex + 1);
    const label = (learnedLabel + 1 + ((tick + replayIndex) % Math.max(1, labelCount - 1))) % labelCount;
    const storedCount = Math.min(this.slotsPerLabel, exampleCounts[label] as number);
    if (storedCount === 0) return undefined;
    const slot = this.getSlotOffset(label, Math.floor(((tick * GOLDEN_RATIO) % 1) * storedCount));
    return { terms: this.table.getTermsAtOffset(slot + 4, memory.getIntegers(slot, 1)[0] as number), label };
  }

  private getSlotOffset(label: number, example: number): number {
    return this.offset + (label * this.slotsPerLabel + (example % this.slotsPerLabel)) * SLOT_WORDS * 4;
  }
}
