import type { MessageExtract } from "../mail/extract.ts";
import { FIXED_BITS, JUNK_CODER, SCORE_SCALE, USER_DICTIONARY_BYTES } from "./algorithms/preloaded-lz.ts";
import { createLogisticRegression, createPreloadedLz, type ModelConfig } from "./config.ts";
import {
  getSubjectAndText,
  tokenizeOnWhitespace,
  tokenizePairsAndPunctuation,
  tokenizeShapes,
  tokenizeWordPairs,
  tokenizeWords,
  tokenizeWordsAndPunctuation,
} from "./features/fields.ts";

/** The lines that the sender's program wrote come before the signatures and the route. */
function getSenderHeaders({ headers }: MessageExtract): string {
  const end = headers.search(/^(?:dkim-signature|received):/m);
  return end < 0 ? headers : headers.slice(0, end);
}

export const JUNK_CONFIG: ModelConfig = {
  // For `lz` as a method by itself. In the ensemble, dictionaries of headers measured as no gain.
  lz: {
    ...JUNK_CODER,
    fields: [
      { getText: getSubjectAndText, capacity: USER_DICTIONARY_BYTES, weight: SCORE_SCALE },
      { getText: (message) => message.headers, capacity: 1 << 19, weight: 5 },
    ],
    fixedBits: FIXED_BITS,
  },
  terms: {
    fields: [
      {
        name: "signals",
        getText: (message) => message.signals.join(" "),
        tokenizers: [tokenizeOnWhitespace],
        weight: 2.5,
      },
      {
        name: "subject",
        getText: (message) => message.subject.toLowerCase(),
        tokenizers: [tokenizeWordsAndPunctuation, tokenizePairsAndPunctuation],
        weight: 0.9,
      },
      {
        name: "headers",
        getText: (message) => message.headers.toLowerCase(),
        tokenizers: [tokenizeWords, tokenizeWordPairs],
        weight: 1,
      },
      {
        name: "shapes",
        getText: (message) => `${getSenderHeaders(message)}\n${message.subject}\n${message.links.slice(0, 300)}`,
        tokenizers: [tokenizeShapes],
        weight: 1,
      },
      {
        name: "text",
        getText: (message) => getSubjectAndText(message).toLowerCase(),
        tokenizers: [tokenizeWordsAndPunctuation, tokenizePairsAndPunctuation],
        weight: 1,
      },
    ],
    lengthNormExponent: 0.25,
    maxTermFrequency: 2,
    cellCount: 1 << 20,
    smoothing: 0.3,
  },
  linear: {
    learningRate: 0.75,
    adagradEpsilon: 0.0003,
    idfFloor: 2,
    rateRatioGain: 1,
    classWeightExponent: 0.15,
    replayCount: 1,
    replaySlotCount: 128,
  },
  members: {
    lz: { create: createPreloadedLz, weighting: { weight: 1, clip: 7 } },
    logistic: { create: createLogisticRegression, weighting: { weight: 1, clip: 10 } },
  },
};
