import { expect, test } from "vitest";
import { startFixture } from "../fake/fixture.ts";

test("a slow read of the previous message does not overwrite the badge of the displayed one", async () => {
  const fixture = await startFixture();
  const [ham, spam] = await fixture.receive(fixture.createHam("Slow"), fixture.createSpam("Fast"));
  fixture.mail.injectFault({ method: "getRawMessage", when: (message) => message === ham, delayMs: 5_000 });
  await fixture.open(ham);
  await fixture.open(spam);
  await fixture.waitUntilIdle();
  expect(fixture.ui.verdictBadge).toBe("spam");
});

test("a correction updates the badge of the displayed message", async () => {
  const fixture = await startFixture();
  const [message] = await fixture.receive(fixture.createHam("Displayed"));
  await fixture.open(message);
  expect(fixture.ui.verdictBadge).toBe("ham");
  await fixture.edit(message, { junk: true });
  expect(fixture.ui.verdictBadge).toBe("spam");
});
