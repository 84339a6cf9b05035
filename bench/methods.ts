// npm run bench:methods [-- PART...]: prints the tables of docs/methods.md.
import { measureFeatureMetrics, measureTermTypes, measureTrainingSetSizes } from "./methods/bayes.ts";
import { measureClassifiers, measureFieldsAndNoiseRemoval, measureLayout } from "./methods/classifiers.ts";
import { measureDeflate, measureLanguageLengths } from "./methods/deflate.ts";
import { printParts } from "./report.ts";
import { hasAllCorpora } from "./sets.ts";

if (hasAllCorpora) {
  await printParts({
    deflate: measureDeflate,
    languageLengths: measureLanguageLengths,
    smallTrainingSets: measureTrainingSetSizes,
    bayesOnSpam: measureTermTypes,
    measures: measureFeatureMetrics,
    learners: measureClassifiers,
    layout: measureLayout,
    pages: measureFieldsAndNoiseRemoval,
  });
} else {
  console.error("This benchmark needs the corpora in ../shared/corpora.");
  process.exitCode = 1;
}
