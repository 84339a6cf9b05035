// Entry point of `npm start`.

import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { ADDON_DIRECTORY } from "../../src/cli/assets.ts";
import { replaceControlCharacters } from "../../src/cli/output.ts";
import type { Mailbox } from "../thunderbird-driver/mailbox.ts";
import { sendAddonRequest } from "../thunderbird-driver/page-script.ts";
import { getAccountId } from "../thunderbird-driver/preferences.ts";
import { Session } from "../thunderbird-driver/session.ts";
import { SetupError } from "../thunderbird-driver/setup-error.ts";
import { ensureSystemPackages } from "../thunderbird-driver/system-packages.ts";
import { TempEnvironment } from "../thunderbird-driver/temp-environment.ts";
import { waitUntil } from "../thunderbird-driver/wait-until.ts";
import { deliverAndGetOutcome } from "./delivery.ts";
import { type Sample, startSampleServer } from "./sample-server.ts";

const USAGE = `Usage: npm start [-- --headless]

Shows Thunderbird filtering a sample mailbox. With --headless, or with no display,
it prints what went where and exits. THUNDERBIRD names the program to run.`;

const INBOX = `${getAccountId(0)}://INBOX`;
const DELIVERY_INTERVAL_MS = 1500;
const PREFERENCES = {
  // Thunderbird's own filter is off, so that every move is the add-on's.
  "mail.server.default.spamLevel": 0,
  // Newest arrival first, whatever date the sender claims.
  "mailnews.default_sort_type": 21,
  "mailnews.default_sort_order": 2,
  "mailnews.default_view_flags": 0,
};

const hasDisplay = () => process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

async function installAndTrain(session: Session): Promise<void> {
  await session.syncFolder(INBOX);
  await session.marionette.send("Addon:Install", { path: fileURLToPath(ADDON_DIRECTORY), temporary: true });
  console.log("The add-on is installed, and learns from the Inbox and from Junk...");
  const { exampleCounts: learned } = await waitUntil("the add-on to learn", async () => {
    // Requests are rejected until the event page has started.
    const status = await sendAddonRequest(session, "getTrainingStatus").catch(() => undefined);
    return status && !status.progress && status.exampleCounts.ham > 0 && status.exampleCounts.spam > 0 && status;
  });
  console.log(`It has learned ${learned.ham} good messages and ${learned.spam} spam. New mail arrives:\n`);
}

function showInbox(session: Session): Promise<void> {
  return session.runInChrome(({ window, getFolder }, id) => {
    const tabs = window.document.getElementById("tabmail");
    tabs.switchToTab(0);
    tabs.currentAbout3Pane.displayFolder(getFolder(id));
  }, INBOX);
}

async function deliverSequentially(
  session: Session,
  mailbox: Mailbox,
  arrivals: Sample[],
  intervalMs: number,
): Promise<void> {
  const movedCounts = { spam: 0, ham: 0 };
  for (const { label, raw } of arrivals) {
    await sleep(intervalMs);
    const { subject, outcome } = await deliverAndGetOutcome(session, mailbox, raw);
    if (outcome === "moved to Junk") movedCounts[label]++;
    console.log(
      `  ${label === "ham" ? "good" : "spam"}  ${outcome.padEnd(16)}  ${replaceControlCharacters(subject).slice(0, 54)}`,
    );
  }
  const spamCount = arrivals.filter(({ label }) => label === "spam").length;
  console.log(
    `\nIn Junk: ${movedCounts.spam} of ${spamCount} spam, and ${movedCounts.ham} of ${arrivals.length - spamCount} good messages.`,
  );
}

async function runDemo(headless: boolean): Promise<void> {
  ensureSystemPackages(["thunderbird"]);

  console.log(`Starting Thunderbird${headless ? ", headless," : ""} on a throwaway profile with a sample mailbox...`);
  const { mailbox, arrivals } = await startSampleServer();
  const tempEnvironment = new TempEnvironment("demo");
  let session: Session | undefined;
  try {
    const accounts = [{ type: "imap", port: mailbox.port, user: mailbox.user } as const];
    session = await Session.start(tempEnvironment, { accounts, headless, preferences: PREFERENCES });
    await installAndTrain(session);
    if (headless) return await deliverSequentially(session, mailbox, arrivals, 0);
    await sleep(2 * DELIVERY_INTERVAL_MS);
    await showInbox(session);
    await deliverSequentially(session, mailbox, arrivals, DELIVERY_INTERVAL_MS);
    console.log("Look around, and close Thunderbird when you are done. The profile is then removed.");
    await session.mainProcess.exited;
  } catch (error) {
    const isClosedByUser = !headless && session?.marionette.isClosed;
    if (!isClosedByUser) throw error;
  } finally {
    await tempEnvironment.dispose();
  }
}

function parseOptions() {
  try {
    return parseArgs({ options: { headless: { type: "boolean" }, help: { type: "boolean", short: "h" } } }).values;
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${USAGE}`);
    return process.exit(2);
  }
}

const options = parseOptions();
try {
  if (options.help) console.log(USAGE);
  else await runDemo(options.headless || !hasDisplay());
} catch (error) {
  if (!(error instanceof SetupError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
