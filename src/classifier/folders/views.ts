// The aspects in which a message is compared with earlier ones. Extracts of every release have the fields used here.
import type { MessageExtract } from "../../mail/extract.ts";
import { tokenizeOnWhitespace, tokenizeWords, WORD_FIELDS } from "../features/fields.ts";
import type { InvertedIndexConfig } from "./inverted-index.ts";

export interface View extends InvertedIndexConfig {
  /** Its part of the overall similarity. The weights sum to 1. */
  weight: number;
}

const ADDRESS_HEADERS = /^(?:from|to|cc): .*/gm;
const ADDRESS = /(?<![^\s<>,;:"])[^\s<>,;:"@]+@[^\s<>,;:"]+/g;
const LIST_ID = /^list-id: (?:.*<)?([^\s>]+)/m;
/** "Re:", "Fwd:" and their translations. */
const REPLY_PREFIXES = /^(?:\p{L}{1,4} ?[:：]\s*)+/u;

/** Returns the sender's and recipients' addresses and the mailing list, separated by spaces. */
export function getParticipants({ headers }: MessageExtract): string {
  const addresses = headers.match(ADDRESS_HEADERS)?.join("\n").match(ADDRESS) ?? [];
  return [...addresses, LIST_ID.exec(headers)?.[1] ?? ""].join(" ").toLowerCase();
}

const getSender = ({ from: { address } }: MessageExtract) =>
  `${address} ${address.slice(address.lastIndexOf("@") + 1)}`;
const getBaseSubject = ({ subject }: MessageExtract) => subject.replace(REPLY_PREFIXES, "").toLowerCase();
const getWholeSubject = (message: MessageExtract) => getBaseSubject(message).replaceAll(" ", "_");

export const VIEWS = {
  text: { fields: WORD_FIELDS, rowCount: 1 << 19, postingCapacity: 1 << 19, weight: 0.5 },
  subject: {
    fields: [
      { name: "words", getText: getBaseSubject, tokenizers: [tokenizeWords], weight: 1 },
      { name: "whole", getText: getWholeSubject, tokenizers: [tokenizeOnWhitespace], weight: 1 },
    ],
    rowCount: 1 << 17,
    postingCapacity: 1 << 17,
    weight: 0.22,
  },
  addresses: {
    fields: [
      { name: "sender", getText: getSender, tokenizers: [tokenizeOnWhitespace], weight: 1 },
      { name: "participants", getText: getParticipants, tokenizers: [tokenizeOnWhitespace], weight: 1 },
    ],
    rowCount: 1 << 17,
    postingCapacity: 1 << 17,
    weight: 0.28,
  },
} satisfies Record<string, View>;

export type ViewName = keyof typeof VIEWS;
