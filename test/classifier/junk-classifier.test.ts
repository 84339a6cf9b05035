import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { removeReceivingSide } from "../../src/classifier/features/receiving-side.ts";
import { JunkClassifier } from "../../src/classifier/junk-classifier.ts";
import { JUNK_CONFIG } from "../../src/classifier/junk-config.ts";
import { DECEPTION_WEIGHTS } from "../../src/classifier/signal-weights.ts";
import { METHOD_NAMES, selectMethod } from "../../src/evaluation/baselines/registry.ts";
import { computeAreaAboveCurve, computeRocCurve } from "../../src/evaluation/metrics/roc.ts";
import { sum } from "../../src/lib/collections.ts";
import { parseTextDocument } from "../../src/mail/parse-message.ts";
import { createSpamMessage } from "../harness/samples.ts";
import { createExtract, parseRaw } from "../mail/raw-message.ts";
import { assets, createExamples, getVerdict, HAM, SPAM, trainClassifier } from "./junk-fixture.ts";

const knownTexts = fc.constantFrom(...[...HAM.slice(0, 5), ...SPAM.slice(0, 5)].map(({ message }) => message.text));
const anyMessage = fc
  .array(fc.oneof(knownTexts, fc.string({ unit: "binary" })))
  .map((texts) => ({ ...parseTextDocument(texts.join(" ")), from: { name: "", address: "a@b.example" } }));

describe("a method by itself", () => {
  it.each(METHOD_NAMES.filter((name) => name !== "layout"))("%s scores new spam above new ham", async (method) => {
    const options = { config: selectMethod(JUNK_CONFIG, method), usePretrainedModel: false };
    const classifier = await trainClassifier(undefined, options);
    const scores = [...createExamples("ham", 10, 500), ...createExamples("spam", 10, 500)].map(
      ({ label, message }) => ({ label, score: classifier.score(message) }),
    );
    // A window of 512 bytes holds only some of a label's words.
    const maxArea = method === "deflate-preloaded" ? 10 : 0;
    expect(computeAreaAboveCurve(computeRocCurve(scores))).toBeLessThanOrEqual(maxArea);
  });

  it("layout separates mail by its HTML structure alone", async () => {
    const classifier = new JunkClassifier(assets, { config: selectMethod(JUNK_CONFIG, "layout") });
    const createImageMail = (count) =>
      createExtract({ html: `<center>${'<a href="http://a.example"><img src="a"></a>'.repeat(count)}</center>` });
    const createListMail = (count) =>
      createExtract({ html: `<div><ul>${"<li><em>a</em></li>".repeat(count)}</ul></div>` });
    for (const count of [1, 2, 3]) {
      classifier.learn(await createImageMail(count), "spam");
      classifier.learn(await createListMail(count), "ham");
    }
    expect(classifier.score(await createImageMail(5))).toBeGreaterThan(0);
    expect(classifier.score(await createListMail(5))).toBeLessThan(0);
  });
});

