import { computeSecureHash } from "../../lib/hash.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { matchLists } from "../../policy/lists/matcher.ts";
import type { MailEvent } from "../../policy/message-state/types.ts";
import { assessJunk, isJunkedByOthers } from "../../policy/second-opinion.ts";
import { getAccountMode } from "../../policy/settings.ts";
import type { Example } from "../../storage/example.ts";
import type { Dependencies } from "../services.ts";
import type { CopyEvent } from "./event-batch.ts";
import { getEntryKey } from "./folder-indexes.ts";
import { isParsed, type MessageCopy } from "./message-loader.ts";

export function isInferredSpam(example: Example | undefined): example is Example {
  return example?.label === "spam" && !example.isUserLabel;
}

/** Lists the mail in a junk folder that looks like ham, unlearns it, and rescues it if the user has chosen that. */
export class JunkAssessor {
  constructor(
    private readonly services: Dependencies<
      | "mailClient"
      | "exampleStore"
      | "settingsService"
      | "folderService"
      | "exampleService"
      | "scoringService"
      | "eventProcessor"
      | "contactIndex"
      | "sentMailIndex"
      | "verdictService"
    >,
  ) {}

  /** Returns a test of whether mail from an address may be ham whatever its score. */
  async createTrustTest(): Promise<(address: string) => boolean> {
    const { settingsService, contactIndex, sentMailIndex } = this.services;
    const [settings, { contacts, collected }, { recipientHashes }] = await Promise.all([
      settingsService.getSettings(),
      contactIndex.getContacts(),
      sentMailIndex.getIndex(),
    ]);
    return (address) => {
      const hash = computeSecureHash(address);
      return (
        [contacts, collected, recipientHashes].some((hashes) => hashes.has(hash)) ||
        matchLists(settings, { address }) !== undefined
      );
    };
  }

  /** `heldOutScores` replace the scores of the messages that the model has learned. Must run in the event queue. */
  async assessCopies(copies: readonly MessageCopy[], heldOutScores: ReadonlyMap<string, number>): Promise<void> {
    const { mailClient, exampleStore, settingsService, folderService, scoringService, verdictService } = this.services;
    const candidates = copies.filter(isParsed).filter(({ record, state }) => isJunkedByOthers(record, state.statusTag));
    if (candidates.length === 0) return;
    const [results, examples, settings, ownAddresses, { model }] = await Promise.all([
      verdictService.computeVerdicts(candidates, { isUserRequest: true }),
      exampleStore.getExamples(
        JUNK_LABEL_SET_ID,
        candidates.map(({ message }) => message),
      ),
      settingsService.getSettings(),
      mailClient.listOwnAddresses(),
      scoringService.getJunkModel(),
    ]);
    const events: CopyEvent[] = [];
    const unlearned = new Map<string, []>();
    for (const [index, { copy, decision }] of results.entries()) {
      const { message, header, record, state } = copy;
      const score = record?.secondOpinion?.score ?? heldOutScores.get(message.fingerprint) ?? decision.score ?? 0;
      const assessment = assessJunk({
        reason: decision.reason,
        isHamVerdict: decision.verdict === "ham",
        score,
        authentication: message.authentication,
        isAuthenticated: model.getTrustedAuthentication(message)?.vouchesForSender === true,
        isOwnAddress: ownAddresses.includes(message.from.address),
        hasWarning: decision.warnings !== undefined,
      });
      if (assessment === "spam") {
        if (record?.secondOpinion) events.push({ copy, event: { kind: "assessed" } });
        continue;
      }
      if (isInferredSpam(examples[index])) unlearned.set(message.fingerprint, []);
      const mayRescue = settings.rescueTrustedSenders && getAccountMode(settings, state.accountId) === "move";
      const inbox = assessment === "rescuable" && mayRescue && (await folderService.findInbox(state.accountId));
      const event: MailEvent = {
        kind: "assessed",
        opinion: { reason: decision.reason, score, entryKey: getEntryKey(header) },
        // `findInbox` falls back to another account's.
        rescueTo:
          inbox && (await mailClient.getFolder(inbox.folderId))?.accountId === state.accountId ? inbox : undefined,
      };
      events.push({ copy, event });
    }
    // In this order, a crash in between leaves a message that is not learned, and the scan is repeated.
    await this.services.exampleService.resetExamples(unlearned, JUNK_LABEL_SET_ID);
    if (events.length > 0) await this.services.eventProcessor.processEvents(events);
  }
}
