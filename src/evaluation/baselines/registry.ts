// The values of `--method`: the default ensemble, and each published method by itself.
import {
  type ClassifierFactory,
  createLogisticRegression,
  createLz,
  createNaiveBayes,
  type ModelConfig,
} from "../../classifier/config.ts";
import { WORD_FIELDS } from "../../classifier/features/fields.ts";
import { HashedTermTable } from "../../classifier/features/hashed-term-table.ts";
import { Deflate, type DeflateConfig } from "./deflate.ts";
import { Knn, LAYOUT_FIELDS } from "./knn.ts";
import { addWordPairs, MultinomialBayes, type MultinomialBayesConfig } from "./multinomial-bayes.ts";
import { removeNoise } from "./noise-removal.ts";
import { Svm } from "./svm.ts";

const IMPROVED_BAYES: MultinomialBayesConfig = {
  getTerms: addWordPairs,
  selection: { metric: "improvedMutualInformation", termsPerLabel: 1_000 },
  useClassAwareIdf: true,
};

/** The LZSPAMFilter study used a window of 512 bytes. */
export const DEFLATE_VARIANTS = {
  deflate: { windowBytes: 32_768, reference: "plain" },
  "deflate-512": { windowBytes: 512, reference: "plain" },
  "deflate-preloaded": { windowBytes: 512, reference: "preloaded" },
  "deflate-ordered": { windowBytes: 512, reference: "ordered" },
} satisfies Record<string, DeflateConfig>;

function createDeflateFactory(variant: keyof typeof DEFLATE_VARIANTS): ClassifierFactory {
  return ({ labelCount }) => new Deflate(labelCount, DEFLATE_VARIANTS[variant]);
}

const createDenoisedSvm: ClassifierFactory = ({ memory, labelCount, config }) => {
  // The ensemble's shared table would count the terms of the removed blocks too.
  const table = new HashedTermTable(memory, labelCount, config.terms);
  const svm = new Svm(table);
  return {
    score: (message) => svm.score(removeNoise(message)),
    learn(message, label) {
      const denoised = removeNoise(message);
      table.countExample(denoised, label);
      svm.learn(denoised, label);
    },
  };
};

export const CLASSIFIER_FACTORIES = {
  lz: createLz,
  logistic: createLogisticRegression,
  bayes: createNaiveBayes,
  "bayes-imi": ({ labelCount }) => new MultinomialBayes(labelCount, IMPROVED_BAYES),
  svm: ({ getTable }) => new Svm(getTable()),
  "svm-denoised": createDenoisedSvm,
  layout: ({ memory, labelCount }) => new Knn(memory, labelCount, LAYOUT_FIELDS),
  knn: ({ memory, labelCount }) => new Knn(memory, labelCount, WORD_FIELDS),
  deflate: createDeflateFactory("deflate"),
  "deflate-512": createDeflateFactory("deflate-512"),
  "deflate-preloaded": createDeflateFactory("deflate-preloaded"),
  "deflate-ordered": createDeflateFactory("deflate-ordered"),
} satisfies Record<string, ClassifierFactory>;

export type MethodName = "fused" | keyof typeof CLASSIFIER_FACTORIES;
export const METHOD_NAMES = ["fused", ...Object.keys(CLASSIFIER_FACTORIES)] as readonly MethodName[];

/** Returns `config` with `method` as its only member. "fused" leaves it unchanged. */
export function selectMethod<Config extends ModelConfig>(config: Config, method: MethodName = "fused"): Config {
  return method === "fused" ? config : { ...config, members: { [method]: { create: CLASSIFIER_FACTORIES[method] } } };
}
