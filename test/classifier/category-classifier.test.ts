import { expect, it } from "vitest";
import { CategoryClassifier } from "../../src/classifier/category-classifier.ts";
import { detectLanguage } from "../../src/classifier/language-detector.ts";
import { trainCategoryClassifier } from "../../src/classifier/training/train.ts";
import { loadNodeAssets } from "../../src/cli/assets.ts";
import { createTrainingSet } from "../../src/evaluation/dataset.ts";
import { parseTextDocument } from "../../src/mail/parse-message.ts";
import { createTopicMessage } from "../harness/samples.ts";

const assets = await loadNodeAssets();
const createTopicExtract = (topic, number) =>
  parseTextDocument(createTopicMessage(topic, number).split("\n\n").slice(1).join(" "));

it("predicts a learned topic and rejects an unseen one, also after a restore", async () => {
  const examples = ["receipts", "travel"].flatMap((label) =>
    Array.from({ length: 20 }, (_, number) => ({ label, message: createTopicExtract(label, number) })),
  );
  const trained = await trainCategoryClassifier(assets, createTrainingSet(examples));
  for (const classifier of [trained, CategoryClassifier.restore(assets, trained.serialize())]) {
    expect(classifier.predict(createTopicExtract("travel", 30))).toMatchObject({
      isAboveThreshold: true,
      ranking: [{ label: "travel" }, { label: "receipts" }],
    });
    expect(classifier.predict(createTopicExtract("sport", 30)).isAboveThreshold).toBe(false);
  }
});

it.each([
  ["en", "Could we move the meeting to Thursday afternoon?"],
  ["pt", "Podemos passar a reunião para quinta-feira à tarde? Não estou em casa."],
  ["es", "¿Podemos pasar la reunión al jueves por la tarde? No estoy en casa."],
  ["de", "Können wir das Treffen auf Donnerstag verschieben?"],
  ["fr", "Pouvons-nous déplacer la réunion à jeudi après-midi ?"],
  ["ru", "Можно ли перенести встречу на четверг, если это вам удобно?"],
  ["zh", "我们可以把会议改到星期四下午吗？我那天不在家。"],
  ["unknown", "12:30 https://example.org/the/of/and"],
])("the language is %s in “%s”", (code, text) => expect(detectLanguage(assets, { subject: "", text })).toBe(code));
