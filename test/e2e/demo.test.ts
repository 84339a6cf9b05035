import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test("the headless demo moves most spam and no ham, and prints each outcome and the totals", async () => {
  const { stdout } = await promisify(execFile)("npm", ["start", "--silent", "--", "--headless"]);
  const countLines = (pattern) => stdout.split("\n").filter((line) => pattern.test(line)).length;
  const movedSpamCount = countLines(/^ {2}spam {2}moved to Junk/);

  expect([countLines(/^ {2}spam {2}/), countLines(/^ {2}good {2}/)], stdout).toEqual([20, 20]);
  expect(movedSpamCount, stdout).toBeGreaterThanOrEqual(15);
  expect(countLines(/^ {2}good {2}left in Inbox/), stdout).toBeGreaterThanOrEqual(17);
  expect(stdout).toContain(`In Junk: ${movedSpamCount} of 20 spam, and 0 of 20 good messages.`);
});
