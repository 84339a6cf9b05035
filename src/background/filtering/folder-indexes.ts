import { groupBy } from "../../lib/collections.ts";
import { lazyAsync } from "../../lib/lazy.ts";
import { addEntry, createEntryKey, type FolderIndex, removeEntry } from "../../policy/folder-index.ts";
import { type FolderRename, renameFolderId } from "../../policy/folder-rename.ts";
import { getHeaderKey, type MessageHeader } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";

/** Mail arrives in bursts. */
const JUNK_SCAN_DELAY_MS = 3_000;

export function getEntryKey(header: MessageHeader): string {
  return createEntryKey(header.date.getTime(), getHeaderKey(header));
}

/** A write-back cache of the watched folders' indexes. Only work in the event queue modifies them. */
export class FolderIndexes {
  /** By folder id. */
  readonly getAll = lazyAsync(() => this.services.stateStore.getFolderIndexes());
  private readonly dirtyFolderIds = new Set<string>();

  constructor(private readonly services: Dependencies<"clock" | "scheduler" | "stateStore">) {}

  async isWatched(folderId: string): Promise<boolean> {
    return (await this.getAll()).has(folderId);
  }

  /** The index is written by the next `save`. */
  async getForUpdate(folderId: string): Promise<FolderIndex | undefined> {
    const index = (await this.getAll()).get(folderId);
    if (index) this.dirtyFolderIds.add(folderId);
    return index;
  }

  async set(folderId: string, index: FolderIndex | undefined): Promise<void> {
    const indexes = await this.getAll();
    if (index) indexes.set(folderId, index);
    else indexes.delete(folderId);
    this.dirtyFolderIds.add(folderId);
  }

  async save(): Promise<void> {
    if (this.dirtyFolderIds.size === 0) return;
    const indexes = await this.getAll();
    await this.services.stateStore.putFolderIndexes([...this.dirtyFolderIds].map((id) => [id, indexes.get(id)]));
    const hasJunkChanged = [...this.dirtyFolderIds].some((id) => (indexes.get(id)?.kind ?? "junk") === "junk");
    if (hasJunkChanged) this.services.scheduler.schedule("scanJunk", JUNK_SCAN_DELAY_MS);
    this.dirtyFolderIds.clear();
  }

  /** Adds `headers` to the index of `folderId`, if that is watched. */
  async addHeaders(headers: readonly MessageHeader[], folderId = headers[0]?.folder.id): Promise<void> {
    const index = folderId === undefined ? undefined : await this.getForUpdate(folderId);
    const now = this.services.clock.now();
    if (index) for (const header of headers) addEntry(index, getEntryKey(header), now);
  }

  /** `headers` are from before the move. Without `destinationId`, the messages have disappeared. */
  async recordMove(headers: readonly MessageHeader[], destinationId?: string): Promise<void> {
    for (const [folderId, group] of groupBy(headers, ({ folder }) => folder.id)) {
      const index = await this.getForUpdate(folderId);
      const now = this.services.clock.now();
      if (index) for (const header of group) removeEntry(index, getEntryKey(header), now, destinationId === undefined);
    }
    if (destinationId !== undefined) await this.addHeaders(headers, destinationId);
  }

  async renameFolder(rename: FolderRename): Promise<void> {
    for (const [folderId, index] of [...(await this.getAll())]) {
      const newId = renameFolderId(folderId, rename);
      if (newId === folderId) continue;
      await this.set(folderId, undefined);
      await this.set(newId, index);
    }
    await this.save();
  }
}
