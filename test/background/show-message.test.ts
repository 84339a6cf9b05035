import { expect, test } from "vitest";
import { ARCHIVE, INBOX, READ, startFixture } from "../fake/fixture.ts";

test("an example without a record opens by its fingerprint, also after a move or without a Message-ID", async () => {
  const fixture = await startFixture({
    prepare: (fixture) => {
      const twins = ["Twin", "Moved"].map((subject) => fixture.createHam(subject, { messageId: "same@mail.example" }));
      const anonymous = fixture.createHam("No id").replace(/^Message-ID:.*\r?\n/im, "");
      fixture.mail.append(INBOX, [...twins, anonymous], READ);
    },
  });
  const findBySubject = (subject) => fixture.mail.messages.find((message) => message.subject === subject);
  const extracts = await fixture.readStore("extracts");
  fixture.mail.move([findBySubject("Moved")], ARCHIVE);
  for (const subject of ["Twin", "Moved", "No id"]) {
    const { fingerprint } = extracts.find((extract) => extract.subject === subject);
    expect(await fixture.request("showMessage", { fingerprint })).toEqual({ found: true });
    expect(fixture.ui.displayedMessage).toBe(findBySubject(subject));
  }
  expect(await fixture.request("showMessage", { fingerprint: "unknown" })).toEqual({ found: false });
});
