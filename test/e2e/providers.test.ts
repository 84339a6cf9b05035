// One Thunderbird with an account on each imitated provider. Each test builds on the previous ones.
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { DAY_MS } from "../../src/lib/duration.ts";
import { createHamMessage, createList, createSpamMessage, SEEN, startServer, TestFixture } from "../harness/index.ts";
import { addProviderHeaders, PROVIDERS, SENDING_IP } from "../harness/providers.ts";

const COUNTS = { ham: 12, archived: 3, spam: 6 };

let accounts = [];
let addon;
let sampleIndex = 0;
const createSpam = (subject?) => createSpamMessage(++sampleIndex, subject && { subject });
const createHam = (subject?) => createHamMessage(++sampleIndex, subject && { subject });

/** Stores `raws` in the folder `path` as `provider` does, which may include a copy in All Mail. */
async function storeMessages({ provider, mailbox }, path, raws, { flags = [], date = new Date() } = {}) {
  const messages = raws.map((raw) => addProviderHeaders(provider, raw, date));
  const { allMail, junkPath } = provider;
  const hasCopy = allMail && (path !== junkPath || allMail.includesJunk);
  for (const folder of new Set(hasCopy ? [path, allMail.path] : [path]))
    await mailbox.append(folder, messages, { flags });
}

async function seedProvider(provider) {
  const server = await startServer(provider);
  const account = { provider, server, mailbox: server.getMailbox(provider.name) };
  const date = new Date(Date.now() - DAY_MS);
  const hamFlags = [...SEEN.flags, ...(provider.hamKeywords ?? [])];
  await storeMessages(
    account,
    "INBOX",
    createList(COUNTS.ham, () => createHam()),
    { flags: hamFlags, date },
  );
  await storeMessages(
    account,
    provider.junkPath,
    createList(COUNTS.spam, () => createSpam()),
    { ...SEEN, date },
  );
  if (provider.allMail) {
    await storeMessages(
      account,
      provider.allMail.path,
      createList(COUNTS.archived, () => createHam()),
      { ...SEEN, date },
    );
  }
  for (const [path, role] of Object.entries(provider.expectedRoles)) {
    if (["trash", "drafts", "nonMail"].includes(role)) await account.mailbox.append(path, createHam(), SEEN);
  }
  return account;
}

const expectFolders = ({ provider, mailbox }, subject) =>
  expect.poll(
    async () =>
      (await mailbox.findCopies(subject)).map(({ folder }) => folder).filter((path) => path !== provider.allMail?.path),
    { message: subject },
  );

beforeAll(async () => {
  accounts = await Promise.all(PROVIDERS.map(seedProvider));
  const imapAccounts = accounts.map(({ server, provider }) => server.getImapAccount(provider.name));
  const { thunderbird } = await TestFixture.start(accounts[0].server, { accounts: imapAccounts });
  for (const account of accounts) {
    const { name: userName, junkPath } = account.provider;
    account.fixture = new TestFixture(account.server, thunderbird, { userName, junkPath });
  }
  addon = thunderbird.addon;
  await addon.install();
});
afterEach(() => expect(addon.getErrors()).toEqual([]));
afterAll(async () => {
  for (const { fixture, server } of accounts) await (fixture ?? server).stop();
});

test("the first run detects each folder's role, and learns each message once with the right label", async () => {
  const allMailCount = PROVIDERS.filter(({ allMail }) => allMail).length;
  const expectedCounts = {
    ham: PROVIDERS.length * COUNTS.ham + allMailCount * COUNTS.archived,
    spam: PROVIDERS.length * COUNTS.spam,
  };
  await addon.waitUntilTrained(expectedCounts, 120_000);
  expect((await addon.sendRequest("getTrainingStatus")).exampleCounts).toEqual(expectedCounts);
  const folders = await addon.sendRequest("listFolders");
  for (const { provider, fixture } of accounts) {
    const accountId = fixture.thunderbird.getAccountId(provider.name);
    const roles = folders.flatMap((folder) =>
      folder.accountId === accountId ? [[folder.path.slice(1), folder.role]] : [],
    );
    expect(Object.fromEntries(roles)).toMatchObject({ ...provider.expectedRoles, [provider.junkPath]: "junk" });
    await fixture.waitUntilWatched(fixture.inbox, fixture.junk);
  }
});

test("spam is moved to the provider's own junk folder, and ham is authenticated and stays", async () => {
  await Promise.all(
    accounts.map(async (account) => {
      const { name, hamKeywords: flags } = account.provider;
      await storeMessages(
        account,
        "INBOX",
        ["Spam", "Dragged", "Phone"].map((kind) => createSpam(`${kind} ${name}`)),
      );
      await storeMessages(account, "INBOX", [createHam(`Ham ${name}`)], { flags });
      await account.fixture.thunderbird.syncFolder(account.fixture.inbox);
    }),
  );
  for (const account of accounts) {
    const { name, junkPath, hasKeywords = true } = account.provider;
    for (const kind of ["Dragged", "Phone", "Spam"])
      await expectFolders(account, `${kind} ${name}`).toEqual([junkPath]);
    await expectFolders(account, `Ham ${name}`).toEqual(["INBOX"]);
    if (!hasKeywords)
      expect((await account.mailbox.findCopies(`Spam ${name}`)).flatMap(({ flags }) => flags)).toEqual([]);
    expect(await account.fixture.explainMessage(`Ham ${name}`), name).toMatchObject({
      verdict: "ham",
      message: { sendingIp: SENDING_IP, authentication: { dmarc: "pass", vouchesForSender: true } },
    });
  }
});

test("a rescue in Thunderbird or on another device is a ham label that holds, and nothing else is learned", async () => {
  await Promise.all(accounts.map(({ fixture }) => fixture.waitForSync(fixture.junk)));
  for (const { provider, fixture } of accounts) {
    await fixture.moveOutOfJunk(`Dragged ${provider.name}`, () => fixture.user.dragTo(fixture.inbox));
  }
  await Promise.all(
    accounts.map(async ({ provider, mailbox, fixture }) => {
      await mailbox.move(provider.junkPath, "INBOX", `Phone ${provider.name}`);
      await fixture.waitForSync();
    }),
  );
  await addon.sendRequest("runMaintenance");
  for (const account of accounts) {
    const { provider, fixture } = account;
    for (const subject of [`Dragged ${provider.name}`, `Phone ${provider.name}`]) {
      await expect.poll(() => fixture.getStoredLabel(subject), { message: subject }).toBe("ham!");
      await expectFolders(account, subject).toEqual(["INBOX"]);
    }
  }
  const userLabels = (await addon.readStore("examples")).filter(({ explicit }) => explicit);
  expect(userLabels).toHaveLength(2 * PROVIDERS.length);
});
