import { createStores } from "../storage/stores.ts";
import type { Folder } from "../thunderbird/message-header.ts";
import { Badges } from "./app-ui/badges.ts";
import { NewMailAnnouncer } from "./app-ui/new-mail-announcer.ts";
import { FailureLog } from "./failure-log.ts";
import { CategoryRouter } from "./filtering/category-router.ts";
import { ContactIndex } from "./filtering/contact-index.ts";
import { DiscoveryProcessor } from "./filtering/discovery-processor.ts";
import { DispositionService } from "./filtering/disposition-service.ts";
import { DryRunService } from "./filtering/dry-run.ts";
import { EventListeners } from "./filtering/event-listeners.ts";
import { EventProcessor } from "./filtering/event-processor.ts";
import { FilingCommands } from "./filtering/filing-commands.ts";
import { FolderIndexes } from "./filtering/folder-indexes.ts";
import { handleFolderRename } from "./filtering/folder-renames.ts";
import { FolderWatcher } from "./filtering/folder-watcher.ts";
import { JunkAssessor } from "./filtering/junk-assessor.ts";
import { JunkKeywordScanner } from "./filtering/junk-keyword-scanner.ts";
import { JunkScanner } from "./filtering/junk-scanner.ts";
import { MessageLoader } from "./filtering/message-loader.ts";
import { MessageLocator } from "./filtering/message-locator.ts";
import { MessageUpdater } from "./filtering/message-updater.ts";
import { MissingFolderMonitor } from "./filtering/missing-folder-monitor.ts";
import { Outbox } from "./filtering/outbox.ts";
import { OutboxProcessor } from "./filtering/outbox-processor.ts";
import { RebuildBacklog } from "./filtering/rebuild-backlog.ts";
import { Reconciler } from "./filtering/reconciler.ts";
import { RepliedMessageFinder } from "./filtering/replied-message-finder.ts";
import { SelectionHistory } from "./filtering/selection-history.ts";
import { SelfEventFilter } from "./filtering/self-event-filter.ts";
import { SenderConfirmations } from "./filtering/sender-confirmations.ts";
import { SentMailIndex } from "./filtering/sent-mail-index.ts";
import { ServerRescueDetector } from "./filtering/server-rescue-detector.ts";
import { UnscoredMailFilter } from "./filtering/unscored-mail-filter.ts";
import { UpdateMonitor } from "./filtering/update-monitor.ts";
import { UserCommands } from "./filtering/user-commands.ts";
import { VerdictService } from "./filtering/verdict-service.ts";
import { FolderService } from "./folder-service.ts";
import { MessageReader } from "./message-reader.ts";
import type { Platform } from "./platform.ts";
import { createRequestHandler } from "./request-handlers.ts";
import { Scheduler } from "./scheduler.ts";
import { SerialQueue } from "./serial-queue.ts";
import type { Services } from "./services.ts";
import { SettingsService } from "./settings-service.ts";
import { handleAccountCreated, runStartup } from "./startup.ts";
import { CopyFinder } from "./training/copy-finder.ts";
import { ExampleCollector } from "./training/example-collector.ts";
import { ExampleService } from "./training/example-service.ts";
import { FolderPredictor } from "./training/folder-predictor.ts";
import { JobRunner } from "./training/job-runner.ts";
import { CategorySync } from "./training/jobs/category-sync.ts";
import { InitialTraining } from "./training/jobs/initial-training.ts";
import { SortingSync } from "./training/jobs/sorting-sync.ts";
import { ModelMaintenance } from "./training/model-maintenance.ts";
import { ModelRegistry } from "./training/model-registry.ts";
import { ScoringService } from "./training/scoring-service.ts";

/** Passes each service those that were added before it, so a cyclic dependency is a type error. */
class ServiceBuilder<Added extends object> {
  constructor(readonly services: Added) {}

  add<Name extends keyof Services>(name: Name, Service: new (services: Added) => Services[Name]) {
    return new ServiceBuilder({ ...this.services, [name]: new Service(this.services) } as Added & Pick<Services, Name>);
  }
}

