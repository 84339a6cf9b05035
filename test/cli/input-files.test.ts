import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { InputError } from "../../src/cli/errors.ts";
import { readIndex } from "../../src/cli/index-file.ts";
import { LOOKAHEAD_LENGTH, readMboxMessages } from "../../src/cli/mbox.ts";

const directory = mkdtempSync(join(tmpdir(), "lzspam-test-"));
afterAll(() => rmSync(directory, { recursive: true }));

async function splitMbox(...chunks) {
  const messages = [];
  for await (const raw of readMboxMessages(chunks)) messages.push(raw);
  return messages;
}

const SEPARATOR_LINES = [
  "From a@b.example Mon Jan  1 00:00:00 2024",
  "From - Mon Jan 01 00:00:00 2024\r",
  "From 1780@xxx Mon Jan 01 00:00:00 +0000 2024",
  "From ann at b.example  Mon Jan  1 00:00:00 2024",
  "From a@b.example Mon, 1 Jan 2024 00:00:00 +0100 (CET)",
  "From a@b.example 2024-01-01T00:00:00Z",
  "From MAILER-DAEMON",
  "From ",
];
const BODY_TEXTS = [
  "Hello.\n",
  "\n",
  "From here on, no header follows.\n\n",
  "\nFrom our site\nhttps://shop.example/\n",
  "\nFrom our site\nSubject: news\nDate: today\nFrom: us\n",
  "\nFrom 10:00 to 12:00 on Mon Jan 1 2024\nSubject: budget\n",
  "\nFrom Ann\nPS: hello\n",
  "\nFrom sales@shop.example\nPhone: 555\n",
];

it("splits an mbox at its separators and at no body line, for any chunk boundary", async () => {
  const entry = fc.tuple(fc.constantFrom(...SEPARATOR_LINES), fc.array(fc.constantFrom(...BODY_TEXTS)));
  const offset = fc.integer({ min: -300, max: 300 });
  await fc.assert(
    fc.asyncProperty(
      offset,
      fc.integer({ min: 0, max: 1 }),
      fc.array(entry),
      async (shift, lookaheadCount, entries) => {
        const first = `Subject: first\n\n${"x".repeat(3 * LOOKAHEAD_LENGTH)}\n`;
        const last = `Subject: last\n\n${"x".repeat(2 * LOOKAHEAD_LENGTH)}\n`;
        const messages = entries.map(([, texts], index) => `From: a@b.example\nSubject: ${index}\n\n${texts.join("")}`);
        const middle = messages.map((raw, index) => `${entries[index][0]}\n${raw}`).join("");
        const mbox = `${first}${middle}${SEPARATOR_LINES[0]}\n${last}`;
        const boundary = first.length + lookaheadCount * LOOKAHEAD_LENGTH + shift;
        expect(await splitMbox(mbox.slice(0, boundary), mbox.slice(boundary))).toEqual([first, ...messages, last]);
      },
    ),
    { seed: 11, numRuns: 400 },
  );
});

it("unescapes From lines, and omits the messages that Thunderbird marked as deleted", async () => {
  const mbox = "\nFrom \nX-Mozilla-Status: 0009\n\ngone\nFrom \nSubject: a\n\n>From me\n>>From you\n";
  expect(await splitMbox(mbox)).toEqual(["Subject: a\n\nFrom me\n>From you\n"]);
});

it("returns entries of existing files or throws an InputError, for any index", () => {
  const index = join(directory, "index");
  writeFileSync(join(directory, "a.eml"), "Subject: a\n\nb");
  const fragment = fc.oneof(
    fc.constantFrom("spam", "ham", "a.eml", " ", ",", ";", '"', "\n", "\r", "\0", "#"),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(fragment), (fragments) => {
      writeFileSync(index, `ham a.eml\n${fragments.join("")}`);
      try {
        expect(readIndex(index)[0]).toMatchObject({ label: "ham", absolutePath: join(directory, "a.eml") });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        expect(error.message).toMatch(/line \d+/);
      }
    }),
    { seed: 12, numRuns: 500 },
  );
});
