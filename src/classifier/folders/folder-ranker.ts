// Ranks labels in two stages. Neighbours choose a shortlist, so that the costly text ensemble scores few labels. A
// reranker then weighs the ensemble's scores with those of addresses, subjects, threads and recency.
import type { MessageExtract } from "../../mail/extract.ts";
import { includeLabel, softmax } from "../algorithms/classifier.ts";
import type { MemberScores } from "../ensemble.ts";
import type { WasmMemory } from "../wasm/wasm-memory.ts";
import { LabelHistory } from "./label-history.ts";
import { LinearRanker } from "./linear-ranker.ts";
import { Neighbors } from "./neighbors.ts";
import { RERANKER_FEATURES, type RerankerInput, SHORTLIST_FEATURES, type ShortlistInput } from "./ranking-features.ts";
import { ThreadLabels } from "./thread-labels.ts";

/** In a set of up to this many labels, every label is a candidate. */
export const MAX_CANDIDATE_COUNT = 20;
/** The number of candidates in a larger set. */
const SHORTLIST_LENGTH = 12;

export interface Shortlist {
  /** Every label: the candidates, and then the others in descending order of the first stage's score. */
  labels: readonly number[];
  candidates: readonly number[];
  /** The first stage's, for each candidate. */
  probabilities: number[];
  threadLabel?: number;
}

export class FolderRanker {
  private readonly allLabels: number[];
  private readonly neighbors: Neighbors;
  private readonly history: LabelHistory;
  private readonly threads: ThreadLabels;
  private readonly shortlistRanker: LinearRanker<ShortlistInput>;
  private readonly reranker: LinearRanker<RerankerInput>;

  constructor(memory: WasmMemory, labelCount: number) {
    this.allLabels = Array.from({ length: labelCount }, (_, label) => label);
    this.neighbors = new Neighbors(memory, labelCount);
    this.history = new LabelHistory(memory, labelCount);
    this.threads = new ThreadLabels(memory);
    this.shortlistRanker = new LinearRanker(memory, SHORTLIST_FEATURES, labelCount);
    this.reranker = new LinearRanker(memory, RERANKER_FEATURES, MAX_CANDIDATE_COUNT);
  }

  /** The other methods take the result of the last call. */
  selectShortlist(message: MessageExtract): Shortlist {
    const { allLabels, neighbors, history } = this;
    neighbors.search(message);
    const threadLabel = this.threads.findLabel(message);
    const scores = this.shortlistRanker.score({ labels: allLabels, neighbors, history, threadLabel });
    const getScore = (label: number) => scores[label] as number;
    const isShortened = allLabels.length > MAX_CANDIDATE_COUNT;
    const labels = isShortened ? allLabels.toSorted((a, b) => getScore(b) - getScore(a)) : allLabels;
    const candidates = isShortened ? labels.slice(0, SHORTLIST_LENGTH) : labels;
    return { labels, candidates, probabilities: softmax(candidates.map(getScore)), threadLabel };
  }

  /** Returns log odds for each candidate. `memberScores` are the text ensemble's. */
  rerank({ candidates, probabilities, threadLabel }: Shortlist, memberScores: readonly MemberScores[]): number[] {
    const { neighbors, history } = this;
    return this.reranker.score({ labels: candidates, neighbors, history, threadLabel, probabilities, memberScores });
  }

  /** `scores` is the result of `rerank`, if that was called. */
  learn(message: MessageExtract, label: number, shortlist: Shortlist, scores?: readonly number[]): void {
    const { candidates, probabilities } = shortlist;
    if (scores && candidates.includes(label)) this.reranker.learn(scores, candidates.indexOf(label));
    this.history.learn(label, candidates, probabilities);
    this.neighbors.addSearchedMessage(label, includeLabel(candidates, label));
    this.threads.learn(message, label);
  }
}
