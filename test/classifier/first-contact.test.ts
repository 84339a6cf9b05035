// Mail from unknown senders, after mailboxes that have nothing like it. The test messages are model-written, and
// neither the pretrained model nor the preloaded dictionaries contain them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { getNpmCorpusDirectory } from "../../bench/corpora.ts";
import { filterByLabel } from "../../bench/sets.ts";
import { getValidationHam } from "../../src/classifier/validation-set.ts";
import { loadExamples } from "../../src/cli/example-loader.ts";
import { readSamples } from "../../tools/build/dictionaries/samples.ts";
import { parseFixture, parseRaw } from "../mail/raw-message.ts";
import { assets, getVerdict, trainClassifier } from "./junk-fixture.ts";

const corpus = await loadExamples(join(getNpmCorpusDirectory(), "index"));
const samples = await readSamples("test/fixtures/first-contact");
const isUncoveredSpam = ({ label, language }) => label === "spam" && ["el", "tr"].includes(language);
const unknownHam = filterByLabel(samples, "ham");
const unknownSpam = filterByLabel(samples, "spam").filter((sample) => !isUncoveredSpam(sample));

const hasSignal = ({ message }, signal) => message?.signals.includes(signal);
const listMail = filterByLabel(corpus, "ham")
  .filter((example) => hasSignal(example, "list"))
  .slice(-400);
const spam = filterByLabel(corpus, "spam");
const htmlSpam = spam.filter((example) => hasSignal(example, "body:html")).slice(-300);

describe.each([
  ["no example", [], 0.9],
  ["list mail and no spam", listMail, 0.9],
  ["plain list mail and HTML spam", [...listMail, ...htmlSpam], 0.85],
  [
    "English ham, and spam in Greek and Turkish too",
    [...listMail, ...spam.slice(-200), ...samples.filter(isUncoveredSpam)],
    0.75,
  ],
])("after %s", async (_, examples, minSpamRate) => {
  const classifier = await trainClassifier(examples);
  const filterByVerdict = (items, verdict) =>
    items.filter(({ message }) => getVerdict(classifier, message) === verdict);

  it("junks under 1% of the ham in any language, and tags at most a third as unsure", () => {
    expect(filterByVerdict(unknownHam, "spam").length).toBeLessThan(unknownHam.length / 100);
    expect(filterByVerdict(unknownHam, "unsure").length).toBeLessThanOrEqual(unknownHam.length / 3);
  });

  it(`junks at least ${minSpamRate} of the spam`, () => {
    expect(filterByVerdict(unknownSpam, "spam").length / unknownSpam.length).toBeGreaterThanOrEqual(minSpamRate);
  });

  it.each(["pdf-callback", "ics-callback", "svg-phish", "paypal-relay", "cold-followup", "fake-bounce"])(
    "does not pass %s as ham",
    async (name) => expect(getVerdict(classifier, (await parseFixture(name)).message)).not.toBe("ham"),
  );

  it("junks none of the messages in fixtures/not-spam", async () => {
    const directory = "test/fixtures/not-spam";
    for (const name of readdirSync(directory)) {
      const { message } = await parseRaw(readFileSync(join(directory, name), "latin1"));
      expect(getVerdict(classifier, message), name).not.toBe("spam");
    }
  });
});

it("the preloaded dictionaries contain neither the test messages nor the validation ham", () => {
  const preloaded = Object.values(JSON.parse(assets.preloaded)).flatMap(Object.values).flat().join("");
  const heldOut = [...samples.map(({ message }) => message), ...getValidationHam(assets)];
  expect(heldOut.filter(({ subject, text }) => preloaded.includes(`${subject}\n${text}`))).toEqual([]);
});
