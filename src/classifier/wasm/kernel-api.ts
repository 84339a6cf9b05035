/** A table and one message's terms in it, as the kernel takes them. */
export type TermsInTable = [table: number, labelCount: number, terms: number, length: number];
type VectorInIndex = [
  index: number,
  rowCount: number,
  postingCapacity: number,
  terms: number,
  length: number,
  values: number,
];
type CandidateFeatures = [state: number, features: number, featureCount: number, candidateCount: number];
type TermsInLexicon = [table: number, cells: number, terms: number, length: number];

/** The exports of kernel/kernel.ts, which documents them. Every memory address is a byte offset. */
export interface Kernel {
  memory: WebAssembly.Memory;
  computeChecksum(start: number, length: number, previous: number): number;

  getWindowTextSize(capacity: number): number;
  getWindowIndexSize(capacity: number): number;
  initWindow(window: number, text: number, capacity: number, minMatchLength: number, bucketSize: number): void;
  getWindowLength(window: number): number;
  rebuildWindowIndex(window: number): void;
  appendToWindow(window: number, bytes: number, length: number): void;
  computeCodeLength(window: number, bytes: number, length: number, literalBits: number, costs: number): number;
  getWindowEnd(window: number): number;
  findMatches(
    window: number,
    bytes: number,
    length: number,
    minLength: number,
    maxTieCount: number,
    matches: number,
  ): number;
  mergeMinCosts(costs: number, otherCosts: number, length: number): number;

  beginTerms(
    terms: number,
    maxTermCount: number,
    tableRowCount: number,
    seenBits: number,
    maxTermFrequency: number,
  ): void;
  addWords(text: number, length: number, seed: number, singles: boolean, pairs: boolean, punctuation: boolean): void;
  addTokens(text: number, length: number, seed: number, asPairs: boolean): void;
  addNgrams(text: number, length: number, seed: number, size: number): void;
  addShapes(text: number, length: number, seed: number, size: number): void;
  endField(weight: number, lengthNormExponent: number): number;
  getTermRow(terms: number, index: number): number;
  getTokenRow(token: number, length: number, seed: number, tableRowCount: number): number;

  insertLexiconTerms(...args: [...TermsInLexicon, dictionary: number, weight: number, rankDecay: number]): void;
  sumLexiconWeights(...args: [...TermsInLexicon, sums: number]): number;

  getInvertedIndexSize(rowCount: number, postingCapacity: number): number;
  writeIndexVector(index: number, terms: number, length: number, exampleCount: number, values: number): void;
  addPostings(...args: [...VectorInIndex, example: number]): void;
  searchIndex(
    ...args: [...VectorInIndex, exampleCount: number, windowLength: number, maxPostingCount: number, cosines: number]
  ): void;
  addScaledFloats(target: number, source: number, length: number, weight: number): void;
  summarizeNeighbors(
    cosines: number,
    examples: number,
    exampleCount: number,
    capacity: number,
    coefficientCount: number,
    ageScale: number,
    labelCount: number,
    summaries: number,
  ): void;
  scoreCandidates(...args: [...CandidateFeatures, scores: number]): void;
  updateFeatureWeights(...args: [...CandidateFeatures, errors: number, rate: number, adagradEpsilon: number]): void;

  gatherCells(
    ...args: [...TermsInTable, labels: number, labelCount: number, targetTable: number, targetTerms: number]
  ): void;
  countTerms(...args: [...TermsInTable, label: number]): void;
  scoreNaiveBayes(...args: [...TermsInTable, balanceFactors: number, smoothing: number, sums: number]): number;
  writeFeatureVector(
    ...args: [
      ...TermsInTable,
      balanceFactors: number,
      smoothing: number,
      maxIdf: number,
      rateRatioGain: number,
      values: number,
    ]
  ): void;
  computeCosines(
    query: number,
    slots: number,
    count: number,
    termsPerSlot: number,
    byRow: number,
    cosines: number,
  ): void;
  addScaledVector(...args: [...TermsInTable, values: number, label: number, scale: number]): void;
  computeDotProduct(...args: [...TermsInTable, values: number, label: number]): number;
  applyAdagradStep(
    ...args: [...TermsInTable, values: number, label: number, error: number, rate: number, adagradEpsilon: number]
  ): void;
}
