import { hasServerSpamVerdict } from "../../mail/headers/server-verdict.ts";
import type { FolderIndex } from "../../policy/folder-index.ts";
import type { Disposition } from "../../policy/message-state/types.ts";
import type { Dependencies } from "../services.ts";
import type { MessageCopy } from "./message-loader.ts";

/**
 * A phone can rescue a message from the server's junk folder before Thunderbird has seen it there. It then looks like a
 * delivery, except that it still has the server's spam verdict in its headers.
 */
export class ServerRescueDetector {
  constructor(private readonly services: Dependencies<"mailClient" | "folderIndexes">) {}

  /** Records whether the server files the mail that it flags. Some servers only add the header. */
  async observeJunkArrival(copy: MessageCopy, index: FolderIndex): Promise<void> {
    if (!index.receivesFlaggedMail && (await this.isFlaggedByServer(copy))) index.receivesFlaggedMail = true;
  }

  /** Holds the spam by score that the server flagged, if it is read or the server files such mail itself. */
  async holdRescuedMail(dispositions: Map<MessageCopy, Disposition>): Promise<void> {
    const indexes = await this.services.folderIndexes.getAll();
    for (const [copy, { decision, destination }] of dispositions) {
      if (destination?.kind !== "junk" || decision.reason.kind !== "score") continue;
      const mayBeRescued = copy.state.read || indexes.get(destination.folderId)?.receivesFlaggedMail;
      if (mayBeRescued && (await this.isFlaggedByServer(copy))) {
        dispositions.set(copy, { decision: { ...decision, hold: "notNewMail" } });
      }
    }
  }

  /** Fetches the message again, so that the mail which needs no check costs nothing. */
  private async isFlaggedByServer({ header }: MessageCopy): Promise<boolean> {
    return hasServerSpamVerdict((await this.services.mailClient.getRawMessage(header.id)) ?? "");
  }
}
