import type { Stores } from "../storage/stores.ts";
import type { Badges } from "./app-ui/badges.ts";
import type { NewMailAnnouncer } from "./app-ui/new-mail-announcer.ts";
import type { CategoryRouter } from "./filtering/category-router.ts";
import type { ContactIndex } from "./filtering/contact-index.ts";
import type { DiscoveryProcessor } from "./filtering/discovery-processor.ts";
import type { DispositionService } from "./filtering/disposition-service.ts";
import type { DryRunService } from "./filtering/dry-run.ts";
import type { EventListeners } from "./filtering/event-listeners.ts";
import type { EventProcessor } from "./filtering/event-processor.ts";
import type { FilingCommands } from "./filtering/filing-commands.ts";
import type { FolderIndexes } from "./filtering/folder-indexes.ts";
import type { FolderWatcher } from "./filtering/folder-watcher.ts";
import type { JunkKeywordScanner } from "./filtering/junk-keyword-scanner.ts";
import type { MessageLoader } from "./filtering/message-loader.ts";
import type { MessageLocator } from "./filtering/message-locator.ts";
import type { MessageUpdater } from "./filtering/message-updater.ts";
import type { Outbox } from "./filtering/outbox.ts";
import type { OutboxProcessor } from "./filtering/outbox-processor.ts";
import type { RebuildBacklog } from "./filtering/rebuild-backlog.ts";
import type { Reconciler } from "./filtering/reconciler.ts";
import type { RepliedMessageFinder } from "./filtering/replied-message-finder.ts";
import type { SelectionHistory } from "./filtering/selection-history.ts";
import type { SelfEventFilter } from "./filtering/self-event-filter.ts";
import type { SentMailIndex } from "./filtering/sent-mail-index.ts";
import type { ServerRescueDetector } from "./filtering/server-rescue-detector.ts";
import type { UserCommands } from "./filtering/user-commands.ts";
import type { VerdictService } from "./filtering/verdict-service.ts";
import type { FolderService } from "./folder-service.ts";
import type { MessageReader } from "./message-reader.ts";
import type { Platform } from "./platform.ts";
import type { Scheduler } from "./scheduler.ts";
import type { SerialQueue } from "./serial-queue.ts";
import type { SettingsService } from "./settings-service.ts";
import type { CopyFinder } from "./training/copy-finder.ts";
import type { ExampleCollector } from "./training/example-collector.ts";
import type { ExampleService } from "./training/example-service.ts";
import type { FolderPredictor } from "./training/folder-predictor.ts";
import type { JobRunner } from "./training/job-runner.ts";
import type { CategorySync } from "./training/jobs/category-sync.ts";
import type { InitialTraining } from "./training/jobs/initial-training.ts";
import type { SortingSync } from "./training/jobs/sorting-sync.ts";
import type { ModelMaintenance } from "./training/model-maintenance.ts";
import type { ModelRegistry } from "./training/model-registry.ts";
import type { ScoringService } from "./training/scoring-service.ts";

export interface Services extends Platform, Stores {
  /** Events, scans and commands run here, so that each finds the records as the previous one left them. */
  eventQueue: SerialQueue;
  scheduler: Scheduler;
  jobRunner: JobRunner;
  settingsService: SettingsService;
  folderService: FolderService;
  messageReader: MessageReader;

  modelRegistry: ModelRegistry;
  modelMaintenance: ModelMaintenance;
  copyFinder: CopyFinder;
  exampleService: ExampleService;
  scoringService: ScoringService;
  exampleCollector: ExampleCollector;
  initialTraining: InitialTraining;
  categorySync: CategorySync;
  sortingSync: SortingSync;
  folderPredictor: FolderPredictor;

  outbox: Outbox;
  selfEventFilter: SelfEventFilter;
  selectionHistory: SelectionHistory;
  folderIndexes: FolderIndexes;
  messageLoader: MessageLoader;
  messageLocator: MessageLocator;
  messageUpdater: MessageUpdater;
  eventProcessor: EventProcessor;
  outboxProcessor: OutboxProcessor;
  contactIndex: ContactIndex;
  repliedMessageFinder: RepliedMessageFinder;
  sentMailIndex: SentMailIndex;
  verdictService: VerdictService;
  categoryRouter: CategoryRouter;
  dispositionService: DispositionService;
  serverRescueDetector: ServerRescueDetector;
  rebuildBacklog: RebuildBacklog;
  discoveryProcessor: DiscoveryProcessor;
  folderWatcher: FolderWatcher;
  junkKeywordScanner: JunkKeywordScanner;
  reconciler: Reconciler;
  newMailAnnouncer: NewMailAnnouncer;
  eventListeners: EventListeners;
  userCommands: UserCommands;
  filingCommands: FilingCommands;
  dryRunService: DryRunService;

  badges: Badges;
}

/** The services that a class or function declares that it uses. */
export type Dependencies<Name extends keyof Services> = Pick<Services, Name>;
