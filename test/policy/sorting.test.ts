import fc from "fast-check";
import { expect, it } from "vitest";
import { changeCategorySource } from "../../src/policy/categories.ts";
import { renameInSettings } from "../../src/policy/folder-rename.ts";
import { parseSettings } from "../../src/policy/settings.ts";
import { addSortingFolders } from "../../src/policy/sorting.ts";

const addFolder = (folders, path) => addSortingFolders(folders, [{ id: `a:/${path}`, path }]);

function renameFolder(folders, oldPath, newPath) {
  const settings = parseSettings({ sortingSets: [{ id: "sorting:1", accountId: "a", folders }] });
  const rename = { oldId: `a:/${oldPath}`, newId: `a:/${newPath}`, newAccountId: "a" };
  return renameInSettings(settings, rename).sortingSets[0].folders;
}

it("keeps labels and folder ids unique, whatever folders are added and renamed", () => {
  const path = fc.constantFrom("/A", "/A/B", "/A 2", "/B", "/B/B", "/C");
  const steps = fc.array(fc.tuple(path, fc.option(path)), { maxLength: 30 });
  const property = fc.property(steps, (changes) => {
    let folders = [];
    for (const [oldPath, newPath] of changes) {
      folders = newPath ? renameFolder(folders, oldPath, newPath) : addFolder(folders, oldPath);
    }
    for (const key of ["label", "folderId"])
      expect(new Set(folders.map((item) => item[key])).size).toBe(folders.length);
  });
  fc.assert(property, { seed: 1 });
});

it("keeps a folder's label and mode if its new name is listed before the rename is reported", () => {
  const folders = addFolder([{ label: "/Bills", folderId: "a://Bills", mode: "move" }], "/Invoices");
  expect(folders[1].mode).toBe("offer");
  expect(renameFolder(folders, "/Bills", "/Invoices")).toEqual([
    { label: "/Bills", folderId: "a://Invoices", mode: "move" },
  ]);
});

it("moves a category's destination with its source folder, but not the choice to cross accounts", () => {
  const category = { examples: { folderId: "a://Old" }, moveToFolderId: "a://Old", movesAcrossAccounts: true };
  const examples = { folderId: "b://New" };
  expect(changeCategorySource(category, examples)).toEqual({
    examples,
    moveToFolderId: "b://New",
    movesAcrossAccounts: false,
  });
  expect(changeCategorySource({ ...category, moveToFolderId: "a://Other" }, examples).moveToFolderId).toBe("a://Other");
});
