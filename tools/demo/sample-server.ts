import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Server, Socket } from "node:net";
import { listenOnLoopback } from "../thunderbird-driver/loopback.ts";
import { Mailbox } from "../thunderbird-driver/mailbox.ts";
import { PASSWORD } from "../thunderbird-driver/preferences.ts";
import { type LabeledFile, listNpmCorpus } from "./npm-corpus.ts";

export interface Sample extends LabeledFile {
  raw: Buffer;
}

const USER = "demo";
const INITIAL_MESSAGE_COUNT = 900;
const ARRIVAL_COUNT = 40;
/** The corpus is real spam, and the demo may be shown to others. */
const OFFENSIVE_WORDS = /porn|sex|xxx|adult|nude|naked|teen|penis|erotic|fuck|slut|horny|breast|hardcore/i;
const IMAP_EXTENSIONS = ["ID", "IDLE", "LITERALPLUS", "MOVE", "NAMESPACE", "SPECIAL-USE", "UIDPLUS", "UNSELECT"];

/** Loads a range of the corpus that contains both spam and ham. */
function loadSamples(): Sample[] {
  const corpus = listNpmCorpus();
  return corpus
    .slice(corpus.findIndex(({ path }) => path.includes("spam-1")))
    .slice(0, 2 * (INITIAL_MESSAGE_COUNT + ARRIVAL_COUNT))
    .map((file) => ({ ...file, raw: readFileSync(file.path) }))
    .filter(({ raw }) => raw.length < 100_000 && !OFFENSIVE_WORDS.test(raw.toString("latin1")));
}

/** Starts an in-process IMAP server with read ham in the Inbox and spam in Junk. `arrivals` are to be delivered later. */
export async function startSampleServer() {
  const { server } = createRequire(import.meta.url)("hoodiecrow-imap")({
    plugins: IMAP_EXTENSIONS,
    users: { [USER]: { password: PASSWORD } },
    storage: {
      INBOX: {},
      "": { separator: "/", folders: { Junk: { "special-use": "\\Junk" }, Trash: { "special-use": "\\Trash" } } },
    },
  }) as { server: Server };
  server.on("connection", (socket: Socket) => socket.setNoDelay().unref());
  const mailbox = new Mailbox(await listenOnLoopback(server.unref()), USER);

  const samples = loadSamples();
  const [initialSamples, laterSamples] = [
    samples.slice(0, INITIAL_MESSAGE_COUNT),
    samples.slice(INITIAL_MESSAGE_COUNT),
  ];
  const filterByLabel = (candidates: Sample[], label: string) => candidates.filter((sample) => sample.label === label);
  for (const [folder, label] of Object.entries({ INBOX: "ham", Junk: "spam" })) {
    const messages = filterByLabel(initialSamples, label).map(({ raw }) => raw);
    await mailbox.append(folder, messages, { flags: ["\\Seen"] });
  }
  const selected = new Set(
    ["ham", "spam"].flatMap((label) => filterByLabel(laterSamples, label).slice(0, ARRIVAL_COUNT / 2)),
  );
  return { mailbox, arrivals: laterSamples.filter((sample) => selected.has(sample)) };
}
