import { JunkClassifier } from "../../classifier/junk-classifier.ts";
import { groupBy } from "../../lib/collections.ts";
import type { MessageExtract } from "../../mail/extract.ts";
import {
  isSpamLikeSample,
  needsLargerSample,
  SAMPLE_SIZES,
  SPAM_LIKE_SCORE,
  selectSample,
} from "../../policy/folder-content.ts";
import { getFolderRole } from "../../policy/folder-roles.ts";
import type { Settings } from "../../policy/settings.ts";
import type { Folder, MessageHeader } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";

type ScreenDependencies = Dependencies<"getAssets" | "settingsService" | "stateStore" | "messageReader">;

/**
 * Keeps one collection from learning a folder of spam as ham. It scores with the pretrained model alone, as the user's
 * model may have learned that folder as ham already.
 */
export class HamScreen {
  /** Whether the content looks like spam, by folder id. Holds only the results of a sufficient sample. */
  private readonly results = new Map<string, boolean>();
  /** Spam-like folders that receive all mail. Skipping one would leave no ham, so each message is scored. */
  private readonly mixedFolderIds = new Set<string>();

  private constructor(
    private readonly services: ScreenDependencies,
    private readonly settings: Settings,
    private readonly classifier: JunkClassifier,
  ) {}

  static async create(services: ScreenDependencies): Promise<HamScreen> {
    const [settings, assets] = await Promise.all([services.settingsService.getSettings(), services.getAssets()]);
    return new HamScreen(services, settings, new JunkClassifier(assets));
  }

  /** Omits the `headers` in a spam-like folder, and their copies in other folders. */
  async filterHeaders(headers: readonly MessageHeader[], signal: AbortSignal): Promise<MessageHeader[]> {
    const spamMessageIds = new Set<string>();
    for (const group of groupBy(headers, ({ folder }) => folder.id).values()) {
      signal.throwIfAborted();
      const { folder } = group[0] as MessageHeader;
      if (this.settings.folderRoles.some(({ folderId }) => folderId === folder.id)) continue;
      if (!(this.results.get(folder.id) ?? (await this.checkSample(folder, group)))) continue;
      if (this.receivesAllMail(folder)) this.mixedFolderIds.add(folder.id);
      else for (const { headerMessageId } of group) spamMessageIds.add(headerMessageId);
    }
    return headers.filter(({ headerMessageId }) => !spamMessageIds.has(headerMessageId));
  }

  acceptsMessage({ folder }: MessageHeader, message: MessageExtract): boolean {
    return !this.mixedFolderIds.has(folder.id) || this.classifier.score(message) <= SPAM_LIKE_SCORE;
  }

  private receivesAllMail(folder: Folder): boolean {
    return ["inbox", "allMail"].includes(getFolderRole(folder, this.settings));
  }

  private async checkSample(folder: Folder, headers: readonly MessageHeader[]): Promise<boolean> {
    let scores: number[] = [];
    for (const size of SAMPLE_SIZES) {
      const results = await this.services.messageReader.readMessages(selectSample(headers, size));
      scores = results.flatMap((result) => ("message" in result ? this.classifier.score(result.message) : []));
      if (headers.length <= size || !needsLargerSample(scores)) break;
    }
    const isSpamLike = isSpamLikeSample(scores);
    if (scores.length >= Math.min(...SAMPLE_SIZES)) {
      this.results.set(folder.id, isSpamLike);
      await this.storeResult(folder.id, isSpamLike && !this.receivesAllMail(folder));
    }
    return isSpamLike;
  }

  private async storeResult(folderId: string, isSkipped: boolean): Promise<void> {
    const { stateStore } = this.services;
    const folderIds = (await stateStore.get("spamLikeFolderIds")) ?? [];
    if (folderIds.includes(folderId) === isSkipped) return;
    await stateStore.put(
      "spamLikeFolderIds",
      isSkipped ? [...folderIds, folderId] : folderIds.filter((id) => id !== folderId),
    );
  }
}