function createServices(platform: Platform): Services {
  const eventQueue = new SerialQueue(platform.eventPage);
  return new ServiceBuilder({ ...platform, ...createStores(platform.getDatabase), eventQueue })
    .add("scheduler", Scheduler)
    .add("failureLog", FailureLog)
    .add("jobRunner", JobRunner)
    .add("settingsService", SettingsService)
    .add("folderService", FolderService)
    .add("messageReader", MessageReader)
    .add("modelRegistry", ModelRegistry)
    .add("modelMaintenance", ModelMaintenance)
    .add("copyFinder", CopyFinder)
    .add("exampleService", ExampleService)
    .add("scoringService", ScoringService)
    .add("exampleCollector", ExampleCollector)
    .add("initialTraining", InitialTraining)
    .add("categorySync", CategorySync)
    .add("sortingSync", SortingSync)
    .add("folderPredictor", FolderPredictor)
    .add("outbox", Outbox)
    .add("selfEventFilter", SelfEventFilter)
    .add("selectionHistory", SelectionHistory)
    .add("folderIndexes", FolderIndexes)
    .add("messageLoader", MessageLoader)
    .add("messageLocator", MessageLocator)
    .add("messageUpdater", MessageUpdater)
    .add("eventProcessor", EventProcessor)
    .add("updateMonitor", UpdateMonitor)
    .add("contactIndex", ContactIndex)
    .add("repliedMessageFinder", RepliedMessageFinder)
    .add("sentMailIndex", SentMailIndex)
    .add("verdictService", VerdictService)
    .add("categoryRouter", CategoryRouter)
    .add("dispositionService", DispositionService)
    .add("outboxProcessor", OutboxProcessor)
    .add("unscoredMailFilter", UnscoredMailFilter)
    .add("serverRescueDetector", ServerRescueDetector)
    .add("rebuildBacklog", RebuildBacklog)
    .add("junkAssessor", JunkAssessor)
    .add("junkScanner", JunkScanner)
    .add("discoveryProcessor", DiscoveryProcessor)
    .add("folderWatcher", FolderWatcher)
    .add("junkKeywordScanner", JunkKeywordScanner)
    .add("missingFolderMonitor", MissingFolderMonitor)
    .add("reconciler", Reconciler)
    .add("newMailAnnouncer", NewMailAnnouncer)
    .add("eventListeners", EventListeners)
    .add("userCommands", UserCommands)
    .add("filingCommands", FilingCommands)
    .add("senderConfirmations", SenderConfirmations)
    .add("dryRunService", DryRunService)
    .add("badges", Badges).services;
}

/** The composition root. All mutable state of the background belongs to the result, and nothing runs until `start`. */
export function createApp(platform: Platform) {
  const services = createServices(platform);
  const { onNewMail, onMoved, onCopied, onUpdated, onDeleted, onFolderInfoChanged } = services.eventListeners;
  return {
    services,
    start: () => runStartup(services),
    handleRequest: createRequestHandler(services),
    listeners: {
      ...{ onNewMail, onMoved, onCopied, onUpdated, onDeleted, onFolderInfoChanged },
      onFolderRenamed: (oldFolder: Folder, newFolder: Folder) => handleFolderRename(services, oldFolder, newFolder),
      onFolderCreated: () => services.eventPage.withKeepAlive(() => services.sortingSync.updateFolderLists()),
      onFoldersChanged: () => services.missingFolderMonitor.scheduleCheck(),
      onAccountCreated: () => handleAccountCreated(services),
      onContactsChanged: () => services.contactIndex.invalidate(),
      onMessagesDisplayed: ({ id }: { id?: number }) => services.badges.updateVerdictBadge(id),
      onSelectionChanged: services.selectionHistory.onSelectionChanged,
      onAlarm: ({ name }: { name: string }) => services.scheduler.runTask(name),
    },
  };
}
