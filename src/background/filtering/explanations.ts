import type { JunkClassifier } from "../../classifier/junk-classifier.ts";
import { detectLanguage, UNKNOWN_LANGUAGE } from "../../classifier/language-detector.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import { getAuthenticationOutcome } from "../../mail/identity/provenance.ts";
import type { Decision } from "../../policy/message-state/types.ts";
import type { Warning } from "../../policy/warnings/warning.ts";
import type { Explanation } from "../../protocol/filtering.ts";
import type { Dependencies } from "../services.ts";
import { isParsed, type MessageCopy, type ParsedCopy } from "./message-loader.ts";
import { createLogEntry } from "./record-queries.ts";

/** Returns the decision that was made about `copy`, on this computer or elsewhere. */
export function getPastDecision({ record, state }: MessageCopy): Decision | undefined {
  if (record?.decision?.reason.kind === "user") return record.decision;
  if (state.statusTag === "userHam") return { verdict: "ham", reason: { kind: "user" } };
  const isJunked = state.folder.kind === "junk" || state.junk || state.statusTag === "autoJunked";
  if (isJunked && record?.decision?.verdict !== "spam") return { verdict: "spam", reason: { kind: "external" } };
  return record?.decision;
}

/** Returns the past decision, or else the one that `copy` would get now. */
export async function getDecision(
  { verdictService }: Dependencies<"verdictService">,
  copy: MessageCopy,
): Promise<Decision | undefined> {
  const pastDecision = getPastDecision(copy);
  if (pastDecision || !isParsed(copy)) return pastDecision;
  const [result] = await verdictService.computeVerdicts([copy], { isUserRequest: true });
  return result && { ...result.decision, hold: result.decision.verdict === "spam" ? "notNewMail" : undefined };
}

/** Returns the stored warnings. Mail that another filter took for spam was never checked, so it is checked now. */
export async function listWarnings(services: Dependencies<"verdictService">, copy: ParsedCopy): Promise<Warning[]> {
  const pastDecision = getPastDecision(copy);
  if (pastDecision && pastDecision.reason.kind !== "external") return pastDecision.warnings ?? [];
  const [result] = await services.verdictService.computeVerdicts([copy], { isUserRequest: true });
  return result?.decision.warnings ?? [];
}

/** A sender could forge a pass where the receiving server writes no result, but gains nothing by forging a failure. */
function getAuthenticationStatus(model: JunkClassifier, message: MessageExtract): Explanation["authentication"] {
  const outcome = getAuthenticationOutcome(message) ?? "unknown";
  return outcome === "passed" && !model.getTrustedAuthentication(message) ? "unknown" : outcome;
}

/** Returns undefined if the message no longer exists. */
export async function explainMessage(
  services: Dependencies<"getAssets" | "scoringService" | "messageLoader" | "verdictService">,
  messageId: number,
): Promise<Explanation | undefined> {
  services.scoringService.preloadModel();
  const [copy] = await services.messageLoader.loadCopiesById([messageId]);
  return copy && explainCopy(services, copy);
}

export async function explainCopy(
  services: Parameters<typeof explainMessage>[0],
  copy: MessageCopy,
): Promise<Explanation> {
  const { scoringService, verdictService, getAssets } = services;
  const decision = await getDecision(services, copy);
  const entry = copy.record && createLogEntry(copy.record);
  const summary: Explanation = {
    verdict: decision?.verdict,
    reason: decision?.reason ?? { kind: "notScored", cause: copy.parseFailure ?? "unavailable" },
    hold: decision?.hold,
    entry,
    canUndo: entry?.move?.undone === false,
    categories: [],
  };
  if (!isParsed(copy)) return summary;

  const { message } = copy;
  const [{ model }, [predictions = []], assets] = await Promise.all([
    scoringService.getJunkModel(),
    verdictService.predictCategories([copy]),
    getAssets(),
  ]);
  const language = detectLanguage(assets, message);
  return {
    ...summary,
    message,
    warnings: await listWarnings(services, copy),
    authentication: getAuthenticationStatus(model, message),
    scoreExplanation: model.explain(message),
    language: language === UNKNOWN_LANGUAGE ? undefined : language,
    categories: predictions.map(({ set, category, runnerUp }) => ({
      set: set.name,
      category: category?.name,
      runnerUp: runnerUp?.name,
    })),
  };
}
