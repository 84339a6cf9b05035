// A page that the benchmark adds to the add-on, to time the add-on's own code from the inside.

import pLimit from "p-limit";
import { createApp } from "../../../src/background/create-app.ts";
import { createBatchId } from "../../../src/background/filtering/event-processor.ts";
import { isParsed } from "../../../src/background/filtering/message-loader.ts";
import { BATCH_SIZE } from "../../../src/background/message-reader.ts";
import { createThunderbirdPlatform } from "../../../src/background/thunderbird-platform.ts";
import { Ensemble } from "../../../src/classifier/ensemble.ts";
import { JUNK_CONFIG } from "../../../src/classifier/junk-config.ts";
import { selectMethod } from "../../../src/evaluation/baselines/registry.ts";
import { chunk } from "../../../src/lib/collections.ts";
import type { MessageRecord } from "../../../src/policy/message-state/types.ts";
import { collectPages } from "../../../src/thunderbird/message-header.ts";
import { measureMs } from "../timing.ts";

const { mailClient, messageLoader, verdictService, recordStore, getAssets } = createApp(
  createThunderbirdPlatform(),
).services;

const listHeaders = (folderId: string) => collectPages(mailClient.listMessages(folderId));

const probe = {
  /** Milliseconds from the stored messages' ids to their verdicts, in the add-on's own batches. */
  async classify(folderId: string): Promise<number> {
    const batches = messageLoader.createBatchLoaders(await listHeaders(folderId));
    return measureMs(async () => {
      for (const loadBatch of batches)
        await verdictService.computeVerdicts((await loadBatch()).filter(isParsed), { isUserRequest: true });
    });
  },

  /** Milliseconds for `getRaw` on all messages: the lower bound for any add-on. */
  async fetch(folderId: string): Promise<number> {
    const headers = await listHeaders(folderId);
    return measureMs(() =>
      pLimit(8).map(headers, ({ id }) => messenger.messages.getRaw(id, { data_format: "BinaryString" })),
    );
  },

  /** Milliseconds for one message's `lz` score. */
  async lz(trainingFolderIds: { spam: string; ham: string }, folderId: string): Promise<number> {
    const loadExtracts = async (id: string) =>
      (await messageLoader.loadCopies(await listHeaders(id))).filter(isParsed).map(({ message }) => message);
    const model = new Ensemble(await getAssets(), 2, selectMethod(JUNK_CONFIG, "lz"));
    for (const [label, id] of [trainingFolderIds.ham, trainingFolderIds.spam].entries()) {
      for (const message of await loadExtracts(id)) model.learn(message, label);
    }
    const messages = await loadExtracts(folderId);
    return (await measureMs(() => messages.map((message) => model.score(message)))) / messages.length;
  },

  /** Stores `count` records of moves, five minutes apart and ending now. */
  async fillLog(count: number, from: string, to: string): Promise<void> {
    const createRecord = (index: number): MessageRecord => {
      const [time, id] = [Date.now() - 300_000 * index, crypto.randomUUID()];
      const [messageId, subject, sender] = [
        `${id}@spam.example`,
        `Your offer ${index} ends today`,
        `${index}@spam.example`,
      ];
      const folder = { folderId: to, kind: "junk" } as const;
      return {
        ...{
          fingerprint: id.replaceAll("-", ""),
          headerKey: `${messageId} ${sender} ${subject}`,
          messageId,
          subject,
          sender,
        },
        decidedAt: time,
        reviewed: false,
        decision: { verdict: "spam", reason: { kind: "score" }, score: 2 + (index % 97) / 5 },
        copies: [
          {
            id: 0,
            accountId: "",
            folder,
            move: {
              from: { folderId: from, kind: "inbox" },
              to: folder,
              batchId: createBatchId(),
              movedAt: time,
              undone: false,
              isUserInitiated: false,
            },
          },
        ],
      };
    };
    for (const batch of chunk(
      Array.from({ length: count }, (_, index) => createRecord(index)),
      BATCH_SIZE,
    ))
      await recordStore.commit({ records: batch }, Date.now());
  },
};

export type Probe = typeof probe;

Object.assign(window, { probe });
