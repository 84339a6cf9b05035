import { translate } from "../i18n/translate.ts";
import { isPublicProvider } from "../policy/lists/public-providers.ts";
import type { Requests } from "../protocol/requests.ts";
import { deleteAllData, deleteMessageData } from "./filtering/data-deletion.ts";
import { explainMessage } from "./filtering/explanations.ts";
import { findMessage } from "./filtering/message-finder.ts";
import { getFilterStatus, listLogEntries } from "./filtering/record-queries.ts";
import { revertReviewCommand, runReviewCommand } from "./filtering/review-commands.ts";
import { getRowDetails } from "./filtering/row-details.ts";
import { listFolderViews } from "./folder-views.ts";
import type { Services } from "./services.ts";
import { applyFolderSettings } from "./training/example-cleanup.ts";
import { importData } from "./training/jobs/import-data.ts";
import { retrain } from "./training/jobs/retrain.ts";
import { listNoiseCandidates } from "./training/noise-candidates.ts";
import { disableSorting, enableSorting, getSortingOverview, setSortingModes } from "./training/sorting-requests.ts";
import { getTrainingStatus } from "./training/training-status.ts";

type Response<Name extends keyof Requests> = ReturnType<Requests[Name]>;

type RequestHandlers = {
  [Name in keyof Requests]: (
    params: Parameters<Requests[Name]>[0],
    senderTabId: number | undefined,
  ) => [Response<Name>] extends [undefined] ? Promise<void> : Promise<Response<Name>>;
};

/** These change the review count without an event. */
const REVIEW_CHANGING_REQUESTS: (keyof Requests)[] = [
  "markReviewed",
  "revertReviewCommand",
  "resolveBreaker",
  "deleteMessageData",
  "deleteAllData",
  "runMaintenance",
];

/** Returns the function that handles what `sendRequest` sends. */
export function createRequestHandler(services: Services) {
  const handlers = createHandlers(services);
  return ({ name, params }: { name: keyof Requests; params?: unknown }, senderTabId?: number): Promise<unknown> =>
    services.eventPage.withKeepAlive(async () => {
      const response = await handlers[name](params as never, senderTabId);
      if (REVIEW_CHANGING_REQUESTS.includes(name)) await services.badges.updateReviewBadge();
      return response;
    });
}

function createHandlers(services: Services): RequestHandlers {
  const { eventQueue, eventProcessor, userCommands, dryRunService, jobRunner, settingsService, exampleService } =
    services;
  return {
    getDisplayedVerdict: (_, senderTabId) => services.badges.getBannerVerdict(senderTabId),

    listFolders: () => listFolderViews(services),
    getAttentionItems: async () => ({
      failures: await services.failureLog.listLasting(),
      builtInFilter: await services.stateStore.get("builtInFilter"),
    }),
    dismissFailure: ({ kind, subject }) => services.failureLog.dismiss(kind, subject),
    dismissBuiltInFilter: () => services.updateMonitor.dismissBuiltInFilter(),
    getFilterStatus: () => getFilterStatus(services),
    listLogEntries: (params) => listLogEntries(services, params),
    markReviewed: ({ fingerprints }) => eventQueue.add(() => eventProcessor.markReviewed(fingerprints)),
    correctMessages: (params) => userCommands.correctMessages(params),
    undoMoves: (params) => userCommands.undoMoves(params),
    confirmSender: ({ messageId }) => services.senderConfirmations.confirmSender(messageId),
    runReviewCommand: (command) => runReviewCommand(services, command),
    revertReviewCommand: ({ undoPoints }) => revertReviewCommand(services, undoPoints),
    getRowDetails: ({ fingerprints }) => getRowDetails(services, fingerprints),
    async explainMessage({ messageId }) {
      const explanation = await explainMessage(services, messageId);
      if (!explanation) throw new Error(translate("messageNotFound"));
      return explanation;
    },
    runMaintenance: () => services.reconciler.runPeriodicMaintenance(),
    async showMessage({ fingerprint }) {
      const header = await findMessage(services, fingerprint);
      if (header) await services.ui.openMessage(header.id);
      return { found: header !== undefined };
    },
    addSenderToList: (params) => userCommands.addSenderToList(params),
    filterPublicProviders: async ({ entries }) => entries.filter(isPublicProvider),
    getDryRun: () => dryRunService.getDryRun(),
    startDryRun: ({ folderId }) => dryRunService.startDryRun(folderId),
    endDryRun: (params) => dryRunService.endDryRun(params),
    resolveBreaker: (params) => userCommands.resolveBreaker(params),

    getSortingOverview: () => getSortingOverview(services),
    enableSorting: (params) => enableSorting(services, params),
    disableSorting: (params) => disableSorting(services, params),
    setSortingModes: (params) => setSortingModes(services, params),
    suggestFolders: ({ messageIds }) => services.filingCommands.suggestFolders(messageIds),
    fileMessages: ({ messageIds, folderId }) => services.filingCommands.fileMessages(messageIds, folderId),

    getTrainingStatus: () => getTrainingStatus(services),
    getSettings: () => settingsService.getSettings(),
    async updateSettings(changes) {
      const previous = await settingsService.getSettings();
      const settings = await settingsService.updateSettings(() => changes);
      applyFolderSettings(services, previous, changes).catch(jobRunner.reportError);
      if (changes.rescueTrustedSenders) services.junkScanner.rescan().catch(console.error);
      services.categorySync.syncCategories().catch(jobRunner.reportError);
      return settings;
    },
    async retrain(params) {
      retrain(services, params).catch(jobRunner.reportError);
    },
    async cancelTraining() {
      const isInitialTraining = jobRunner.progress?.kind === "initialTraining";
      jobRunner.cancelJobs("initialTraining", "retrain", "categories");
      if (isInitialTraining) await services.initialTraining.dismiss();
    },
    getValidationScores: async () => (await services.stateStore.get("validation"))?.scores ?? { spam: [], ham: [] },
    listNoiseCandidates: () => listNoiseCandidates(services),
    relabelExamples: ({ fingerprints, label }) => exampleService.relabelExamples(fingerprints, label),
    deleteMessageData: ({ fingerprints }) => deleteMessageData(services, fingerprints),
    deleteAllData: () => deleteAllData(services),
    exportData: async () => services.runTrainingTask("exportData", await services.mailClient.listAccounts()),
    importData: (params) => importData(services, params),
  };
}