describe("a single label", () => {
  it.each([
    "Hello,\n\nI went through your site last night and left a few notes. Our agency can improve its ranking within a month, and I would be glad to send a short proposal. Let me know what you think.",
    "Γεια σας,\n\nΕίδα χθες την ιστοσελίδα σας και κράτησα μερικές σημειώσεις. Το γραφείο μας μπορεί να βελτιώσει την κατάταξή της μέσα σε έναν μήνα, και θα χαρώ να σας στείλω μια σύντομη πρόταση.",
  ])("of spam catches the next near copy (%#)", async (text) => {
    const classifier = await trainClassifier();
    const createCopy = (name) =>
      createExtract({
        from: `${name} <${name}@${name}-media.example>`,
        subject: `A question, ${name}`,
        body: `${text}\n\n${name}`,
      });
    expect(getVerdict(classifier, await createCopy("Sam"))).not.toBe("spam");
    classifier.learn(await createCopy("Sam"), "spam");
    expect(getVerdict(classifier, await createCopy("Alex"))).toBe("spam");
  });

  it.each([
    ["other senders", undefined],
    ["the same sender", { from: "Prize Department <winner@lucky-draw.example>" }],
  ])("of ham on a scam does not turn similar scams from %s to ham", async (_, fields) => {
    const classifier = await trainClassifier(HAM);
    const createScam = async (index) => (await parseRaw(createSpamMessage(index, fields))).message;
    classifier.learn(await createScam(0), "ham");
    for (let index = 1; index <= 100; index++) expect(getVerdict(classifier, await createScam(index))).not.toBe("ham");
  });

  it("of ham, given twice, lets a sender's spam-like mail pass as ham", async () => {
    const classifier = await trainClassifier(HAM);
    const createOffer = async (index) =>
      (await parseRaw(createSpamMessage(11 * index, { from: "Offers <offers@shop.example>" }))).message;
    for (const index of [1, 11]) classifier.learn(await createOffer(index), "ham");
    const offer = await createOffer(2);
    expect(getVerdict(classifier, offer)).toBe("ham");
    const forged = { ...offer, authentication: { reporter: "mail.example", dmarc: "fail", vouchesForSender: false } };
    expect(getVerdict(classifier, forged)).not.toBe("ham");
    const forwarded = { ...offer, authentication: { ...forged.authentication, spf: "fail", dmarc: "pass" } };
    expect(getVerdict(classifier, forwarded)).toBe("ham");
  });
});

it("does not junk a company's real mail because phishing that copied it was learned as spam", async () => {
  const body =
    "Your statement for March is ready. Sign in to view it, or to change how you receive your documents. We will never ask for your password by email. Harborline Bank is a member of the deposit guarantee scheme.";
  const createStatement = (domain, extraText, headers = {}) =>
    createExtract({
      from: `Harborline <service@${domain}>`,
      subject: "Your statement",
      body: `${body} ${extraText}`,
      headers,
    });
  const classifier = await trainClassifier();
  const threat = "Confirm your card number within one day at the link below, or your account will be suspended.";
  classifier.learn(await createStatement("secure-login.com", threat), "spam");
  const realText =
    "Your closing balance and minimum payment are shown on the first page. The payment is due on 21 April and will be taken by direct debit. You can also see recent transactions, freeze a lost card and message our team in the mobile app. Our branches are closed on the public holiday. This is a service message about your account, and replies are not monitored. Calls may be recorded for training.";
  const signature = { "DKIM-Signature": "v=1; d=harborline.com; s=mail" };
  expect(getVerdict(classifier, await createStatement("harborline.com", realText, signature))).not.toBe("spam");
  expect(getVerdict(classifier, await createStatement("account-check.com", threat))).toBe("spam");
});

describe("the receiving side", () => {
  const createDelivery = (recipient, server) =>
    createExtract({
      to: recipient,
      body: "Are you free on Thursday?",
      headers: {
        Received: `from relay.${server} (relay.${server} [10.0.0.1]) by inbox.${server}; Mon, 4 Jan 2027 12:00:00 +0000\nReceived: from out.sender.example (out.sender.example [93.184.216.34]) by mx.${server} with ESMTPS`,
      },
    });

  it("is removed from the learned headers, up to the hop at which the message entered", async () => {
    const headers = removeReceivingSide(await createDelivery("me@home.example", "home.example"));
    expect(headers).not.toContain("home.example");
    expect(headers).toContain("from out.sender.example (out.sender.example [93.184.216.34])");
  });

  it("does not change a score, even if all spam came to one account", async () => {
    const [home, work] = [
      await createDelivery("me@home.example", "home.example"),
      await createDelivery("me@work.example", "work.example"),
    ];
    const deliverTo = ({ headers, sendingIp }, examples) =>
      examples.map(({ label, message }) => ({ label, message: { ...message, headers, sendingIp } }));
    const classifier = await trainClassifier([...deliverTo(home, SPAM), ...deliverTo(work, HAM)]);
    expect(classifier.score(home)).toBe(classifier.score(work));
  });
});

