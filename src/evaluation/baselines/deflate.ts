// score(label) = -log(L(A + B) - L(A)), where L is the DEFLATE length, A the label's reference text and B the message
// The reference method, after Benedetto, Caglioti and Loreto. It is for comparison, and is never part of a snapshot.
import { deflateSync } from "fflate";
import type { Classifier } from "../../classifier/algorithms/classifier.ts";
import { getSubjectAndText } from "../../classifier/features/fields.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { FeatureMetric } from "../feature-ranking/metrics.ts";
import { TermCounts } from "../feature-ranking/term-counts.ts";
import { getMessageWords } from "../feature-ranking/word-segmenter.ts";

export interface DeflateConfig {
  /** At most 32,768. */
  windowBytes: number;
  /** The reference text: the label's latest text; its distinct words in order of arrival; or its top words, best last. */
  reference: "plain" | "preloaded" | "ordered";
  /** Ranks the words for "ordered". The default is document frequency. */
  metric?: FeatureMetric;
}

const FIXED_BYTES = 25;
const SCALE = 20;
const encoder = new TextEncoder();

function concatBytes(first: Uint8Array, second: Uint8Array): Uint8Array {
  const combined = new Uint8Array(first.length + second.length);
  combined.set(first);
  combined.set(second, first.length);
  return combined;
}

export class Deflate implements Classifier {
  private references: Uint8Array[];
  private readonly seenWords: Set<string>[];
  private readonly termCounts: TermCounts<number>;

  constructor(
    labelCount: number,
    private readonly config: DeflateConfig,
  ) {
    this.references = Array.from({ length: labelCount }, () => new Uint8Array());
    this.seenWords = this.references.map(() => new Set());
    this.termCounts = new TermCounts(this.references.map((_, label) => label));
  }

  score(message: MessageExtract): number[] {
    return this.computeAddedBytes(message).map((bytes) => -SCALE * Math.log(FIXED_BYTES + bytes));
  }

  /** Returns L(A + B) - L(A) for each label. B is truncated to `windowBytes`, beyond which it cannot refer to A. */
  computeAddedBytes(message: MessageExtract): number[] {
    const { windowBytes, reference } = this.config;
    if (reference === "ordered" && this.termCounts.consumeGrowth()) this.rankWords();
    const text = getSubjectAndText(message).trim();
    const bytes = encoder.encode(reference === "plain" ? text : text.toLowerCase()).subarray(0, windowBytes);
    // fflate's window is fixed, so a smaller one is emulated by compressing B in chunks.
    const chunkBytes = windowBytes / 4;
    return this.references.map((referenceBytes) => {
      const combined = concatBytes(referenceBytes, bytes);
      let length = 0;
      for (let offset = referenceBytes.length; offset < combined.length; offset += chunkBytes) {
        const dictionary = combined.subarray(Math.max(0, offset - windowBytes), offset);
        length += deflateSync(combined.subarray(offset, offset + chunkBytes), offset > 0 ? { dictionary } : {}).length;
      }
      return length;
    });
  }

  learn(message: MessageExtract, label: number): void {
    const { reference, windowBytes } = this.config;
    if (reference === "ordered") {
      this.termCounts.addExample(getMessageWords(message), label);
      return;
    }
    const seen = this.seenWords[label] as Set<string>;
    const takeUnseenWords = () => getMessageWords(message).filter((word) => !seen.has(word) && seen.add(word));
    const added = reference === "plain" ? getSubjectAndText(message) : ["", ...takeUnseenWords()].join(" ");
    this.references[label] = concatBytes(this.references[label] as Uint8Array, encoder.encode(added)).slice(
      -windowBytes,
    );
  }

  private rankWords(): void {
    const { windowBytes, metric = "documentFrequency" } = this.config;
    this.references = this.termCounts.labels.map((label) => {
      const ascending = this.termCounts.rankTerms(label, metric, windowBytes / 2).reverse();
      return encoder.encode(`${ascending.map(({ term }) => term).join(" ")} `).slice(-windowBytes);
    });
  }
}
