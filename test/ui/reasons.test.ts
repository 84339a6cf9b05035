import { expect, it } from "vitest";
import { selectReasons } from "../../src/ui/reasons.ts";

const SIGNALS = {
  "reply-diverted": 1.5,
  "false-reply": 0.6,
  "link-to-ip": 2,
  "link-domains:same": -1,
  "return-path:none": -0.8,
};
const createExplanation = (score, matchSpans = []) => ({
  score,
  contributions: [],
  matchSpans,
  signals: Object.entries(SIGNALS).map(([signal, logOdds]) => ({ signal, logOdds })),
});
const listKeys = (score, verdict) => selectReasons(createExplanation(score), verdict).map(({ key }) => key);

it("selects at most three reasons, the strongest that agree with the verdict", () => {
  expect(listKeys(9, "spam")).toEqual(["whyLikeSpam", "whyOddLinks", "whyReplyElsewhere"]);
  expect(listKeys(-9, "ham")).toEqual(["whyLikeGoodMail", "whyOwnLinks"]);
  expect(listKeys(0, "unsure")).toEqual(["whyOddLinks", "whyReplyElsewhere", "whyLikeGoodMail"]);
});

it("names the sender whose mail matched most", () => {
  const spans = [120, 300, 90].map((bitsSaved, index) => ({ label: "ham", origin: `${index}.example`, bitsSaved }));
  expect(selectReasons(createExplanation(-9, spans), "ham")[0]).toMatchObject({
    key: "whyLikeYourMail",
    sender: "1.example",
  });
});
