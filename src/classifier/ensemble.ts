import { sum } from "../lib/collections.ts";
import type { MessageExtract } from "../mail/extract.ts";
import type { Classifier } from "./algorithms/classifier.ts";
import type { PreloadedDictionary } from "./algorithms/preloaded-lz.ts";
import type { ModelAssets } from "./assets.ts";
import type { ModelConfig } from "./config.ts";
import { HashedTermTable } from "./features/hashed-term-table.ts";
import { WasmMemory } from "./wasm/wasm-memory.ts";

/** One member's contribution to the ensemble's score of each label. */
export interface MemberScores {
  member: string;
  contributions: number[];
}

/** Approaches `value` near 0, and never exceeds `limit` in magnitude. */
export function softClip(value: number, limit: number): number {
  return limit * Math.tanh(value / limit);
}

export function sumMemberScores(memberScores: readonly MemberScores[]): number[] {
  return Array.from(memberScores[0]?.contributions ?? [], (_, index) =>
    sum(memberScores.map(({ contributions }) => contributions[index] as number)),
  );
}

/** The weighted, soft-clipped sum of the classifiers in `config.members`. */
export class Ensemble {
  readonly memory: WasmMemory;
  readonly members = new Map<string, Classifier>();
  table?: HashedTermTable;
  private readonly countsOffset: number;

  constructor(
    assets: ModelAssets,
    private readonly labelCount: number,
    private readonly config: ModelConfig,
    preloaded: readonly PreloadedDictionary[] = [],
  ) {
    const memory = new WasmMemory(assets.kernel);
    this.memory = memory;
    this.countsOffset = memory.allocatePersistent(labelCount * 4);
    const getTable = () => (this.table ??= new HashedTermTable(memory, labelCount, config.terms));
    for (const [name, { create }] of Object.entries(config.members)) {
      this.members.set(name, create({ memory, labelCount, config, preloaded, getTable }));
    }
  }

  /** Indexed by label. */
  get exampleCounts(): Uint32Array {
    return this.memory.getIntegers(this.countsOffset, this.labelCount);
  }

  learn(message: MessageExtract, label: number, shortlist?: readonly number[]): void {
    const { exampleCounts } = this;
    exampleCounts[label] = (exampleCounts[label] as number) + 1;
    this.table?.countExample(message, label);
    for (const member of this.members.values()) member.learn(message, label, shortlist);
  }

  scoreMembers(message: MessageExtract, shortlist?: readonly number[]): MemberScores[] {
    return Array.from(this.members, ([member, classifier]) => {
      const scores = classifier.score(message, shortlist);
      const weighting = this.config.members[member]?.weighting;
      if (!weighting) return { member, contributions: scores };
      const mean = sum(scores) / scores.length;
      return {
        member,
        contributions: scores.map((score) => weighting.weight * softClip(score - mean, weighting.clip)),
      };
    });
  }

  score(message: MessageExtract): number[] {
    return sumMemberScores(this.scoreMembers(message));
  }

  onRestore(): void {
    for (const member of this.members.values()) member.onRestore?.();
  }
}
