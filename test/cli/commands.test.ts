import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, expect, it } from "vitest";
import { readIndex } from "../../src/cli/index-file.ts";
import { BANK_DOMAIN, createStatement } from "../harness/bank-samples.ts";
import { createHamMessage, createList, createSpamMessage, createTopicMessage } from "../harness/samples.ts";

const directory = mkdtempSync(join(tmpdir(), "lzspam-test-"));
afterAll(() => rmSync(directory, { recursive: true }));

function writeFile(name, content) {
  writeFileSync(join(directory, name), content);
  return name;
}

const pipeToCli = (input, ...args) =>
  spawnSync(process.execPath, [resolve("dist/cli/main.js"), ...args], { cwd: directory, encoding: "utf8", input });
const runCli = (...args) => pipeToCli("", ...args);
const formatMbox = (messages) => messages.map((raw) => `From - Mon Jan  4 00:00:00 2027\n${raw}\n`).join("");
const parseVerdicts = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => line.replace(/ \S+/, ""));

const lines = createList(30, (number) =>
  number % 2
    ? `spam ${writeFile(`${number}.eml`, createSpamMessage(number))}`
    : `ham ${writeFile(`${number}.eml`, createHamMessage(number))}`,
);
writeFile("index", lines.join("\n"));

it("train writes a model and warns that it contains mail text, and classify reads files, directories and mbox files with it", () => {
  expect(runCli("train", "index", "--model", "model.zip").stdout).toMatch(
    /15 ham, 15 spam.*holds text from your mail/s,
  );
  mkdirSync(join(directory, "new"));
  writeFile("new/a.eml", createSpamMessage(70));
  writeFile("box", formatMbox([createHamMessage(71), createSpamMessage(72)]));
  expect(parseVerdicts(runCli("classify", "--model", "model.zip", "new", "box"))).toEqual([
    "spam new/a.eml",
    "ham box#1",
    "spam box#2",
  ]);
});

it("classify --json prints one object a line, with the warnings that a model file gives", () => {
  writeFile("bank.index", `${lines.join("\n")}\nham ${writeFile("real.eml", createStatement(BANK_DOMAIN))}`);
  runCli("train", "bank.index", "--model", "bank.zip");
  const paths = [writeFile("copy.eml", createStatement("notices.net")), writeFile("empty.eml", "")];
  const { stdout } = runCli("classify", "--json", "--model", "bank.zip", ...paths);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    {
      path: "copy.eml",
      verdict: "unsure",
      score: expect.any(Number),
      warnings: [`This looks like your mail from ${BANK_DOMAIN}, but it comes from notices.net.`],
      text: expect.stringContaining("closing balance"),
      links: "https://www.notices.net/statements View your statement",
      signals: expect.arrayContaining(["from-domain:notices.net"]),
    },
    { path: "empty.eml", verdict: "unscored", score: null, warnings: [], text: "", links: "", signals: [] },
  ]);
});

it("classify reads a message or an mbox from standard input, in order also with worker threads", () => {
  const messages = createList(1_600, (number) => (number % 3 ? createHamMessage : createSpamMessage)(number));
  const { stdout, stderr } = pipeToCli(formatMbox(messages), "classify", "--model", "model.zip", "-");
  expect(parseVerdicts({ stdout })).toEqual(createList(1_600, (n) => `${n % 3 ? "ham" : "spam"} -#${n + 1}`));
  expect(stderr).toBe("");
  const single = pipeToCli(messages[0], "classify", "--model", "model.zip", "/dev/stdin");
  expect(single.stdout).toBe(`${stdout.split(" -#", 1)[0]} /dev/stdin\n`);
});

