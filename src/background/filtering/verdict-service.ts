import { computeSecureHash } from "../../lib/hash.ts";
import { IdentityIndex } from "../../mail/identity/identity-index.ts";
import { matchRules } from "../../policy/keyword-rules.ts";
import { JUNK_LABEL_SET_ID } from "../../policy/label-sets.ts";
import { matchLists } from "../../policy/lists/matcher.ts";
import { getProvisionalKey, getUserLabel } from "../../policy/message-state/record.ts";
import type { Decision } from "../../policy/message-state/types.ts";
import { getAccountMode } from "../../policy/settings.ts";
import {
  applyWarnings,
  decideVerdict,
  findHoldReason,
  isSenderPlausible,
  type SenderInfo,
} from "../../policy/verdict.ts";
import type { WarningContext } from "../../policy/warnings/context.ts";
import { findWarnings } from "../../policy/warnings/find-warnings.ts";
import type { Dependencies } from "../services.ts";
import type { CategoryPrediction, ScoreResult } from "../training/scoring-service.ts";
import type { ParsedCopy } from "./message-loader.ts";

export interface VerdictResult {
  copy: ParsedCopy;
  decision: Decision;
  /** Spam by its score, from a sender with ham examples and no spam example. */
  isKnownSenderSpam: boolean;
  /** False while the junk model is being rebuilt, as the message may then be spam. */
  mayMoveToCategory: boolean;
}

/** `isUserRequest`: the user asked for the verdict, so the account's mode does not prevent a move. */
export interface VerdictOptions {
  isUserRequest: boolean;
}

/** Gathers the inputs of policy/verdict.ts. It has no side effects, so the dry run and the popup use it too. */
export class VerdictService {
  constructor(
    private readonly services: Dependencies<
      "mailClient" | "recordStore" | "settingsService" | "scoringService" | "outbox" | "contactIndex" | "sentMailIndex"
    >,
  ) {}

  async computeVerdicts(copies: readonly ParsedCopy[], { isUserRequest }: VerdictOptions): Promise<VerdictResult[]> {
    if (copies.length === 0) return [];
    const { mailClient, settingsService, scoringService, contactIndex, sentMailIndex } = this.services;
    const [settings, scoreResults, ownIdentities, contactSets, sentMail] = await Promise.all([
      settingsService.getSettings(),
      scoringService.scoreMessages(copies.map(({ message }) => message)),
      mailClient.listOwnIdentities(),
      contactIndex.getContacts(),
      sentMailIndex.getIndex(),
    ]);
    const hasKnownAddresses =
      contactSets.contacts.size + contactSets.collected.size + sentMail.recipientHashes.size > 0;
    const { model } = await scoringService.getJunkModel();
    const warningContext: WarningContext = {
      model,
      contacts: contactSets.identities,
      ownIdentities: IdentityIndex.fromAddresses(ownIdentities),
      confirmationKeys: settings.confirmedSenders,
    };

    const hasUnsureFolder = settings.folderRoles.some(({ role }) => role === "unsure");
    const computeVerdict = async (copy: ParsedCopy, scored: ScoreResult): Promise<VerdictResult> => {
      const { message, header, record } = copy;
      const { address } = message.from;
      const addressHash = hasKnownAddresses ? computeSecureHash(address) : "";
      const sender: SenderInfo = {
        isOwnAddress: ownIdentities.some((identity) => identity.address === address),
        // A forged failure would only harm the forger, so the reporting server need not be trusted.
        failsDmarc: message.authentication?.dmarc === "fail",
        isContact: settings.trustContacts && contactSets.contacts.has(addressHash),
        isCorrespondent:
          settings.trustCorrespondents &&
          (sentMail.recipientHashes.has(addressHash) || contactSets.collected.has(addressHash)),
      };
      const listMatch = matchLists(settings, { address, ip: message.sendingIp });
      const isReplyToOwnMessage = () =>
        message.references.some((id) => sentMail.messageIdHashes.has(computeSecureHash(id)));
      const isFamiliarAddress =
        sender.isOwnAddress || sender.isContact || sender.isCorrespondent || listMatch?.list === "allow";
      const warnings = findWarnings(message, { ...warningContext, isFamiliarAddress, isReplyToOwnMessage });
      const decisionWithoutWarnings = decideVerdict({
        userLabel: getUserLabel(record) ?? scored.userLabel,
        listMatch,
        rule: matchRules(settings.rules, message),
        sender,
        scored,
      });
      const decision = applyWarnings(decisionWithoutWarnings, warnings);
      const { modelHold } = scored;
      const mayMove = isUserRequest || getAccountMode(settings, header.folder.accountId) === "move";
      if (decision.verdict === "ham" || (decision.verdict === "unsure" && !hasUnsureFolder)) {
        return { copy, decision, isKnownSenderSpam: false, mayMoveToCategory: mayMove && modelHold !== "rebuilding" };
      }

      const history = await scoringService.getSenderHistory(address);
      const hold = findHoldReason(decision, sender, {
        isStarred: header.flagged,
        isReplyToOwnMessage: isReplyToOwnMessage(),
        isAuthenticated: scored.authentication?.vouchesForSender === true,
        reusesMessageId: history.hamCount > 0 && (await this.reusesHamMessageId(copy)),
        history,
        modelHold,
        mayMove,
      });
      // What keeps spam out of the junk folder also keeps unsure mail out of the unsure folder.
      if (decision.verdict === "unsure") return { copy, decision, isKnownSenderSpam: false, mayMoveToCategory: !hold };
      const isKnownSender = history.hamCount > 0 && history.spamCount === 0 && isSenderPlausible(sender);
      const isKnownSenderSpam = isKnownSender && decision.reason.kind === "score";
      return { copy, decision: { ...decision, hold }, isKnownSenderSpam, mayMoveToCategory: false };
    };
    return Promise.all(copies.map((copy, index) => computeVerdict(copy, scoreResults[index] as ScoreResult)));
  }

  /** A user label that still waits in the outbox takes precedence over the model. */
  async predictCategories(copies: readonly ParsedCopy[]): Promise<CategoryPrediction[][]> {
    const { settingsService, scoringService, outbox } = this.services;
    if ((await settingsService.getSettings()).categorySets.length === 0) return [];
    const storedTasks = await outbox.getTasks();
    const inputs = copies.map(({ message, state }) => {
      const entries = [getProvisionalKey(state.identity.headerKey), message.fingerprint]
        .flatMap((key) => storedTasks.get(key) ?? [])
        .sort((a, b) => a.createdAt - b.createdAt)
        .flatMap(({ action }) =>
          action.type === "train" && action.labelSetId !== JUNK_LABEL_SET_ID ? [[action.labelSetId, action.label]] : [],
        );
      return { message, pendingLabels: Object.fromEntries(entries) };
    });
    return scoringService.predictCategories(inputs);
  }

  private async reusesHamMessageId({ header, message }: ParsedCopy): Promise<boolean> {
    const records = await this.services.recordStore.findByMessageId(header.headerMessageId);
    return records.some((record) => record.fingerprint !== message.fingerprint && getUserLabel(record) === "ham");
  }
}
