// A tenth of a mailbox's ham is planted in its junk folder before the first run.

import { JunkClassifier } from "../../src/classifier/junk-classifier.ts";
import { scoreHeldOutJunk } from "../../src/classifier/training/held-out-junk.ts";
import type { JunkLabel } from "../../src/classifier/types.ts";
import { createTrainingSet, deduplicate, type LabeledMessage } from "../../src/evaluation/dataset.ts";
import { groupBy } from "../../src/lib/collections.ts";
import { createSeededRandom, shuffle } from "../../src/lib/random.ts";
import type { MessageExtract } from "../../src/mail/extract.ts";
import { assessJunk } from "../../src/policy/second-opinion.ts";
import { findWarnings } from "../../src/policy/warnings/find-warnings.ts";
import { formatPercent, formatTable, mapSequentially } from "../report.ts";
import { assets, filterByLabel, hasAllCorpora, loadSet } from "../sets.ts";

type Example = Required<LabeledMessage>;

const MAX_COUNTS = { ham: 1_000, spam: 500 };
const MAILBOXES: [name: string, set: string, index?: string][] = [
  ["spamassassin", "spamassassin"],
  ["modern", "modern"],
  ["list-nvdimm", "list-nvdimm"],
  ["enron2", "enron2"],
  ["The profile mixed", "first-contact", "train-mixed.index"],
  ["The test pool of unknown senders", "first-contact", "test.index"],
];

/** Each orders the shuffled ham. The first tenth is planted. */
const PLANTINGS: Record<string, (ham: Example[]) => Example[]> = {
  "Random messages": (ham) => ham,
  "Whole senders": (ham) => {
    const senders = groupBy(ham, ({ message }) => message.from.address || message.fingerprint);
    return shuffle([...senders.values()], createSeededRandom(12)).flat();
  },
};

/** The mailbox has no contacts and no lists. `model` has learned its ham, which is all that warnings depend on. */
function isListed(message: MessageExtract, score: number, model: JunkClassifier): boolean {
  const [{ authentication }, hasWarning] = [message, findWarnings(message, { model }).length > 0];
  const sender = { authentication, isAuthenticated: false, isOwnAddress: false, hasWarning };
  return assessJunk({ reason: { kind: "score" }, isHamVerdict: false, score, ...sender }) !== "spam";
}

async function measureMailbox(ham: Example[], spam: Example[]): Promise<string> {
  const plantedCount = Math.round(ham.length / 10);
  const planted = ham.slice(0, plantedCount).map(({ message }) => ({ message, label: "spam" }));
  const trainingSet = createTrainingSet<JunkLabel>([...ham.slice(plantedCount), ...planted, ...spam]);
  const scores = await scoreHeldOutJunk(assets, trainingSet);
  const model = new JunkClassifier(assets);
  for (const { message } of ham.slice(plantedCount)) model.learn(message, "ham");
  const listed = new Set(
    [...scores].flatMap(([{ message }, score]) => (message && isListed(message, score, model) ? message : [])),
  );
  const getListedRatio = (examples: Example[]) =>
    examples.filter(({ message }) => listed.has(message)).length / examples.length;
  return [planted, spam].map((examples) => formatPercent(getListedRatio(examples))).join(" / ");
}

export async function measureSecondOpinion(): Promise<string> {
  const rows = await mapSequentially(MAILBOXES.slice(0, hasAllCorpora ? undefined : 1), async ([name, set, index]) => {
    const examples = shuffle(deduplicate(await loadSet(set, index)), createSeededRandom(11));
    const ham = filterByLabel(examples, "ham").slice(0, MAX_COUNTS.ham);
    const spam = filterByLabel(examples, "spam").slice(0, MAX_COUNTS.spam);
    const cells = await mapSequentially(Object.values(PLANTINGS), (order) => measureMailbox(order(ham), spam));
    return [name, `${ham.length} / ${spam.length}`, ...cells];
  });
  return formatTable(["Planted mail listed / spam listed", "Good / spam", ...Object.keys(PLANTINGS)], rows);
}
