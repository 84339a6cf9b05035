// Noise removal: the main block has the largest dot product with the whole page. Blocks with a low cosine to it are removed.

import type { MessageExtract } from "../../mail/extract.ts";

/** Short lines are merged into blocks of at least this many characters. */
const MIN_BLOCK_LENGTH = 120;
const MIN_COSINE = 0.08;
/** In Chinese and Japanese, each character is a term. */
const TERM = /[\u3040-\u9fff]|[\p{L}\p{N}]{3,}/gu;

type TermVector = Map<string, number>;

function countTerms(text: string): TermVector {
  const vector: TermVector = new Map();
  for (const term of text.toLowerCase().match(TERM) ?? []) vector.set(term, (vector.get(term) ?? 0) + 1);
  return vector;
}

function computeDotProduct(a: TermVector, b: TermVector): number {
  let sum = 0;
  for (const [term, count] of a) sum += count * (b.get(term) ?? 0);
  return sum;
}

function splitBlocks(text: string): string[] {
  const blocks: string[] = [];
  let block = "";
  for (const line of text.split("\n")) {
    if (block && (block.length >= MIN_BLOCK_LENGTH || line.length >= MIN_BLOCK_LENGTH)) {
      blocks.push(block);
      block = line;
    } else block += block ? `\n${line}` : line;
  }
  return [...blocks, block];
}

/** `text` has one line for each block element. */
function removeNoiseBlocks(text: string, headings: string): string {
  const pageVector = countTerms(`${headings}\n${text}`);
  const blocks = splitBlocks(text).map((block) => {
    const vector = countTerms(block);
    return { block, vector, weight: computeDotProduct(vector, pageVector) };
  });
  const mainBlock = blocks.reduce((best, block) => (block.weight > best.weight ? block : best));
  const topic = countTerms(`${headings}\n${mainBlock.block}`);
  const topicNorm = Math.sqrt(computeDotProduct(topic, topic));
  return blocks
    .filter(
      ({ vector }) =>
        computeDotProduct(vector, topic) >= MIN_COSINE * topicNorm * Math.sqrt(computeDotProduct(vector, vector)),
    )
    .map(({ block }) => block)
    .join("\n");
}

/** Returns `message` without its navigation, adverts and footers. A plain-text message is returned unchanged. */
export function removeNoise(message: MessageExtract): MessageExtract {
  return message.layout ? { ...message, text: removeNoiseBlocks(message.text, message.headings) } : message;
}
