import { expect, it } from "vitest";
import { getCategoryTag, inferCategoryLabel } from "../../src/policy/categories.ts";

const receipts = { id: "r", name: "Receipts", examples: { folderId: "Receipts" } };
const travel = { id: "t", name: "Travel", examples: { tag: "$label2" }, moveToFolderId: "Trips" };
const set = { id: "topics", name: "Topics", categories: [receipts, travel] };
const KINDS = { Inbox: "inbox", Trash: "trash", Junk: "junk", Archive: "archive" };
const createLocation = (folderId, ...tagged) => ({
  folderId,
  kind: KINDS[folderId] ?? "other",
  tags: tagged.map(getCategoryTag),
});

it.each([
  ["adding a tag", createLocation("Inbox"), createLocation("Inbox", travel), travel],
  ["adding a second tag", createLocation("Inbox", receipts), createLocation("Inbox", receipts, travel), travel],
  ["removing one of two tags", createLocation("Inbox", receipts, travel), createLocation("Inbox", receipts), receipts],
  ["removing the tag", createLocation("Inbox", travel), createLocation("Inbox"), "none"],
  ["moving to a category's examples", createLocation("Inbox", travel), createLocation("Receipts", travel), receipts],
  ["moving to a category's destination", createLocation("Inbox"), createLocation("Trips"), travel],
  ["moving back to the Inbox", createLocation("Trips", travel), createLocation("Inbox", travel), "none"],
  ["archiving", createLocation("Trips", travel), createLocation("Archive", travel), undefined],
  ["deleting", createLocation("Receipts", receipts), createLocation("Trash"), undefined],
  ["junking", createLocation("Receipts"), createLocation("Junk"), undefined],
  ["another tag", createLocation("Receipts"), { ...createLocation("Receipts"), tags: ["$label1"] }, undefined],
])("infers the label for %s", (_, before, after, expected) => {
  expect(inferCategoryLabel(set, before, after)).toBe(expected);
});

it("gives any category a tag that an IMAP server accepts", () => {
  expect(getCategoryTag({ ...receipts, id: "Reçus (2026) *" })).toMatch(/^[a-z\d-]{1,40}$/);
});
