// Logistic regression by AdaGrad with dropout. Each term's value is scaled by the log ratio of its rates in the two
// labels, so that terms which naive Bayes finds telling are regularised least.
import { PRETRAINED_FIELDS } from "../../../src/classifier/pretrained-model.ts";
import { sum } from "../../../src/lib/collections.ts";
import { createSeededRandom, shuffle } from "../../../src/lib/random.ts";

const EPOCH_COUNT = 12;
const LEARNING_RATE = 0.5;
const ADAGRAD_EPSILON = 1;
/** Each epoch hides this ratio of every document's terms, so that no document is learned by one term of its own. */
const DROPOUT_RATE = 0.5;
const COUNT_SMOOTHING = 3;

export interface TrainingDocument {
  isSpam: boolean;
  weight: number;
  /** For each of `PRETRAINED_FIELDS`, the indexes of its terms in the vocabulary. */
  fields: number[][];
}

function computeTermScales(documents: readonly TrainingDocument[], termCount: number): Float64Array {
  const [ham, spam] = [false, true].map((isSpam) => {
    const counts = new Float64Array(termCount);
    for (const { weight, fields } of documents.filter((document) => document.isSpam === isSpam)) {
      for (const term of fields.flat()) counts[term] = (counts[term] as number) + weight;
    }
    return counts;
  }) as [Float64Array, Float64Array];
  const [hamTotal, spamTotal] = [sum(ham), sum(spam)];
  const getRate = (count: number, total: number) => (count * (hamTotal + spamTotal)) / (2 * total) + COUNT_SMOOTHING;
  return spam.map((count, term) =>
    Math.abs(Math.log(getRate(count, spamTotal) / getRate(ham[term] as number, hamTotal))),
  );
}

/** Returns each term's weight, as `computePretrainedScore` uses it. */
export function fitWeights(documents: readonly TrainingDocument[], termCount: number): Float64Array {
  const random = createSeededRandom(1);
  const scales = computeTermScales(documents, termCount);
  const weights = new Float64Array(termCount);
  const squaredGradients = new Float64Array(termCount).fill(ADAGRAD_EPSILON);
  for (let epoch = 0; epoch < EPOCH_COUNT; epoch++) {
    for (const { isSpam, weight: documentWeight, fields } of shuffle(documents, random)) {
      const features = PRETRAINED_FIELDS.flatMap(({ weight, smoothing }, fieldIndex) => {
        const terms = fields[fieldIndex]?.filter(() => random() > DROPOUT_RATE) ?? [];
        const fieldScale = weight / Math.sqrt(terms.length + smoothing);
        return terms.map((term) => ({ term, value: fieldScale * (scales[term] as number) }));
      });
      const score = sum(features.map(({ term, value }) => value * (weights[term] as number)));
      const error = documentWeight * (Number(isSpam) - 1 / (1 + Math.exp(-score)));
      for (const { term, value } of features) {
        const squaredGradient = (squaredGradients[term] as number) + (error * value) ** 2;
        squaredGradients[term] = squaredGradient;
        weights[term] = (weights[term] as number) + (LEARNING_RATE * error * value) / Math.sqrt(squaredGradient);
      }
    }
  }
  return weights.map((weight, term) => weight * (scales[term] as number));
}
