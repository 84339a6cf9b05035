// From arrival over IMAP to the move to Junk, with the JIT off. A minimal add-on then makes the same moves.
import { setTimeout as sleep } from "node:timers/promises";
import { filterByLabel, splitInHalf } from "../../test/harness/holdout-run.ts";
import {
  createList,
  createSpamMessage,
  type Mailbox,
  SEEN,
  startServer,
  startThunderbird,
  type Thunderbird,
  waitUntil,
} from "../../test/harness/index.ts";
import type { ChromeScope, Untyped } from "../../tools/thunderbird-driver/session.ts";
import { formatNumber } from "../report.ts";
import { suspendEventPage } from "./jobs.ts";
import { loadRawCorpus } from "./local-mail.ts";
import { installMinimalAddon } from "./minimal-addon.ts";
import { createRow, type Row, type Rows } from "./table.ts";
import { JOB_TIMEOUT_MS, measureMedian } from "./timing.ts";

const WAKE_UP_COUNT = 7;

interface Trace {
  lastArrivalAt: number;
  lastMoveAt: number;
  /** The Message-IDs of the moved messages. */
  movedIds: string[];
  longestStallMs: number;
}

/** Starts a new `Trace` in the main window, so that both add-ons are timed by the same observer. */
function startTrace({ window, MailServices, Ci }: ChromeScope): void {
  const { performance } = window;
  const { mfn: notifier } = MailServices;
  const trace: Trace = { lastArrivalAt: 0, lastMoveAt: 0, movedIds: [], longestStallMs: 0 };
  const listener = {
    msgAdded(header: Untyped) {
      if (header.folder.getFlag(Ci.nsMsgFolderFlags.Inbox)) trace.lastArrivalAt = performance.now();
    },
    msgsMoveCopyCompleted(_isMove: boolean, headers: Untyped[]) {
      trace.lastMoveAt = performance.now();
      trace.movedIds.push(...headers.map(({ messageId }) => messageId));
    },
  };
  let lastTickAt = performance.now();
  const timer = window.setInterval(() => {
    trace.longestStallMs = Math.max(trace.longestStallMs, performance.now() - lastTickAt);
    lastTickAt = performance.now();
  }, 4);
  window.stopTrace?.();
  notifier.addListener(listener, notifier.msgAdded | notifier.msgsMoveCopyCompleted);
  window.trace = trace;
  window.stopTrace = () => {
    window.clearInterval(timer);
    notifier.removeListener(listener);
  };
}

function waitForMoves(thunderbird: Thunderbird, minCount: number): Promise<Trace> {
  const getTrace = async () => {
    const trace: Trace = await thunderbird.runInChrome(({ window }) => window.trace);
    return trace.movedIds.length >= minCount ? trace : sleep(250, undefined);
  };
  return waitUntil(`${minCount} moves`, getTrace, JOB_TIMEOUT_MS);
}

const getLatencyMs = ({ lastArrivalAt, lastMoveAt }: Trace) => lastMoveAt - lastArrivalAt;
const loadHalves = async () => splitInHalf((await loadRawCorpus("spamassassin")) ?? []);

/** Runs `measure` in a new Thunderbird: with the trained add-on, or given `spamIds`, with the minimal one. */
async function runWithAddon<Result>(
  spamIds: readonly string[] | undefined,
  measure: (thunderbird: Thunderbird, mailbox: Mailbox) => Promise<Result>,
): Promise<Result> {
  const [trainingHalf] = await loadHalves();
  const server = await startServer();
  const mailbox = server.getMailbox();
  await mailbox.append("INBOX", filterByLabel(trainingHalf, "ham").slice(-300), SEEN);
  await mailbox.append("Junk", [
    ...filterByLabel(trainingHalf, "spam").slice(-280),
    ...createList(20, createSpamMessage),
  ]);
  const thunderbird = await startThunderbird({ accounts: [server.getImapAccount()], jit: false });
  try {
    await thunderbird.syncFolder(thunderbird.getFolderId("Junk"));
    if (spamIds) await installMinimalAddon(thunderbird, spamIds);
    else {
      await thunderbird.addon.install();
      await thunderbird.addon.waitUntilTrained({ spam: 1, ham: 1 }, JOB_TIMEOUT_MS);
      await thunderbird.addon.closeTabs();
    }
    return await measure(thunderbird, mailbox);
  } finally {
    await thunderbird.stop();
    await server.stop();
  }
}

