// Records hold no text of a message, so a row's name, snippet and reasons are read when it is shown.
import type { MatchSpan } from "../../classifier/types.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import type { RowDetails } from "../../protocol/review.ts";
import type { Dependencies } from "../services.ts";
import { explainCopy } from "./explanations.ts";
import { requestAnyDeliveries } from "./message-locator.ts";

const MAX_SNIPPET_LENGTH = 160;
const PASSAGE_LENGTH = { min: 12, max: 60 };

const collapseWhitespace = (text: string): string => text.replace(/\s+/g, " ").trim();
const truncate = (text: string, maxLength: number): string =>
  text.length > maxLength ? `${text.slice(0, maxLength).replace(/ \S*$|\p{Surrogate}$/u, "")}…` : text;

function selectPassages(message: MessageExtract, matchSpans: readonly MatchSpan[]): RowDetails["passages"] {
  const passages: RowDetails["passages"] = {};
  for (const { label, field, start, end } of matchSpans.toSorted((a, b) => b.bitsSaved - a.bitsSaved)) {
    const passage = collapseWhitespace(message[field].slice(start, end));
    if (passage.length >= PASSAGE_LENGTH.min) passages[label] ??= truncate(passage, PASSAGE_LENGTH.max);
  }
  return passages;
}

export async function getRowDetails(
  services: Parameters<typeof explainCopy>[0] & Dependencies<"recordStore" | "messageLocator">,
  fingerprints: readonly string[],
): Promise<Record<string, RowDetails>> {
  const records = await services.recordStore.getByFingerprints(fingerprints);
  const requests = records.flatMap((record) => requestAnyDeliveries(record).slice(-1));
  const details: Record<string, RowDetails> = {};
  for (const [{ record }, copy] of await services.messageLocator.locateCopies(requests)) {
    const { message, scoreExplanation, warnings = [] } = await explainCopy(services, copy);
    if (!message) continue;
    details[record.fingerprint] = {
      senderName: message.from.name,
      snippet: truncate(collapseWhitespace(message.text), MAX_SNIPPET_LENGTH),
      warnings,
      scoreExplanation,
      passages: selectPassages(message, scoreExplanation?.matchSpans ?? []),
    };
  }
  return details;
}
