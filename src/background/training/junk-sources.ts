import type { JunkLabel } from "../../classifier/types.ts";
import { getStatusTag } from "../../policy/tags.ts";
import { areFlagsEligible, isRecordEligible, isRetained } from "../../policy/training-eligibility.ts";
import { type Folder, type MessageHeader, parseAddress } from "../../thunderbird/message-header.ts";
import type { Dependencies } from "../services.ts";
import type { ExampleSource } from "./example-collector.ts";
import { HamScreen } from "./ham-screen.ts";

export type JunkSourceDependencies = Dependencies<
  "clock" | "getAssets" | "mailClient" | "stateStore" | "settingsService" | "messageReader" | "copyFinder"
>;

/** Spam comes first, so that a message with a copy in both sources counts as spam. */
export async function createJunkSources(
  services: JunkSourceDependencies,
  folders: Record<JunkLabel, readonly Folder[]>,
  requiresRetention: (folder: Folder) => boolean,
): Promise<ExampleSource[]> {
  const { clock, mailClient, copyFinder } = services;
  const [ownAddresses, { nonHam }, hamScreen] = await Promise.all([
    mailClient.listOwnAddresses(),
    copyFinder.listOverridingFolders(),
    HamScreen.create(services),
  ]);
  const now = clock.now();
  return (["spam", "ham"] as const).map((label) => {
    const isHam = label === "ham";
    const meetsRetention = ({ folder, read = false }: MessageHeader, receivedAt: number) =>
      !isHam || !requiresRetention(folder) || isRetained(read, receivedAt, now);
    return {
      label,
      folders: folders[label],
      acceptsHeader: (header) =>
        !ownAddresses.includes(parseAddress(header.author)) &&
        areFlagsEligible(label, getStatusTag(header.tags), header.junk) &&
        meetsRetention(header, header.date.getTime()),
      filterHeaders: async (headers, signal) =>
        isHam ? hamScreen.filterHeaders(await copyFinder.omitCopies(headers, nonHam, folders.ham), signal) : headers,
      // The sender controls the Date header, so the Received time is checked too.
      acceptsMessage: (header, message, record) =>
        meetsRetention(header, message.received ?? 0) &&
        isRecordEligible(label, record, header.read === true) &&
        (!isHam || hamScreen.acceptsMessage(header, message)),
    };
  });
}
