// Ten times the usual size, with the JIT off: time should grow at most linearly.
import { createHamMessage, createList, createSpamMessage, startThunderbird } from "../../test/harness/index.ts";
import { formatNumber } from "../report.ts";
import { timeDryRun, timeRequest } from "./jobs.ts";
import { addLocalFolder } from "./local-mail.ts";
import { installWithProbe } from "./probe-client.ts";
import { createSecondsRow, type Rows } from "./table.ts";
import { measureMs } from "./timing.ts";

const HOUR_MS = 3_600_000;

export async function* measureInbox(messageCount: number): Rows {
  const thunderbird = await startThunderbird({ jit: false });
  const { addon } = thunderbird;
  const createRow = (description: string, milliseconds: number) =>
    createSecondsRow(`${description}, with an Inbox of ${formatNumber(messageCount)}`, milliseconds);
  try {
    const messages = createList(messageCount, (index) =>
      createHamMessage(index, { date: new Date(Date.now() - (messageCount - index) * HOUR_MS) }),
    );
    const inbox = await addLocalFolder(thunderbird, "Inbox", messages, "Inbox");
    const junk = await addLocalFolder(thunderbird, "Junk", createList(1_000, createSpamMessage), "Junk");
    yield createRow("The first run", await measureMs(() => installWithProbe(thunderbird)));
    await addon.closeTabs();
    await thunderbird.quit();
    const startAndReconcile = () => thunderbird.start().then(() => addon.sendRequest("runMaintenance"));
    yield createRow("Thunderbird's start, until the first sweep is over", await measureMs(startAndReconcile));
    yield createRow("A sweep", await timeRequest(thunderbird, "runMaintenance"));
    yield createRow("Classifying all of it", await timeDryRun(thunderbird, inbox));

    const entryCount = messageCount / 10;
    const createListEntries = (name: string) =>
      createList(
        entryCount,
        (index) =>
          [`${name}${index}.example`, `a${index}@${name}.example`, `10.${index >> 8}.${index & 255}.0/24`][
            index % 3
          ] as string,
      );
    await addon.sendRequest("updateSettings", { allow: createListEntries("good"), block: createListEntries("bad") });
    const description = `Classifying 1,000 messages, with lists of ${formatNumber(entryCount)} entries`;
    yield createSecondsRow(description, await timeDryRun(thunderbird, junk));
  } finally {
    await thunderbird.stop();
  }
}
