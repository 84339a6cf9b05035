import { detectLanguage, UNKNOWN_LANGUAGE } from "../../classifier/language-detector.ts";
import { groupBy } from "../../lib/collections.ts";
import { addBreakerEvents, isBreakerTripped } from "../../policy/circuit-breaker.ts";
import type { Disposition, FolderRef } from "../../policy/message-state/types.ts";
import { getLanguageTag } from "../../policy/tags.ts";
import type { Dependencies } from "../services.ts";
import type { MessageCopy, ParsedCopy } from "./message-loader.ts";
import type { VerdictOptions, VerdictResult } from "./verdict-service.ts";

/** A dry run must not create a junk folder. */
export const PLACEHOLDER_JUNK_FOLDER: FolderRef = { folderId: "", kind: "junk" };

/** Adds a destination and tags to each verdict, and creates the folders and tags that are missing. */
export class DispositionService {
  constructor(
    private readonly services: Dependencies<
      | "clock"
      | "mailClient"
      | "ui"
      | "getAssets"
      | "stateStore"
      | "failureLog"
      | "settingsService"
      | "folderService"
      | "verdictService"
      | "categoryRouter"
    >,
  ) {}

  async computeDispositions(
    copies: readonly ParsedCopy[],
    options: VerdictOptions & { isDryRun?: boolean },
  ): Promise<Map<MessageCopy, Disposition>> {
    const { folderService, verdictService, categoryRouter } = this.services;
    const results = await verdictService.computeVerdicts(copies, options);
    if (!options.isUserRequest) await this.applyCircuitBreaker(results);
    const dispositions = new Map<MessageCopy, Disposition>(results.map(({ copy, decision }) => [copy, { decision }]));

    const spamResults = results.filter(({ decision }) => decision.verdict === "spam" && !decision.hold);
    for (const [accountId, group] of groupBy(spamResults, ({ copy }) => copy.state.accountId)) {
      const destination = options.isDryRun ? PLACEHOLDER_JUNK_FOLDER : await folderService.ensureJunkFolder(accountId);
      if (!destination) await this.services.failureLog.report("junkMoveFailed", accountId);
      for (const { copy, decision } of group) dispositions.set(copy, { decision, destination });
    }

    const unsureResults = results.filter(
      ({ copy, decision, mayMoveToCategory }) =>
        decision.verdict === "unsure" && mayMoveToCategory && !copy.header.flagged,
    );
    for (const [accountId, group] of groupBy(unsureResults, ({ copy }) => copy.state.accountId)) {
      const destination = await folderService.findUnsureFolder(accountId);
      for (const { copy, decision } of group) dispositions.set(copy, { decision, destination });
    }

    const routes = await categoryRouter.computeRoutes(results);
    for (const { copy, decision } of results) {
      const route = routes.get(copy);
      if (!route) continue;
      const tags = [...route.tags, ...(options.isDryRun ? [] : await this.getLanguageTags(copy))];
      dispositions.set(copy, { decision, tags, destination: route.destination });
    }
    return dispositions;
  }

  resetCircuitBreaker(): Promise<void> {
    return this.services.stateStore.delete("breakerEvents");
  }

  /** Sets the hold reason on `results` if the breaker has tripped. */
  private async applyCircuitBreaker(results: readonly VerdictResult[]): Promise<void> {
    const { clock, stateStore, ui } = this.services;
    const triggers = results.filter(({ isKnownSenderSpam }) => isKnownSenderSpam);
    if (triggers.length === 0) return;
    const senders = triggers.map(({ copy }) => copy.message.from.address);
    const events = addBreakerEvents((await stateStore.get("breakerEvents")) ?? [], senders, clock.now());
    await stateStore.put("breakerEvents", events);
    const newlyHeld = isBreakerTripped(events) ? triggers.filter(({ decision }) => !decision.hold) : [];
    for (const { decision } of newlyHeld) decision.hold = "circuitBreaker";
    if (newlyHeld.length > 0) ui.notify("circuitBreaker");
  }

  private async getLanguageTags({ message }: ParsedCopy): Promise<string[]> {
    const { settingsService, mailClient, getAssets } = this.services;
    if (!(await settingsService.getSettings()).tagLanguage) return [];
    const languageCode = detectLanguage(await getAssets(), message);
    if (languageCode === UNKNOWN_LANGUAGE) return [];
    await mailClient.ensureLanguageTag(languageCode);
    return [getLanguageTag(languageCode)];
  }
}
