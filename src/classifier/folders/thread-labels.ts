import type { MessageExtract } from "../../mail/extract.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";

const ROW_COUNT = 1 << 15;
const CHECK_RANGE = 2 ** 30;

/** The label that each thread got last, by Message-ID. A row is a check value and a label, and a new id may evict one. */
export class ThreadLabels {
  private readonly offset: number;

  constructor(private readonly memory: WasmMemory) {
    this.offset = memory.allocatePersistent(ROW_COUNT * 8);
  }

  /** Returns the label of the message's parent or, failing that, of the first message that it refers to. */
  findLabel({ references }: MessageExtract): number | undefined {
    return this.getRows([references.at(-1), references[0]]).find(({ row, check }) => row[0] === check)?.row[1];
  }

  learn({ messageId, references }: MessageExtract, label: number): void {
    for (const { row, check } of this.getRows([messageId, references[0]])) row.set([check, label]);
  }

  private getRows(ids: readonly (string | undefined)[]): { row: Uint32Array; check: number }[] {
    const { memory } = this;
    return ids.flatMap((id) => {
      if (!id) return [];
      const text = memory.writeText(id);
      const row = memory.getIntegers(this.offset + memory.kernel.getTokenRow(...text, 0, ROW_COUNT) * 8, 2);
      return { row, check: 1 + memory.kernel.getTokenRow(...text, 1, CHECK_RANGE) };
    });
  }
}
