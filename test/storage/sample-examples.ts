import type { MessageExtract } from "../../src/mail/extract.ts";
import { parseTextDocument } from "../../src/mail/parse-message.ts";
import { JUNK_LABEL_SET_ID } from "../../src/policy/label-sets.ts";
import { createExample, type ExampleWithExtract } from "../../src/storage/example.ts";
import { createHamMessage, createSpamMessage } from "../harness/samples.ts";

export function createSampleExtract(label: string, number: number): MessageExtract {
  const fixed = { date: new Date(0), messageId: `${label}${number}@mail.example` };
  const from = { name: "", address: `${label}${number % 5}@fernhill.example` };
  return {
    ...parseTextDocument((label === "spam" ? createSpamMessage : createHamMessage)(number, fixed)),
    from,
    received: 1000 * number,
  };
}

export function createSampleExample(label: string, number: number, overrides = {}): ExampleWithExtract {
  const message = createSampleExtract(label, number);
  return {
    example: createExample(message, { labelSetId: JUNK_LABEL_SET_ID, label, isUserLabel: false, ...overrides }),
    message,
  };
}

export function createSampleExamples(label: string, count: number, first = 0): ExampleWithExtract[] {
  return Array.from({ length: count }, (_, index) => createSampleExample(label, first + index));
}
