import { sum } from "../../lib/collections.ts";
import type { BannerVerdict } from "../../protocol/filtering.ts";
import type { ProcessResult } from "../filtering/event-processor.ts";
import { getDecision, getPastDecision } from "../filtering/explanations.ts";
import { isIncoming, type MessageCopy } from "../filtering/message-loader.ts";
import type { Dependencies } from "../services.ts";

/** The verdict badge and banner of the displayed message, and the review count on the toolbar button. */
export class Badges {
  /** The latest update that is in progress, by tab id. */
  private readonly latestUpdates = new Map<number | undefined, symbol>();

  constructor(
    private readonly services: Dependencies<
      "ui" | "failureLog" | "recordStore" | "messageLoader" | "eventProcessor" | "junkScanner" | "verdictService"
    >,
  ) {
    services.eventProcessor.onProcessed((results) => this.refresh(results).catch(console.warn));
    services.junkScanner.onScanned(() => this.updateReviewBadge());
    services.failureLog.onChanged(() => this.updateReviewBadge());
  }

  async updateVerdictBadge(tabId: number | undefined): Promise<void> {
    const token = Symbol();
    this.latestUpdates.set(tabId, token);
    const copy = await this.loadDisplayedCopy(tabId);
    const decision = copy && isIncoming(copy) ? await getDecision(this.services, copy) : undefined;
    // The tab may have displayed another message while this one was read.
    if (this.latestUpdates.get(tabId) !== token) return;
    this.latestUpdates.delete(tabId);
    await this.services.ui.setVerdictBadge(tabId, decision?.verdict);
  }

  /** Mail that was never classified gets no banner. */
  async getBannerVerdict(tabId: number | undefined): Promise<BannerVerdict | undefined> {
    const copy = await this.loadDisplayedCopy(tabId);
    const decision = copy && getPastDecision(copy);
    return decision && { messageId: copy.header.id, hasJunkFlag: copy.state.junk, ...decision };
  }

  async updateReviewBadge(): Promise<void> {
    const { recordStore, ui, failureLog } = this.services;
    if ((await failureLog.listLasting()).length > 0) return ui.setReviewBadge("failure");
    const counts = await Promise.all([
      recordStore.countByIndexKey(["lowConfidence"]),
      recordStore.countByIndexKey(["breakerHeld"]),
      recordStore.countProbableHam(),
    ]);
    await ui.setReviewBadge(sum(counts));
  }

  private async refresh(results: readonly ProcessResult[]): Promise<void> {
    if (!results.some(({ hasDecisionChanged }) => hasDecisionChanged)) return;
    await this.updateReviewBadge();
    if (!results.some(({ userLabel }) => userLabel)) return;
    await Promise.all(
      (await this.services.ui.listActiveMessageTabIds()).map((tabId) => this.updateVerdictBadge(tabId)),
    );
  }

  private async loadDisplayedCopy(tabId: number | undefined): Promise<MessageCopy | undefined> {
    const header = await this.services.ui.getDisplayedMessage(tabId);
    return header && (await this.services.messageLoader.loadCopies([header]))[0];
  }
}