function compareWithMinimal(description: string, addonMs: number, minimalMs: number): Row {
  return {
    description,
    measured: `${formatNumber(addonMs, "ms")}, ${(addonMs / minimalMs).toFixed(2)} times`,
    peer: `${formatNumber(minimalMs, "ms")}, a minimal add-on`,
  };
}

export async function* measureBurst(messageCount = 2_000): Rows {
  const [, testHalf] = await loadHalves();
  // Thunderbird sends no event for a message whose Message-ID equals that of another new one.
  const getMessageId = (raw: Uint8Array) => /^message-id:.*/im.exec(raw.toString())?.[0];
  const messages = [...new Map(testHalf.map(({ raw }) => [getMessageId(raw), raw])).values()].slice(0, messageCount);
  const deliverAll = async (thunderbird: Thunderbird, mailbox: Mailbox) => {
    // Thunderbird does not know this folder, so removing mail from it causes no work.
    await mailbox.createFolder("Staging");
    await mailbox.deliver(messages, "Staging");
    await thunderbird.runInChrome(startTrace);
    await mailbox.move("Staging", "INBOX");
    await thunderbird.syncFolder(thunderbird.getFolderId("INBOX"));
  };
  const { trace, verdictCount } = await runWithAddon(undefined, async (thunderbird, mailbox) => {
    await deliverAll(thunderbird, mailbox);
    await waitForMoves(thunderbird, 1);
    await thunderbird.addon.sendRequest("runMaintenance");
    const trace = await waitForMoves(thunderbird, 1);
    const records = await thunderbird.addon.readStore<{ json: string }>("records");
    // The second opinion also stores records, for mail that was in Junk before.
    const decisions = records.flatMap(({ json }) => JSON.parse(json).decision ?? []);
    return { trace, verdictCount: decisions.filter(({ reason }) => reason.kind !== "external").length };
  });
  yield createRow(`Messages with a verdict, of ${formatNumber(messages.length)}`, verdictCount);
  yield createRow("Messages moved", trace.movedIds.length);
  const baseline = await runWithAddon(trace.movedIds, async (thunderbird, mailbox) => {
    await deliverAll(thunderbird, mailbox);
    return waitForMoves(thunderbird, trace.movedIds.length);
  });
  yield compareWithMinimal("From their headers' arrival to the last move", getLatencyMs(trace), getLatencyMs(baseline));
  yield compareWithMinimal("The window's longest stall", trace.longestStallMs, baseline.longestStallMs);
}

export async function* measureWakeUp(): Rows {
  const movedIds: string[] = [];
  const measureLatency = (thunderbird: Thunderbird, mailbox: Mailbox) =>
    measureMedian(WAKE_UP_COUNT, async (runIndex) => {
      await suspendEventPage(thunderbird);
      await thunderbird.runInChrome(startTrace);
      await mailbox.deliver(createSpamMessage(100 + runIndex, { messageId: `wake${runIndex}@spam.example` }));
      await thunderbird.fetchNewMail();
      const trace = await waitForMoves(thunderbird, 1);
      movedIds.push(...trace.movedIds);
      // The add-on confirms a move after 5 s. Suspending it earlier would leave that work to the next wake-up.
      await sleep(6_000);
      return getLatencyMs(trace);
    });
  const addonMs = await runWithAddon(undefined, measureLatency);
  const minimalMs = await runWithAddon(movedIds, measureLatency);
  yield compareWithMinimal("One spam at a suspended add-on, from its header's arrival to its move", addonMs, minimalMs);
}
