import type { MethodName } from "../evaluation/baselines/registry.ts";
import type { TranslationKey } from "./translate.ts";

/** A plain-language display name for each method and ensemble member. */
export const METHOD_NAME_KEYS: Record<MethodName | "pretrained" | "baseline", TranslationKey> = {
  fused: "methodFused",
  lz: "methodLz",
  bayes: "methodBayes",
  "bayes-imi": "methodBayesImi",
  logistic: "methodLogistic",
  svm: "methodSvm",
  "svm-denoised": "methodSvmDenoised",
  layout: "methodLayout",
  knn: "methodKnn",
  deflate: "methodDeflate",
  "deflate-512": "methodDeflate512",
  "deflate-preloaded": "methodDeflatePreloaded",
  "deflate-ordered": "methodDeflateOrdered",
  pretrained: "methodPretrained",
  baseline: "methodBias",
};
