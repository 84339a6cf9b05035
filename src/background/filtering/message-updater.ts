import pLimit from "p-limit";
import { chunk, groupBy } from "../../lib/collections.ts";
import type { MessageUpdate } from "../../policy/message-state/types.ts";
import { applyTagUpdate, areSameTags } from "../../policy/tags.ts";
import type { MessageHeader } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import { listTagChangeKinds } from "./self-event-filter.ts";

export interface UpdateRequest {
  header: MessageHeader;
  update: MessageUpdate;
}

const UPDATE_CONCURRENCY = 4;
/** A move blocks the window for about 2 ms per message. */
const MOVE_BATCH_SIZE = 15;

function reportSuccess(operation: Promise<unknown>): Promise<boolean> {
  return operation.then(
    () => true,
    (error) => {
      console.warn(error);
      return false;
    },
  );
}

/** The only code that modifies mail. */
export class MessageUpdater {
  constructor(private readonly services: Dependencies<"mailClient" | "selfEventFilter" | "folderIndexes">) {}

  /** Sets tags and flags first, as a move invalidates the id. Returns the requests that succeeded. */
  async applyUpdates<Request extends UpdateRequest>(requests: readonly Request[]): Promise<Request[]> {
    const isUpdated = await pLimit(UPDATE_CONCURRENCY).map(requests, (request) =>
      reportSuccess(this.setProperties(request)),
    );
    const updated = requests.filter((_, index) => isUpdated[index]);
    const succeeded: Request[] = [];
    for (const [folderId, group] of groupBy(updated, ({ update }) => update.moveTo?.folderId)) {
      for (const batch of chunk(group, MOVE_BATCH_SIZE)) {
        if (folderId === undefined || (await this.move(batch, folderId))) succeeded.push(...batch);
        // One invalid id rejects the whole batch.
        else if (batch.length > 1) {
          for (const request of batch) if (await this.move([request], folderId)) succeeded.push(request);
        }
      }
    }
    return succeeded;
  }

  private async setProperties({ header: { id }, update }: UpdateRequest): Promise<void> {
    const { mailClient, selfEventFilter } = this.services;
    // The header is read again, so that a tag which the user has just set is not lost.
    const current = await mailClient.getMessage(id);
    const tags = applyTagUpdate(update, current.tags);
    const properties = {
      ...(!areSameTags(tags, current.tags) && { tags }),
      ...(update.junk !== undefined && update.junk !== current.junk && { junk: update.junk }),
    };
    for (const kind of listTagChangeKinds(current.tags, tags)) selfEventFilter.expectEvent(id, kind, update);
    if (properties.junk !== undefined) selfEventFilter.expectEvent(id, properties.junk ? "junk" : "notJunk", update);
    if (Object.keys(properties).length > 0) await mailClient.updateMessage(id, properties);
  }

  private async move(requests: readonly UpdateRequest[], folderId: string): Promise<boolean> {
    const { mailClient, selfEventFilter, folderIndexes } = this.services;
    const headers = requests.map(({ header }) => header);
    const messageIds = headers.map(({ id }) => id);
    for (const { header, update } of requests) selfEventFilter.expectEvent(header.id, "move", update);
    const isMoved = await reportSuccess(mailClient.moveMessages(messageIds, folderId));
    if (isMoved) await folderIndexes.recordMove(headers, folderId);
    else for (const id of messageIds) selfEventFilter.consumeExpectedEvent(id, "move");
    return isMoved;
  }
}
