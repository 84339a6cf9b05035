export { computeChecksum } from "./checksum";
export { addPostings, getInvertedIndexSize, searchIndex, writeIndexVector } from "./inverted-index";
export { computeCosines } from "./knn";
export { insertLexiconTerms, sumLexiconWeights } from "./lexicon";
export { applyAdagradStep, computeDotProduct, writeFeatureVector } from "./linear";
export { scoreCandidates, updateFeatureWeights } from "./linear-ranker";
export { scoreNaiveBayes } from "./naive-bayes";
export { addScaledFloats, summarizeNeighbors } from "./neighbors";
export { gatherCells } from "./shortlist";
export {
  appendToWindow,
  computeCodeLength,
  findMatches,
  getWindowEnd,
  getWindowIndexSize,
  getWindowLength,
  getWindowTextSize,
  initWindow,
  mergeMinCosts,
  rebuildWindowIndex,
} from "./sliding-window";
export { addScaledVector } from "./svm";
export { countTerms, prefetchSink } from "./term-table";
export { addNgrams, addShapes, addTokens, addWords, beginTerms, endField, getTermRow, getTokenRow } from "./tokenizers";
