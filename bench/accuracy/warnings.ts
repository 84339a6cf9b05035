// How much impersonation gets a warning, and how much ham does. No contact and no own address is known.

import type { LabeledMessage } from "../../src/evaluation/dataset.ts";
import { trainModel } from "../../src/evaluation/model-adapter.ts";
import type { Address } from "../../src/mail/extract.ts";
import { formatPercent, formatTable, mapSequentially } from "../report.ts";
import { assets, filterByLabel, hasAllCorpora, loadSet } from "../sets.ts";
import { PROFILES } from "./first-contact.ts";

/** Further senders for the messages of `impersonation`, so that its two patterns of domain cannot be relied on. */
const SENDER_VARIANTS: Record<string, (from: Address, index: number) => Address> = {
  "from a Gmail address": ({ name }, index) => ({ name, address: `sender${index}@gmail.com` }),
  "with another name and domain": (_, index) => ({ name: "Account Services", address: `info@host${index}.example` }),
};

/** Checks each of `examples` after learning `train`. A stream learns each message after checking it. */
async function measureRow(
  name: string,
  label: string,
  examples: readonly LabeledMessage[],
  train?: readonly LabeledMessage[],
): Promise<string[]> {
  const model = await trainModel(assets, train ?? [], ["ham", "spam"]);
  let warnedCount = 0;
  for (const example of examples) {
    if (!example.message) continue;
    if (example.label === label && model.classify(example.message).warnings?.length) warnedCount++;
    if (!train) model.learn(example.message, example.label);
  }
  const { length } = filterByLabel(examples, label);
  return [name, `${warnedCount} of ${length}`, formatPercent(warnedCount / length)];
}

export async function measureWarnings(): Promise<string | undefined> {
  if (!hasAllCorpora) return undefined;
  const [modern, impersonation] = [await loadSet("modern"), await loadSet("impersonation")];
  const variantRows = await mapSequentially(Object.entries(SENDER_VARIANTS), ([name, replaceSender]) => {
    const examples = impersonation.map(({ label, message }, index) => ({
      label,
      message: message && { ...message, from: replaceSender(message.from, index) },
    }));
    return measureRow(`The same, ${name}`, "spam", examples, modern);
  });
  const streamRows = await mapSequentially(["modern", "list-nvdimm"], async (set) =>
    measureRow(`Good mail of \`${set}\``, "ham", await loadSet(set)),
  );
  const profiles = PROFILES.filter(({ testIndex }) => testIndex !== "test-shops.index");
  const profileRows = await mapSequentially(profiles, async ({ name, trainIndex, testIndex }) => {
    const [train, test] = [await loadSet("first-contact", trainIndex), await loadSet("first-contact", testIndex)];
    return measureRow(`Good mail of \`first-contact\`, after \`${name}\``, "ham", test, train);
  });
  const firstRow = await measureRow("`impersonation`, after `modern`", "spam", impersonation, modern);
  return formatTable(["Mail", "With a warning", "Share"], [firstRow, ...variantRows, ...streamRows, ...profileRows]);
}