it("classify reads a Maildir's subfolders, and an index does not give them the Inbox's label", () => {
  for (const folder of ["cur", ".Junk/cur", ".git"]) mkdirSync(join(directory, "Maildir", folder), { recursive: true });
  writeFile("Maildir/cur/1", createHamMessage(80));
  writeFile("Maildir/.Junk/cur/2", createSpamMessage(81));
  writeFile("Maildir/dovecot-uidlist", "3 V1 N2");
  writeFile("Maildir/Subscriptions", formatMbox([createHamMessage(82)]));
  const classified = runCli("classify", "--model", "model.zip", "Maildir");
  expect(parseVerdicts(classified)).toEqual([
    "spam Maildir/.Junk/cur/2",
    "ham Maildir/Subscriptions#1",
    "ham Maildir/cur/1",
  ]);
  expect(classified.stderr).toMatch(/^lzspam: Maildir\/\.git: skipped[^\n]*\n$/);
  const partial = pipeToCli("ham Maildir", "train", "-", "--model", "maildir.zip");
  expect([partial.stdout, partial.stderr]).toEqual([
    expect.stringMatching(/Learned 2 ham\./),
    expect.stringMatching(/\.Junk is skipped/),
  ]);
  const whole = pipeToCli("spam Maildir/.Junk\nham Maildir", "train", "-", "--model", "maildir.zip");
  expect(whole.stdout).toMatch(/Learned 2 ham, 1 spam/);
  expect(whole.stderr).not.toMatch(/\.Junk/);
});

it.each([
  ["train", "--model", "index"],
  ["train", "--model", "./0.eml"],
  ["train", "--model", writeFile("notes.txt", "Not a model.")],
  ["evaluate", "--scores", "index"],
  ["evaluate", "--scores", "1.eml"],
])("%s %s %s refuses to overwrite the file", (command, option, file) => {
  const original = readFileSync(join(directory, file));
  expect(runCli(command, "index", option, file)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/overwrite/),
  });
  expect(readFileSync(join(directory, file))).toEqual(original);
});

it("evaluate prints its metrics, and writes a line for each message in order", () => {
  const { stdout } = runCli("evaluate", "index", "--folds", "3", "--no-starter", "--scores", "scores");
  expect(stdout).toMatch(/precision +recall.*\(1-ROCA\)% +0\.0000.*0\.1% of ham lost/s);
  const scores = readFileSync(join(directory, "scores"), "utf8").trim().split("\n");
  expect(scores.map((line) => line.replace(/ -?[\d.]+ \w+/, ""))).toEqual(lines);
});

it("other labels mean categories", () => {
  const getTopic = (number) => ["receipts", "travel", "sport"][number % 3];
  writeFile(
    "topics",
    createList(30, (n) => `${getTopic(n)} ${writeFile(`topic${n}.eml`, createTopicMessage(getTopic(n), n))}`).join(
      "\n",
    ),
  );
  runCli("train", "topics", "--model", "topics.zip");
  const unseen = writeFile("unseen.txt", "The referee gave a penalty in the cup final.");
  expect(parseVerdicts(runCli("classify", "--model", "topics.zip", unseen))).toEqual(["sport unseen.txt"]);
  expect(runCli("evaluate", "topics").stdout).toMatch(
    /\ntop-three accuracy +100\.00%\nfiled at 95% precision +[\d.]+%/,
  );
});

it.each([
  [["evaluate", writeFile("gap", "ham 0.eml\nspam gone.eml")], /gap, line 2: no such file or directory: gone\.eml/],
  [["evaluate", writeFile("odd", "ham 0.eml\n\nspam")], /odd, line 3: expected "label path"/],
  [["evaluate", writeFile("typo", "ham 0.eml\nspma 1.eml")], /typo, line 2: the label "spma"/],
  [["evaluate", "index", "--method", "magic"], /--method.*magic/],
  [["classify", "nothing.eml"], /nothing\.eml/],
  [["classify", "--model", "index", "0.eml"], /not written by LZ Spam Filter/],
])("%j fails and names the cause", (args, expectedMessage) => {
  const { status, stderr } = runCli(...args);
  expect(stderr).toMatch(expectedMessage);
  expect(status).toBeGreaterThan(0);
});

it.each([
  ["a byte-order mark and Windows line ends", "\ufeffham 0.eml\r\n\r\nspam 1.eml\r\n"],
  ["capitals and tabs", "HAM\t0.eml\rSpam\t1.eml"],
  ["a title, headings and semicolons", 'My mail\nLabel;Path\n"ham";"0.eml";\n;;\nspam;1.eml'],
  ["other columns, in another order", 'Path,Remarks,Label\n0.eml,"Kept, twice",ham\n1.eml,,spam'],
  ["UTF-16", Buffer.from("\ufeffham,0.eml\nspam,1.eml", "utf16le")],
])("an index with %s is parsed like a plain one", (_, content) => {
  expect(readIndex(join(directory, writeFile("variant", content)))).toMatchObject([
    { label: "ham", path: "0.eml" },
    { label: "spam", path: "1.eml" },
  ]);
});
