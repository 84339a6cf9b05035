import type { MessageExtract } from "../mail/extract.ts";
import { createLogisticRegression, createLz, createNaiveBayes, type ModelConfig } from "./config.ts";
import {
  createNgramTokenizer,
  getLowerCaseText,
  getSubjectAndText,
  tokenizeOnWhitespace,
  tokenizePairsAndPunctuation,
  tokenizeWords,
  tokenizeWordsAndPunctuation,
} from "./features/fields.ts";
import { getParticipants } from "./folders/views.ts";

const getTextPrefix = (message: MessageExtract) => getSubjectAndText(message).slice(0, 1_500);

export const CATEGORY_CONFIG: ModelConfig = {
  lz: {
    fields: [{ getText: getSubjectAndText, capacity: 1 << 18, weight: 60 }],
    minMatchLength: 5,
    bucketSize: 64,
    literalBits: 6,
    fixedBits: 200,
    maxTotalCapacity: 1 << 22,
  },
  terms: {
    fields: [
      { name: "signals", getText: ({ signals }) => signals.join(" "), tokenizers: [tokenizeOnWhitespace], weight: 1 },
      {
        name: "title",
        getText: ({ subject, headings }) => `${subject}\n${headings}`.toLowerCase(),
        tokenizers: [tokenizeWords],
        weight: 1.5,
      },
      { name: "links", getText: ({ links }) => links.toLowerCase(), tokenizers: [tokenizeWords], weight: 0.7 },
      { name: "words", getText: getLowerCaseText, tokenizers: [tokenizeWordsAndPunctuation], weight: 0.7 },
      { name: "pairs", getText: getLowerCaseText, tokenizers: [tokenizePairsAndPunctuation], weight: 1 },
      {
        name: "spelling",
        getText: getTextPrefix,
        tokenizers: [
          createNgramTokenizer(2),
          createNgramTokenizer(3),
          createNgramTokenizer(4),
          createNgramTokenizer(5),
        ],
        weight: 0.4,
      },
      { name: "participants", getText: getParticipants, tokenizers: [tokenizeOnWhitespace], weight: 1.5 },
    ],
    lengthNormExponent: 0.25,
    maxTermFrequency: 2,
    cellCount: 1 << 21,
    smoothing: 1,
  },
  linear: {
    learningRate: 1.5,
    adagradEpsilon: 0.005,
    idfFloor: 6,
    rateRatioGain: 1,
    classWeightExponent: 0.15,
    replayCount: 2,
    replaySlotCount: 128,
  },
  members: {
    lz: { create: createLz, weighting: { weight: 0.15, clip: 20 } },
    bayes: { create: createNaiveBayes, weighting: { weight: 5, clip: 3 } },
    logistic: { create: createLogisticRegression, weighting: { weight: 1, clip: 20 } },
  },
};
