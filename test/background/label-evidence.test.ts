import { expect, test } from "vitest";
import { HOUR_MS } from "../../src/lib/duration.ts";
import { INBOX, JUNK, READ, startFixture } from "../fake/fixture.ts";
import { createList } from "../harness/samples.ts";

const listUserLabels = async (fixture) =>
  [...(await fixture.getStoredLabels())]
    .filter(([, label]) => label.endsWith("!"))
    .map((entry) => entry.join(" "))
    .sort();

test("no filter's flag or move is a user label, whenever it comes", async () => {
  const fixture = await startFixture();
  const { mail } = fixture;
  const flagAndMove = (messages, properties = {}) => {
    for (const message of messages) mail.setProperties(message, { junk: true, ...properties });
    mail.move(messages, JUNK);
    for (const message of messages) message.new = false;
  };
  const deliver = (count) =>
    mail.deliver(
      INBOX,
      createList(count, () => fixture.createHam()),
    );
  const filterActions = [
    () => flagAndMove(deliver(3)),
    () => flagAndMove(deliver(1), READ),
    // A message filter marks it as read and moves it.
    () => mail.move(mail.deliver(INBOX, [fixture.createHam()], READ), JUNK),
  ];
  const [byServer, byLateFilter, ...opened] = deliver(4);
  for (const action of filterActions) {
    action();
    await fixture.waitUntilIdle();
  }
  for (const message of opened) await fixture.open(message);
  await fixture.skipTime(HOUR_MS);
  byServer.new = byLateFilter.new = false;
  mail.moveOnOtherDevice([byServer], JUNK);
  for (const messages of [[byLateFilter], opened]) {
    flagAndMove(messages);
    await fixture.waitUntilIdle();
  }
  expect(await listUserLabels(fixture)).toEqual([]);
});

test("unread mail that the user selects and moves is a label, even after a suspension", async () => {
  const fixture = await startFixture();
  const [next, ...dragged] = await fixture.receive(...["Next", "A", "B"].map((subject) => fixture.createHam(subject)));
  fixture.mail.select(dragged);
  await fixture.advance(120_000);
  expect(fixture.isSuspended).toBe(true);
  fixture.mail.select([next]);
  fixture.mail.move(dragged, JUNK);
  await fixture.waitUntilIdle();
  expect(await listUserLabels(fixture)).toEqual(["A spam!", "B spam!"]);
});

test("another client's keywords are labels, except Junk on unread or arriving mail", async () => {
  const fixture = await startFixture({
    prepare: ({ mail, createHam }) => mail.append(INBOX, [createHam("Old")], READ),
  });
  const [junked] = fixture.mail.deliver(JUNK, [fixture.createSpam("Junked")], { junk: true });
  const [read, unread, readLater, autoJunked] = await fixture.receive(
    ...["Read", "Unread", "Read later"].map((subject) => fixture.createHam(subject)),
    fixture.createSpam("Auto-junked"),
  );
  await fixture.request("runMaintenance");
  fixture.mail.deliver(INBOX, [fixture.createHam("Arrived flagged")], { junk: true, read: true });
  const old = fixture.mail.messages.find(({ subject }) => subject === "Old");
  // Thunderbird emits no event for a keyword.
  for (const message of [old, read, unread, readLater]) message.junk = true;
  fixture.mail.setProperties(read, READ);
  junked.junk = false;
  // A $NotJunk keyword from the delivery clears the add-on's flag when the junk folder is synced.
  autoJunked.junk = false;
  await fixture.open(readLater);
  await fixture.skipTime(HOUR_MS);
  expect(await listUserLabels(fixture)).toEqual(["Junked ham!", "Old spam!", "Read spam!"]);

  read.junk = false;
  await fixture.restart();
  expect(await fixture.getStoredLabel("Read")).toBe("ham!");
});

test("a NotJunk keyword that was there before does not reverse the user's spam label", async () => {
  const fixture = await startFixture();
  const [flagged, dragged] = await fixture.receive(fixture.createHam("Flagged"), fixture.createHam("Dragged"));
  await fixture.drag(dragged, JUNK);
  await fixture.request("runMaintenance");
  await fixture.open(flagged);
  fixture.mail.setProperties(flagged, { junk: true });
  await fixture.request("runMaintenance");
  flagged.junk = dragged.junk = false;
  await fixture.skipTime(HOUR_MS);
  expect(await listUserLabels(fixture)).toEqual(["Dragged spam!", "Flagged spam!"]);
});

test("spam labels of release 0.1.0 on good mail look mislabelled, and can be confirmed or removed together", async () => {
  const fixture = await startFixture();
  const markAsSpam = (raws) => fixture.correct("spam", ...fixture.mail.append(JUNK, raws, READ));
  await markAsSpam([...createList(12, (index) => fixture.createHam(`Wrong ${index}`)), fixture.createSpam("Right")]);
  await fixture.withDatabase((database) => database.clear("records"));
  await markAsSpam([fixture.createHam("Verified")]);

  const listCandidates = () => fixture.request("listNoiseCandidates");
  const [confirmed, ...others] = await listCandidates();
  expect([confirmed, ...others].map(({ subject }) => subject).sort()).toEqual(
    createList(12, (index) => `Wrong ${index}`).sort(),
  );
  expect(await fixture.request("showMessage", confirmed)).toEqual({ found: true });
  await fixture.request("relabelExamples", { fingerprints: [confirmed.fingerprint], label: "spam" });
  await fixture.request("deleteMessageData", { fingerprints: others.map(({ fingerprint }) => fingerprint) });
  expect(await listCandidates()).toEqual([]);
  expect(await listUserLabels(fixture)).toEqual(["Right spam!", "Verified spam!", `${confirmed.subject} spam!`]);
});