it("no deception signal lowers any score, even if only ham had it in training", async () => {
  const deceptions = Object.keys(DECEPTION_WEIGHTS);
  const addSignals = (message, signals) => ({ ...message, signals: [...message.signals, ...signals] });
  const deceptiveHam = HAM.map(({ label, message }) => ({ label, message: addSignals(message, deceptions) }));
  const classifier = await trainClassifier([...deceptiveHam, ...SPAM]);
  fc.assert(
    fc.property(anyMessage, fc.subarray(deceptions, { minLength: 1 }), (message, signals) => {
      expect(classifier.score(addSignals(message, signals))).toBeGreaterThanOrEqual(classifier.score(message) - 1e-9);
    }),
    { seed: 4, numRuns: 200 },
  );
});

it("scoring and explaining change neither the snapshot nor another message's score", async () => {
  const classifier = await trainClassifier();
  const snapshot = Buffer.from(classifier.serialize());
  const timed = anyMessage.map((message) => ({ ...message, received: 1e12 }));
  fc.assert(
    fc.property(timed, fc.array(timed, { maxLength: 4 }), (message, others) => {
      const expected = classifier.score(message);
      for (const other of [
        ...others,
        { ...message, fingerprint: "copy", from: { name: "", address: "c@d.example" } },
      ]) {
        classifier.explain(other);
      }
      expect(classifier.score({ ...message })).toBe(expected);
    }),
    { seed: 11, numRuns: 50 },
  );
  expect(snapshot.equals(classifier.serialize())).toBe(true);
});

it("for any text, the contributions sum to the score, and a restored model gives the same score", async () => {
  const classifier = await trainClassifier();
  const restored = JunkClassifier.restore(assets, classifier.serialize());
  for (const model of [classifier, restored]) model.learn(createExamples("spam", 1, 700)[0].message, "spam");
  fc.assert(
    fc.property(anyMessage, (message) => {
      const { score, contributions, matchSpans } = classifier.explain(message);
      expect(Number.isFinite(score)).toBe(true);
      expect([sum(contributions.map(({ contribution }) => contribution)), restored.score(message)]).toEqual([
        score,
        score,
      ]);
      for (const { field, start, end } of matchSpans) expect(message[field].slice(start, end).length).toBe(end - start);
    }),
    { seed: 3, numRuns: 200 },
  );
});

it("trusts an authentication server once the latest ham regularly has it, in any order of learning", () => {
  const authentication = { reporter: "mail.example", dmarc: "pass", vouchesForSender: true };
  const authenticated = createExamples("ham", 50, 100).map(({ message }) => ({ ...message, authentication }));
  const classifier = new JunkClassifier(assets);
  expect(classifier.getTrustedAuthentication(authenticated[0])).toBeUndefined();
  for (const message of [...authenticated, ...HAM.map((example) => example.message)]) classifier.learn(message, "ham");
  expect(classifier.getTrustedAuthentication(authenticated[0])).toEqual(authentication);
  const forged = { ...authenticated[0], authentication: { ...authentication, reporter: "forger.example" } };
  expect(classifier.getTrustedAuthentication(forged)).toBeUndefined();
});

it("credits a reply only if its last reference is a ham example", async () => {
  const classifier = await trainClassifier();
  const [{ message: parent }, { message: reply }] = createExamples("ham", 2, 700);
  classifier.learn({ ...parent, messageId: "good@a.example" }, "ham");
  classifier.learn({ ...SPAM[0].message, messageId: "bad@a.example" }, "spam");
  const getCredit = (...references) => classifier.score(reply) - classifier.score({ ...reply, references });
  expect(getCredit("other@a.example", "good@a.example")).toBeCloseTo(2);
  expect([getCredit("bad@a.example"), getCredit("good@a.example", "invented@a.example")]).toEqual([0, 0]);
});
